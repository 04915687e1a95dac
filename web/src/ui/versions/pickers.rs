//! The versions of the open revision.

use planscope_scenario::report::ProviderChoice;
use planscope_scenario::{Product, Terraform};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::compare_button;
use crate::state::{Page, State, value_of};
use crate::ui::parts::select;

const ANOTHER: &str = "another";

pub fn pickers(state: &State, page: &Page) -> Html {
    html! {
        <div class="versions" role="group" aria-label="Versions">
            <TerraformPicker page={page.clone()} chosen={state.revision().terraform} />
            { for state.providers().filter_map(|provider| provider_picker(state, page, provider)) }
            { compare_button(page, "button") }
        </div>
    }
}

#[derive(Properties, PartialEq)]
struct Props {
    page: Page,
    chosen: Terraform,
}

/// A list of releases, whose last entry turns it into a field for any other.
#[component]
fn TerraformPicker(Props { page, chosen }: &Props) -> Html {
    let (is_typing, control, has_swapped) = (use_state_eq(|| false), use_node_ref(), use_mut_ref(|| false));
    let swapped_in = control.clone();
    use_effect_with(*is_typing, move |_| {
        if let (true, Some(control)) = (has_swapped.replace(true), swapped_in.cast::<web_sys::HtmlElement>())
        {
            drop(control.focus());
        }
    });
    let (page, set_typing) = (page.clone(), is_typing.setter());
    let choose = Callback::from(move |text: String| {
        set_typing.set(text == ANOTHER);
        if let Ok(terraform) = text.parse() {
            page.update(move |state| state.edit_revision(|revision| revision.terraform = terraform));
        }
    });
    html! {
        <label class="select">
            <span>{ chosen.product.name() }</span>
            if *is_typing {
                { field(control, chosen.product, choose) }
            } else {
                <select ref={control} aria-label="Terraform" oninput={choose.reform(|event: InputEvent| value_of(&event))}>
                    { for [Product::Terraform, Product::OpenTofu].map(|product| group(product, *chosen)) }
                    <option value={ANOTHER}>{ "Another version…" }</option>
                </select>
            }
        </label>
    }
}

fn group(product: Product, chosen: Terraform) -> Html {
    let is_unlisted = chosen.product == product && product.releases().all(|release| release != chosen);
    let options = is_unlisted.then_some(chosen).into_iter().chain(product.releases().rev()).map(|release| {
        let (value, selected) = (release.to_string(), release == chosen);
        let suffix = if release.is_checked() { "" } else { " (inferred)" };
        // The key has the browser forget the user's own choice once the state's differs.
        html! { <option key={format!("{selected}{value}")} {value} {selected}>{ format!("{}{suffix}", release.version) }</option> }
    });
    let label = format!("{}, checked against the real binary unless inferred", product.name());
    html! { <optgroup {label}>{ for options }</optgroup> }
}

/// Enter takes a version, and Escape or an empty field goes back to the list.
fn field(node: NodeRef, product: Product, choose: Callback<String>) -> Html {
    let onkeydown = move |event: KeyboardEvent| {
        let input: HtmlInputElement = event.target_unchecked_into();
        let text = input.value();
        // A bare number stays with the product that is shown beside it.
        let typed =
            format!("{} {}", product.name(), text.trim()).parse().or_else(|_| text.parse::<Terraform>());
        input.set_custom_validity("");
        match (event.key().as_str(), typed) {
            ("Enter", Ok(terraform)) => choose.emit(terraform.to_string()),
            ("Enter", Err(problem)) if !text.trim().is_empty() => {
                input.set_custom_validity(&problem);
                input.report_validity();
            }
            ("Enter" | "Escape", _) => choose.emit(String::new()),
            _ => {}
        }
    };
    html! { <input ref={node} aria-label="Terraform version" placeholder="1.2.3, then Enter" enterkeyhint="go" {onkeydown} /> }
}

fn provider_picker(state: &State, page: &Page, provider: &ProviderChoice) -> Option<Html> {
    provider.available.first()?;
    let chosen = state.revision().providers.get(&provider.name).copied();
    let automatic = match provider.version.filter(|_| chosen.is_none()) {
        Some(version) => format!("{version} (auto)"),
        None => "auto".to_owned(),
    };
    let unlisted = chosen.filter(|chosen| !provider.available.contains(chosen));
    let versions =
        unlisted.iter().chain(&provider.available).map(|version| (version.to_string(), version.to_string()));
    let options: Vec<_> = [(String::new(), automatic)].into_iter().chain(versions).collect();
    let name = provider.name.clone();
    let choose = page.input(move |state, value| {
        state.edit_revision(|revision| match value.parse() {
            Ok(version) => drop(revision.providers.insert(name.clone(), version)),
            Err(_) => drop(revision.providers.remove(&name)),
        });
    });
    Some(select(&provider.name, &options, &chosen.map(String::from).unwrap_or_default(), choose))
}
