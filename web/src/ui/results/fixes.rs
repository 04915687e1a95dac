//! A finding's fixes. They are simulated one by one once the result is on screen and the typing has paused.

use std::rc::Rc;

use planscope_scenario::report::{Assist, Assistance, Fix, Patch, Request, Response};
use planscope_scenario::{Position, Range};
use yew::prelude::*;

use crate::engine::Run;
use crate::same::Same;
use crate::state::Page;
use crate::ui::parts::{button, count, hint, icon, prose};
use crate::ui::task::{Task, use_task};

const PAUSE_MS: u32 = 250;
const MAX_PATCH_LINES: usize = 40;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub page: Page,
    pub run: Same<Run>,
    /// An index into the run's findings.
    pub finding: usize,
    /// The scenario has changed since this run.
    pub is_stale: bool,
    /// Otherwise nothing is simulated until the user asks.
    pub is_eager: bool,
}

#[derive(Clone, Default)]
struct Found {
    /// The run that they were found for.
    run: Option<Same<Run>>,
    fixes: Vec<Rc<Fix>>,
    is_done: bool,
    /// Why the search ended early.
    problem: Option<String>,
}

#[component]
pub fn Fixes(props: &Props) -> Html {
    let Props { page, run, .. } = props;
    let (found, is_asked) = (use_state(Found::default), use_state(|| false));
    let is_on = (props.is_eager || *is_asked) && !props.is_stale;
    let (engine, set_found) = (page.engine.clone(), found.setter());
    use_task((run.clone(), props.finding, is_on), move |(run, finding, is_on)| {
        let (run, finding) = is_on.then(|| (run.clone(), *finding))?;
        Some(Task::after(PAUSE_MS, async move {
            let mut found = Found { run: Some(run.clone()), ..Found::default() };
            let remedies = run.report.findings[finding].remedies;
            for remedy in 0..remedies {
                match engine.ask(&Request::Assist(Assist::Fix { finding, remedy }), Some(&run)).await {
                    Some(Response::Assistance(answer)) => {
                        if let Assistance::Fix(Some(fix)) = *answer {
                            found.fixes.push(Rc::new(fix));
                        }
                    }
                    Some(Response::Failed(problem)) => {
                        return set_found.set(Found { is_done: true, problem: Some(problem), ..found });
                    }
                    _ => {}
                }
                found.is_done = remedy + 1 == remedies;
                set_found.set(found.clone());
            }
        }))
    });

    let finding = &run.report.findings[props.finding];
    let found = Some(&*found).filter(|found| found.run.as_ref() == Some(run) && !props.is_stale);
    let (fixes, is_done) = found.map_or((&[][..], false), |found| (&found.fixes[..], found.is_done));
    let revision = run.report.steps[finding.step].revision;
    let advice =
        |texts: &[String]| -> Html { texts.iter().map(|text| html! { <p>{ prose(text) }</p> }).collect() };
    // A fix says what the first advice says, so that is then folded away too.
    let is_fix_shown = !fixes.is_empty() || (finding.remedies > 0 && !is_done && props.is_eager);
    let (first_advice, more_advice) =
        finding.advice.split_at(finding.advice.len().min(usize::from(!is_fix_shown)));
    let more = match (fixes.len().saturating_sub(1), more_advice.len()) {
        (0, 0) => None,
        (0, _) => Some("More advice".to_owned()),
        (others, _) => Some(format!(
            "More advice, and {}",
            if others == 1 { "1 more fix".to_owned() } else { format!("{others} more fixes") }
        )),
    };
    html! {
        <div class="remedies">
            { advice(first_advice) }
            if let Some(best) = fixes.first() {
                { fix(page, run, revision, best, "button primary") }
            } else if finding.remedies > 0 && !is_done {
                if props.is_eager || *is_asked {
                    <p class="hint fix-pending" role="status">{ "Simulating fixes…" }</p>
                } else {
                    <div>{ button("button", "Look for a fix", Callback::from(move |_| is_asked.set(true))) }</div>
                }
            } else if finding.remedies > 0 {
                { hint(found.and_then(|found| found.problem.as_deref()).unwrap_or("No automatic fix held up in simulation.")) }
            }
            if let Some(more) = more {
                <details class="folded">
                    <summary>{ more }</summary>
                    { advice(more_advice) }
                    { for fixes.iter().skip(1).map(|other| fix(page, run, revision, other, "button")) }
                </details>
            }
        </div>
    }
}

fn fix(page: &Page, run: &Same<Run>, revision: usize, fix: &Rc<Fix>, class: &'static str) -> Html {
    let (from, chosen) = (run.scenario.clone(), Rc::clone(fix));
    let onclick = page.click(move |state| {
        if state.take_on(&from, &chosen.scenario, &format!("Applied the fix: {}.", chosen.title)) {
            state.select_revision(revision);
            chosen.patches.iter().take(1).for_each(|patch| state.reveal(revision, &changed_lines(patch)));
        }
    });
    let lines: usize = fix.patches.iter().map(|patch| patch.removed.len().max(patch.added.len())).sum();
    html! {
        <div class="fix" role="group" aria-label={fix.title.replace('`', "")}>
            <div>
                <strong>{ prose(&fix.title) }</strong>
                <p class="outcome"><span class="ok">{ icon("check") }</span><span>{ &fix.outcome }</span></p>
            </div>
            <button {class} {onclick}>{ "Apply fix" }</button>
            if lines > 0 {
                <details class="folded">
                    <summary>{ format!("See the change to {}", count(lines, "line")) }</summary>
                    { for fix.patches.iter().map(patch) }
                </details>
            }
        </div>
    }
}

fn changed_lines(patch: &Patch) -> Range {
    let at =
        |line: usize, column| Position { line: u32::try_from(line).unwrap_or(u32::MAX), column, byte: 0 };
    let last = patch.line + patch.added.len().saturating_sub(1);
    Range { filename: patch.file.clone(), start: at(patch.line, 1), end: at(last, u32::from(u16::MAX)) }
}

fn patch(patch: &Patch) -> Html {
    let lines = |class: &'static str, sign: &str, lines: &[String]| -> Html {
        let cut = (lines.len() > MAX_PATCH_LINES).then_some("…");
        let shown = lines.iter().map(String::as_str).take(MAX_PATCH_LINES).chain(cut);
        shown.map(|line| html! { <span {class}>{ format!("{sign} {line}\n") }</span> }).collect()
    };
    html! {
        <pre class="patch" tabindex="0">
            <span class="faint">{ format!("{}:{}\n", patch.file, patch.line) }</span>
            { lines("delete", "-", &patch.removed) }
            { lines("create", "+", &patch.added) }
        </pre>
    }
}
