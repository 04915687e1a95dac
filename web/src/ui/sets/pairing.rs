//! One stage beside the earlier one that it is compared with, and lines between the elements that pair.

use std::mem::replace;

use planscope_scenario::report::{Pair, PairKind, Pairing, SetStage, SetTrace, Verdict};
use yew::prelude::*;

use super::element::{Cards, Side};
use crate::state::Page;
use crate::ui::parts::{Window, count, icon, span, value};

pub fn columns(page: &Page, revision: usize, trace: &SetTrace, stage: &SetStage, window: &Window) -> Html {
    let cards = Cards::new(page, revision, trace);
    let Some(pairing) = &stage.pairing else {
        let drawn =
            (0..stage.elements.len().min(window.size)).map(|index| cards.card(stage, index, &[], Side::To));
        return html! { <>{ heading(stage) }<div class="elements">{ for drawn }</div>{ window.more(stage.elements.len()) }</> };
    };
    let earlier = &trace.stages[pairing.from];
    let groups = groups(pairing, earlier.elements.len(), stage.elements.len());
    let row = |pairs: &Vec<&Pair>| {
        let side = |stage: &SetStage, side: Side| {
            let mut is_drawn = vec![false; stage.elements.len()];
            let indexes = pairs
                .iter()
                .filter_map(|pair| side.index(pair))
                .filter(|index| !replace(&mut is_drawn[*index], true));
            let card =
                |index: usize| html! { <div class="end">{ cards.card(stage, index, pairs, side) }</div> };
            html! { <div class="ends">{ for indexes.take(window.size).map(card) }</div> }
        };
        let (tone, symbol, words) = describe(pairs, pairing.verdict);
        html! {
            <div class={classes!("pair", tone)}>
                { side(earlier, Side::From) }
                <div class="joint"><span class="joint-mark">{ icon(symbol) }</span>{ span("joint-words", words) }</div>
                { side(stage, Side::To) }
            </div>
        }
    };
    html! {
        <div class="pairs">
            <div class="pair">{ heading(earlier) }<span />{ heading(stage) }</div>
            { for groups.iter().take(window.size).map(row) }
            { window.more(groups.iter().map(Vec::len).fold(groups.len(), usize::max)) }
        </div>
    }
}

fn heading(stage: &SetStage) -> Html {
    let size = stage.whole.as_ref().map_or_else(|| count(stage.elements.len(), "element").into(), value);
    html! { <h3 class="stage-heading">{ &stage.title }{ " " }<span class="hint">{ size }</span></h3> }
}

/// Matches need not be one to one, so pairs that share an element are drawn together.
/// Those that need a look come first.
fn groups(pairing: &Pairing, earlier: usize, later: usize) -> Vec<Vec<&Pair>> {
    let (mut group_of_earlier, mut group_of_later) = (vec![None; earlier], vec![None; later]);
    let mut groups: Vec<Vec<&Pair>> = vec![];
    for pair in &pairing.pairs {
        let known =
            pair.from.and_then(|from| group_of_earlier[from]).or(pair.to.and_then(|to| group_of_later[to]));
        let group = known.unwrap_or_else(|| {
            groups.push(vec![]);
            groups.len() - 1
        });
        groups[group].push(pair);
        if let Some(from) = pair.from {
            group_of_earlier[from] = Some(group);
        }
        if let Some(to) = pair.to {
            group_of_later[to] = Some(group);
        }
    }
    let is_plain = |pairs: &Vec<&Pair>| matches!(pairs[..], [only] if only.kind == PairKind::Matched);
    let (plain, mut notable): (Vec<_>, Vec<_>) = groups.into_iter().partition(is_plain);
    notable.extend(plain);
    notable
}

/// The class, the icon and the words at the joint.
fn describe(pairs: &[&Pair], verdict: Verdict) -> (&'static str, &'static str, &'static str) {
    let fails = verdict == Verdict::Inconsistent;
    match pairs {
        [only] if only.kind == PairKind::Alone => match (only.to, fails) {
            (_, true) => ("error", "cross", "no match"),
            (Some(_), false) => ("create", "plus", "new"),
            (None, false) => ("delete", "minus", "gone"),
        },
        _ if pairs.iter().any(|pair| pair.kind != PairKind::Matched) => {
            if fails {
                ("error guess", "cross", "no match; nearest")
            } else {
                ("warning guess", "near", "our nearest match")
            }
        }
        [_] => ("ok", "check", "paired"),
        [first, rest @ ..] if rest.iter().all(|pair| pair.from == first.from) => {
            (if fails { "error" } else { "warning" }, "warning", "one became several")
        }
        _ => ("warning", "warning", "several pair up"),
    }
}
