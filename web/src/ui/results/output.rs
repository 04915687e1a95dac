//! Terraform's own text, as a terminal would hold it after each command of the open revision.

use planscope_scenario::report::{Step, StepKind};
use wasm_bindgen_futures::{JsFuture, spawn_local};

use yew::prelude::*;

use super::Anchor;
use crate::engine::Run;
use crate::host;
use crate::same::Same;
use crate::state::{Page, ShownStep, State};
use crate::ui::parts::{icon_button, span, use_window};

/// Errors and totals come last, so a long text keeps its end and loses its middle.
const HEAD_BYTES: usize = 60_000;
const TAIL_BYTES: usize = 8_000;

pub fn output(state: &State, page: &Page, shown: Option<&ShownStep>) -> Html {
    let command = |run: &Same<Run>, index: usize, is_stale: bool| {
        let kind = run.report.steps[index].kind;
        let jump = state.view.jump_to_stage.clone().filter(|_| !is_stale && state.stage() == kind);
        html! { <><Anchor {jump} /><Command page={page.clone()} run={run.clone()} {index} /></> }
    };
    let latest = state.results.latest.iter();
    let current =
        latest.flat_map(|run| run.steps(state.view.revision).map(|(index, _)| command(run, index, false)));
    html! {
        <>
            <div>{ for current }</div>
            if let Some(good) = shown.filter(|shown| shown.is_stale) {
                <div class="stale">{ command(&good.run, good.index, true) }</div>
            }
        </>
    }
}

#[derive(Properties, PartialEq)]
struct Props {
    page: Page,
    run: Same<Run>,
    index: usize,
}

#[component]
fn Command(Props { page, run, index }: &Props) -> Html {
    let window = use_window(HEAD_BYTES);

    let step = &run.report.steps[*index];
    let text = step.text.trim_matches('\n');
    let head_end = text.floor_char_boundary(window.size);
    let tail_start = text.floor_char_boundary(text.len().saturating_sub(TAIL_BYTES));
    let body = if head_end < tail_start {
        let more = window
            .more_labelled(&format!("Show more ({} KB not shown)", (tail_start - head_end).div_ceil(1000)));
        html! { <><pre tabindex="0">{ coloured(&text[..head_end]) }</pre>{ more }<pre tabindex="0">{ coloured(&text[tail_start..]) }</pre></> }
    } else {
        html! { <pre tabindex="0">{ coloured(text) }</pre> }
    };
    html! {
        <section class="command" >
            <header>
                <h3>{ command_line(run, step) }</h3>
                { icon_button("copy", "Copy this output", copy(page.clone(), run.clone(), *index)) }
            </header>
            { body }
        </section>
    }
}

fn command_line(run: &Run, step: &Step) -> String {
    let options = &run.scenario.revisions[step.revision].options;
    let flags = [(options.destroy, " -destroy"), (!options.refresh, " -refresh=false")];
    let flags: String = flags.into_iter().filter_map(|(is_set, flag)| is_set.then_some(flag)).collect();
    match step.kind {
        StepKind::Validate => "terraform validate".into(),
        StepKind::Plan => format!("terraform plan{flags}"),
        StepKind::Apply => "terraform apply  # simulated: ids are invented".into(),
        StepKind::Replan => "terraform plan  # again".into(),
    }
}

fn copy(page: Page, run: Same<Run>, index: usize) -> Callback<MouseEvent> {
    Callback::from(move |_| {
        let (page, copying) = (page.clone(), host::copy_text(&run.report.steps[index].text));
        spawn_local(async move {
            let outcome = JsFuture::from(copying).await.map_or("The browser refused to copy.", |_| "Copied.");
            page.update(|state| state.say(outcome.into()));
        });
    })
}

/// Neighbouring lines of one colour share an element.
fn coloured(text: &str) -> Html {
    let lines: Vec<(&'static str, &str)> =
        text.split_inclusive('\n').map(|line| (tone(line), line)).collect();
    let runs = lines.chunk_by(|a, b| a.0 == b.0);
    runs.map(|run| span(run[0].0, &run.iter().map(|(_, line)| *line).collect::<String>())).collect()
}

fn tone(line: &str) -> &'static str {
    match line.trim_start_matches([' ', '│']).split(' ').next().unwrap_or_default() {
        "+" => "create",
        "-" => "delete",
        "~" | "-/+" | "+/-" => "update",
        "<=" => "read",
        "#" if line.starts_with("  # ") => "strong",
        "#" => "faint",
        "Error:" => "strong error",
        "Warning:" => "strong warning",
        "Plan:" | "Success!" | "Apply" | "No" => "strong",
        _ => "",
    }
}
