//! Every stage as a column and every element as a line through them, marked with its code.

use planscope_scenario::report::{PairKind, SetStage, SetTrace, Verdict};
use yew::prelude::*;

use crate::ui::parts::{flag, hint, span};

const MAX_THREADS: usize = 8;

pub fn overview(trace: &SetTrace, open: usize, go_to: &dyn Fn(usize) -> Callback<MouseEvent>) -> Html {
    let elements = trace.stages.iter().flat_map(|stage| &stage.elements);
    let total = elements.map(|element| element.thread + 1).max().unwrap_or(0);
    let threads = 0..total.min(MAX_THREADS);
    let column = |(index, stage): (usize, &SetStage)| {
        let fails = stage.pairing.as_ref().is_some_and(|pairing| pairing.verdict == Verdict::Inconsistent);
        let (before, after) = trace.stages.split_at(index);
        html! {
            <button class={classes!("column", fails.then_some("error"))} aria-pressed={flag(index == open)}
                aria-label={stage.title.clone()} onclick={go_to(index)}>
                { span("column-title", &stage.title) }
                { for threads.clone().map(|thread| cell(thread, before, stage, &after[1..])) }
            </button>
        }
    };
    html! {
        <>
            <div class="overview" role="group" aria-label="Stages">{ for trace.stages.iter().enumerate().map(column) }</div>
            if total > MAX_THREADS { { hint(&format!("The first {MAX_THREADS} of {total} elements.")) } }
        </>
    }
}

fn cell(thread: usize, before: &[SetStage], stage: &SetStage, after: &[SetStage]) -> Html {
    let has_thread =
        |stages: &[SetStage]| stages.iter().flat_map(|stage| &stage.elements).any(|it| it.thread == thread);
    let index = stage.elements.iter().position(|element| element.thread == thread);
    let (comes, goes) = (has_thread(before), has_thread(after));
    let class = classes!(
        "cell",
        (comes && (goes || index.is_some())).then_some("comes"),
        (goes && (comes || index.is_some())).then_some("goes")
    );
    let node = index.map(|index| {
        let pairing = stage.pairing.as_ref().filter(|pairing| pairing.verdict == Verdict::Inconsistent);
        let is_unmatched = pairing.is_some_and(|pairing| {
            let comes_from_plan = has_thread(&before[pairing.from..=pairing.from]);
            !comes_from_plan
                || !pairing.pairs.iter().any(|pair| pair.to == Some(index) && pair.kind == PairKind::Matched)
        });
        let element = &stage.elements[index];
        let code = element.hash.as_ref().and_then(|hash| hash.code.as_deref());
        let class = classes!("node", is_unmatched.then_some("error"), element.merged_into.map(|_| "merged"));
        html! { <span {class} title={element.label.clone()}>{ code }</span> }
    });
    html! { <span {class}>{ node }</span> }
}
