//! The what-if switches of one attribute, and the list of those that are on.

use planscope_scenario::report::{ChangeAction, NodeKind, Request, ResourceDiff, Response, SchemaFacts};
use planscope_scenario::{Returned, Switch, Tweak};
use yew::prelude::*;

use crate::engine::Run;
use crate::same::Same;
use crate::state::{Attribute, Page, State};
use crate::ui::answer::{no_answer, use_answer};
use crate::ui::parts::{icon_button, prose, select, span, toggle};

const RETURNS: [(Returned, &str); 6] = [
    (Returned::AsSent, "as sent"),
    (Returned::Sorted, "sorted"),
    (Returned::Reversed, "reversed"),
    (Returned::Lowercase, "in lower case"),
    (Returned::Uppercase, "in upper case"),
    (Returned::Nothing, "not at all"),
];

/// The attribute at `path` of a resource in a step. With an empty path, the user is asked for one.
pub fn attribute(step: usize, resource: &ResourceDiff, path: String) -> Attribute {
    let prefix = if resource.action == ChangeAction::Read { "data." } else { "" };
    let subject = format!("{prefix}{}", resource.resource_type);
    Attribute { step, address: resource.address.clone(), subject, path }
}

pub fn opener(page: &Page, label: String, attribute: Attribute) -> Html {
    let onclick = page.click(move |state| state.view.what_if = Some(attribute.clone()));
    html! { <button class="mini" aria-label={label} {onclick}>{ "what if…" }</button> }
}

/// While any is on, the results are not the real provider's, so they stay in sight.
pub fn active_switches(state: &State, page: &Page) -> Html {
    let chip = |tweak: &Tweak| {
        let (sentence, tweak) = (describe(tweak), tweak.clone());
        let off = page.click(move |state| state.set_switch(&tweak, false));
        let off = icon_button("cross", &format!("Switch off: {}", sentence.replace('`', "")), off);
        html! { <span class="chip"><span>{ prose(&sentence) }</span>{ off }</span> }
    };
    let tweaks = &state.scenario().tweaks;
    html! {
        if !tweaks.is_empty() {
            <div class="chips what-ifs" role="group" aria-label="What-if switches that are on">
                <strong>{ "What if" }</strong>
                { for tweaks.iter().map(chip) }
            </div>
        }
    }
}

fn describe(Tweak { subject, path, switch }: &Tweak) -> String {
    let not = |is_on: &bool| if *is_on { "" } else { "not " };
    let predicate = match switch {
        Switch::List => "were a list".to_owned(),
        Switch::Set => "were a set".to_owned(),
        Switch::Computed(is_on) => format!("were {}computed", not(is_on)),
        Switch::ForceNew(is_on) => format!("were {}force-new", not(is_on)),
        Switch::Default(json) => format!("had the default `{json}`"),
        Switch::HashedFields(fields) => format!("were hashed by `{}`", fields.join("`, `")),
        Switch::Returned(how) => {
            format!("came back {}", RETURNS.iter().find(|(way, _)| way == how).map_or("", |(_, words)| words))
        }
        Switch::ReadDuringApply => return format!("`{subject}` were read during apply"),
    };
    format!("`{subject}.{path}` {predicate}")
}

pub fn panel(state: &State, page: &Page) -> Option<Html> {
    let (attribute, run) = (state.view.what_if.clone()?, state.settled_run()?.clone());
    let is_own = |tweak: &&Tweak| (&tweak.subject, &tweak.path) == (&attribute.subject, &attribute.path);
    let switches: Vec<Switch> =
        state.scenario().tweaks.iter().filter(is_own).map(|tweak| tweak.switch.clone()).collect();
    let key = attribute.subject.clone();
    Some(html! { <Panel {key} page={page.clone()} {run} {attribute} {switches} /> })
}

#[derive(Properties, PartialEq)]
struct Props {
    page: Page,
    run: Same<Run>,
    attribute: Attribute,
    switches: Vec<Switch>,
}

#[component]
fn Panel(props: &Props) -> Html {
    let Props { page, run, attribute, .. } = props;
    let Attribute { step, address, subject, path } = attribute.clone();
    let name = if path.is_empty() { subject } else { format!("{subject}.{path}") };
    let title = format!("What if `{name}` were different?");
    let answer = use_answer(page, run, Some(Request::Schema { step, address, path }));
    let node = use_node_ref();
    let opened = node.clone();
    use_effect_with(name, move |_| {
        let panel = opened.cast::<web_sys::HtmlElement>();
        drop(panel.filter(|panel| panel.matches(":focus-within") != Ok(true)).map(|panel| panel.focus()));
    });
    let body = match answer.as_deref() {
        Some(Response::Schema(facts)) => html! {
            <>
                <div class="actions">{ props.picker(&facts.paths) }</div>
                if !attribute.path.is_empty() { { props.controls(facts) } }
            </>
        },
        other => no_answer(other),
    };
    html! {
        <section class="what-if" aria-label="What if" tabindex="-1" ref={node}>
            <header>
                <h2>{ prose(&title) }</h2>
                { icon_button("cross", "Close", page.click(|state| state.view.what_if = None)) }
            </header>
            { body }
        </section>
    }
}

impl Props {
    fn tweak(&self, switch: Switch) -> Tweak {
        Tweak { subject: self.attribute.subject.clone(), path: self.attribute.path.clone(), switch }
    }

    /// Also reaches what the plan does not show, such as an argument that is left out.
    fn picker(&self, paths: &[String]) -> Html {
        let prompt = self.attribute.path.is_empty().then(|| (String::new(), "Choose…".to_owned()));
        let options: Vec<_> =
            prompt.into_iter().chain(paths.iter().map(|path| (path.clone(), path.clone()))).collect();
        let attribute = self.attribute.clone();
        let choose = self
            .page
            .input(move |state, path| state.view.what_if = Some(Attribute { path, ..attribute.clone() }));
        select("Attribute", &options, &self.attribute.path, choose)
    }

    fn controls(&self, facts: &SchemaFacts) -> Html {
        let flip = |label: &str, is_on: bool, switch: Switch| {
            let tweak = self.tweak(switch);
            toggle("switch", is_on, label.into(), self.page.click(move |state| state.flip(&tweak)))
        };
        let is_set = facts.kind == NodeKind::Set;
        html! {
            <>
                <div class="actions">
                    if is_set || facts.kind == NodeKind::List {
                        { flip("A set", is_set, if is_set { Switch::List } else { Switch::Set }) }
                    }
                    { flip("Computed", facts.computed, Switch::Computed(!facts.computed)) }
                    { flip("Force-new", facts.force_new, Switch::ForceNew(!facts.force_new)) }
                    { self.returned() }
                    if facts.kind == NodeKind::Leaf { { self.default_value(facts) } }
                </div>
                if is_set && !facts.fields.is_empty() { { self.hashed_fields(facts) } }
            </>
        }
    }

    fn returned(&self) -> Html {
        let mut options = vec![(String::new(), "as it really does".to_owned())];
        options.extend(RETURNS.map(|(_, words)| (words.to_owned(), words.to_owned())));
        let chosen = RETURNS.iter().find(|(way, _)| self.switches.contains(&Switch::Returned(*way)));
        let tweak = self.tweak(Switch::Returned(Returned::AsSent));
        let choose =
            self.page.input(move |state, chosen| match RETURNS.iter().find(|(_, words)| *words == chosen) {
                Some((way, _)) => {
                    state.set_switch(&Tweak { switch: Switch::Returned(*way), ..tweak.clone() }, true);
                }
                None => state.set_switch(&tweak, false),
            });
        select("The API returns it", &options, chosen.map_or("", |(_, words)| words), choose)
    }

    fn default_value(&self, facts: &SchemaFacts) -> Html {
        let given = self.switches.iter().find_map(|switch| match switch {
            Switch::Default(json) => Some(json.clone()),
            _ => None,
        });
        let tweak = self.tweak(Switch::Default(String::new()));
        let oninput = self.page.input(move |state, json| {
            let is_on = !json.is_empty();
            state.set_switch(&Tweak { switch: Switch::Default(json), ..tweak.clone() }, is_on);
        });
        let placeholder = facts.default.as_ref().map_or("none".to_owned(), |default| default.text.clone());
        html! {
            <label class="select">
                <span>{ "Default, as JSON" }</span>
                <input spellcheck="false" value={given.unwrap_or_default()} {placeholder} {oninput} />
            </label>
        }
    }

    fn hashed_fields(&self, facts: &SchemaFacts) -> Html {
        let field = |name: &String| {
            let after = facts.fields.iter().filter(|field| facts.hashed.contains(field) != (*field == name));
            let tweak = self.tweak(Switch::HashedFields(after.cloned().collect()));
            let onclick = self.page.click(move |state| state.set_switch(&tweak, true));
            toggle("switch", facts.hashed.contains(name), html! { <code>{ name }</code> }, onclick)
        };
        html! {
            <div class="actions" role="group" aria-label="The hash takes">
                { span("hint", "The hash takes") }
                { for facts.fields.iter().map(field) }
            </div>
        }
    }
}
