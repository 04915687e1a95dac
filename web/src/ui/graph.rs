//! The dependency graph, with the ways to narrow it.

mod canvas;
mod layout;

use planscope_scenario::report::{DependencyGraph, Flow, GraphEdge, GraphQuery, Request, Response};
use yew::prelude::*;

use super::answer::{no_answer, use_answer};
use super::parts::{button, count, hint, prose, toggle};
use crate::engine::Run;
use crate::same::Same;
use crate::state::{Page, State, value_of};
use canvas::Canvas;

const MAX_MATCHES: usize = 8;
/// A larger graph is better seen in parts.
const MAX_AT_A_GLANCE: usize = 60;
const MAX_LISTED: usize = 12;

pub fn graph(state: &State, page: &Page) -> Html {
    // A cycle stops the run before any plan, and is just what a graph can show.
    let stopped = state.results.latest.as_ref().and_then(|run| {
        let (index, step) = run.steps(state.view.revision).last()?;
        step.diagnostics.iter().any(|error| error.summary.starts_with("Cycle")).then(|| (run.clone(), index))
    });
    match stopped.or_else(|| state.shown().map(|shown| (shown.run, shown.index))) {
        Some((run, step)) => {
            html! { <Graph page={page.clone()} {run} {step} around={state.view.node.clone()} /> }
        }
        None => hint("Nothing to show until there is a plan."),
    }
}

#[derive(Properties, PartialEq)]
struct Props {
    page: Page,
    run: Same<Run>,
    step: usize,
    around: Option<String>,
}

#[component]
fn Graph(Props { page, run, step, around }: &Props) -> Html {
    let (with_values, only_unknowns, search) =
        (use_state(|| None), use_state(|| false), use_state(String::new));
    let query = GraphQuery {
        step: *step,
        around: around.clone(),
        with_values: *with_values,
        only_unknowns: *only_unknowns,
    };
    let answer = use_answer(page, run, Some(Request::Graph(query)));
    let Some(Response::Graph(graph)) = answer.as_deref() else { return no_answer(answer.as_deref()) };

    let set_search = search.setter();
    let choose = |address: Option<&String>| {
        let (address, set_search) = (address.cloned(), search.setter());
        page.click(move |state| {
            state.view.node.clone_from(&address);
            set_search.set(String::new());
        })
    };
    let wanted = search.trim();
    let matches = graph.addresses.iter().filter(|address| !wanted.is_empty() && address.contains(wanted));
    let matches: Vec<_> =
        matches.take(MAX_MATCHES).map(|address| button("mini", address, choose(Some(address)))).collect();
    let (set_values, has_values) = (with_values.setter(), graph.with_values);
    let (set_unknowns, is_only_unknowns) = (only_unknowns.setter(), *only_unknowns);
    let centre = graph.nodes.iter().position(|node| Some(&node.address) == around.as_ref());
    html! {
        <div class="graph">
            <div class="actions">
                <input type="search" aria-label="Find a declaration" placeholder="Find a declaration" value={(*search).clone()}
                    oninput={move |event: InputEvent| set_search.set(value_of(&event))} />
                { toggle("switch", is_only_unknowns, "Only unknowns".into(), Callback::from(move |_| set_unknowns.set(!is_only_unknowns))) }
                { toggle("switch", has_values, "Variables, locals, outputs".into(), Callback::from(move |_| set_values.set(Some(!has_values)))) }
                if centre.is_some() { { button("button", "Whole graph", choose(None)) } }
            </div>
            if !wanted.is_empty() {
                <div class="chips" role="group" aria-label="Matches">
                    if matches.is_empty() { { hint("No address matches.") } } else { { for matches } }
                </div>
            }
            if graph.nodes.is_empty() {
                { hint(if is_only_unknowns { "No unknown flows from one declaration to another." } else { "Nothing is declared." }) }
            } else {
                <Canvas page={page.clone()} revision={run.report.steps[*step].revision} answer={answer.clone()} {centre} />
            }
            if graph.omitted > 0 {
                { hint(&format!("Not drawn: {}. Choose or find one to see its part of the graph.", count(graph.omitted, "more declaration"))) }
            } else if graph.nodes.len() > MAX_AT_A_GLANCE {
                { hint("Choose or find a declaration to see only what it needs and what needs it.") }
            }
            { centre.map(|centre| connections(graph, centre, &choose)) }
        </div>
    }
}

/// The chosen node's edges in words.
fn connections(
    graph: &DependencyGraph,
    centre: usize,
    choose: &dyn Fn(Option<&String>) -> Callback<MouseEvent>,
) -> Html {
    let list = |title: &str, other_end: &dyn Fn(&GraphEdge) -> Option<usize>| {
        let item = |edge: &GraphEdge| {
            let address = &graph.nodes[other_end(edge)?].address;
            let remark = match (&edge.reference, edge.flow) {
                (Some(reference), _) => format!("`{}` is unknown", reference.replace('`', "'")),
                (None, Flow::Order) => "for the order only".to_owned(),
                (None, _) => String::new(),
            };
            Some(
                html! { <li>{ button("link", address, choose(Some(address))) }{ " " }<span class="hint">{ prose(&remark) }</span></li> },
            )
        };
        let items: Vec<_> = graph.edges.iter().filter_map(item).collect();
        let rest = items.len().saturating_sub(MAX_LISTED);
        html! {
            <div>
                <h3 class="heading">{ title }</h3>
                if items.is_empty() { { hint("Nothing.") } } else { <ul>{ for items.into_iter().take(MAX_LISTED) }</ul> }
                if rest > 0 { { hint(&format!("And {rest} more.")) } }
            </div>
        }
    };
    html! {
        <section class="connections" aria-label={format!("Connections of {}", graph.nodes[centre].address)}>
            { list("It needs", &|edge| (edge.to == centre).then_some(edge.from)) }
            { list("It is needed by", &|edge| (edge.from == centre).then_some(edge.to)) }
        </section>
    }
}
