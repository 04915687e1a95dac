//! The card of one element in one stage: its fields, the string that is hashed, and its code.

use planscope_scenario::report::{
    ElementHash, HashPart, Leaf, Pair, Recipe, SetElement, SetLink, SetStage, SetTrace, Source,
};
use yew::prelude::*;

use crate::state::Page;
use crate::ui::parts::{button, count, hint, source_link, span, value};

/// As many as `set-pairs.css` has colours for.
const COLOURS: usize = 7;
const MAX_LEAVES_IN_SIGHT: usize = 6;
const MAX_LEAVES: usize = 200;
const MAX_NESTED_SETS: usize = 12;

#[derive(Clone, Copy)]
pub enum Side {
    From,
    To,
}

impl Side {
    pub fn index(self, pair: &Pair) -> Option<usize> {
        match self {
            Self::From => pair.from,
            Self::To => pair.to,
        }
    }
}

pub struct Cards<'a> {
    page: &'a Page,
    revision: usize,
    recipe: Recipe,
    /// The hashed fields; a field's place here gives it one colour in every stage.
    fields: Vec<&'a str>,
}

impl<'a> Cards<'a> {
    pub fn new(page: &'a Page, revision: usize, trace: &'a SetTrace) -> Self {
        let hashes = trace.stages.iter().flat_map(|stage| &stage.elements).flat_map(|element| &element.hash);
        let mut fields = vec![];
        for field in hashes.flat_map(|hash| &hash.parts).map(|part| top_field(&part.field)) {
            if !field.is_empty() && !fields.contains(&field) {
                fields.push(field);
            }
        }
        Self { page, revision, recipe: trace.recipe, fields }
    }

    pub fn card(&self, stage: &SetStage, index: usize, pairs: &[&Pair], side: Side) -> Html {
        let element = &stage.elements[index];
        let own_pairs = pairs.iter().filter(|pair| side.index(pair) == Some(index));
        let differing: Vec<&str> = own_pairs
            .flat_map(|pair| &pair.differences)
            .map(|it| it.path.as_str())
            .take(MAX_LEAVES)
            .collect();
        let title =
            Source { label: format!("`{}`", element.label.replace('`', "'")), range: element.range.clone() };
        let merged = element.merged_into.and_then(|kept| stage.elements.get(kept));
        html! {
            <div class="element">
                <header>{ source_link(self.page, self.revision, &title) }</header>
                { self.leaves(element, &differing) }
                { element.hash.as_ref().map(|hash| self.hash(hash)) }
                if let Some(kept) = merged { { hint(&format!("Dropped: `{}` has the same code.", kept.label)) } }
                if !element.sets.is_empty() {
                    <div class="chips">{ for element.sets.iter().take(MAX_NESTED_SETS).map(|link| self.nested(link)) }</div>
                }
            </div>
        }
    }

    /// The fields that differ are in sight, then those that hold something, while there is room.
    fn leaves(&self, element: &SetElement, differing: &[&str]) -> Html {
        let differs = |leaf: &Leaf| differing.contains(&leaf.path.as_str());
        let mut room = MAX_LEAVES_IN_SIGHT.saturating_sub(differing.len());
        let (in_sight, folded): (Vec<&Leaf>, Vec<&Leaf>) = element.leaves.iter().partition(|leaf| {
            let is_empty = matches!(leaf.value.text.as_str(), "null" | "[]" | "{}" | "\"\"");
            let fits = !differs(leaf) && !is_empty && room > 0;
            room -= usize::from(fits);
            fits || differs(leaf)
        });
        let list = |leaves: &[&Leaf]| {
            let row = |leaf: &&Leaf| {
                html! {
                    <li class={differs(leaf).then_some("differs")}>
                        if !leaf.path.is_empty() {
                            <span class="field" data-colour={self.colour(&leaf.path)}>{ &leaf.path }</span>{ span("faint", " = ") }
                        }
                        { value(&leaf.value) }
                    </li>
                }
            };
            html! { <ul class="leaves">{ for leaves.iter().take(MAX_LEAVES).map(row) }</ul> }
        };
        html! {
            <>
                { list(&in_sight) }
                if !folded.is_empty() {
                    <details><summary>{ count(folded.len(), "more field") }</summary>{ list(&folded) }</details>
                }
            </>
        }
    }

    fn hash(&self, hash: &ElementHash) -> Html {
        let part = |part: &HashPart| {
            let title = Some(part.field.clone()).filter(|field| !field.is_empty());
            html! { <span data-colour={self.colour(&part.field)} {title}>{ part.text.replace('\n', "↵") }</span> }
        };
        let label = if self.recipe == Recipe::Real { "CRC-32" } else { "Illustrative code" };
        html! {
            <div class="hash">
                { span("hash-label", "Hashed") }
                <code class="hashed">{ for hash.parts.iter().map(part) }</code>
                { span("hash-label", label) }
                <code class="code">{ hash.code.as_deref().unwrap_or("(sensitive)") }</code>
                { notes(hash) }
            </div>
        }
    }

    fn nested(&self, link: &SetLink) -> Html {
        let set = link.set.clone();
        let name = set.path.rsplit('.').next().unwrap_or_default();
        let size = link.length.map_or("unknown".to_owned(), |length| length.to_string());
        button(
            "tag accent",
            &format!("{name} ({size}) ›"),
            self.page.click(move |state| state.show_set(set.clone())),
        )
    }

    fn colour(&self, path: &str) -> Option<String> {
        self.fields
            .iter()
            .position(|field| *field == top_field(path))
            .map(|index| (index % COLOURS).to_string())
    }
}

/// Each note once, after the first few fields that it is about.
fn notes(hash: &ElementHash) -> Html {
    let mut notes: Vec<(&str, Vec<&str>)> = vec![];
    for (note, field) in hash.parts.iter().filter_map(|part| Some((part.note.as_deref()?, &*part.field))) {
        match notes.iter_mut().find(|(known, _)| *known == note) {
            Some((_, fields)) if fields.len() >= MAX_LEAVES_IN_SIGHT || fields.contains(&field) => {}
            Some((_, fields)) => fields.push(field),
            None => notes.push((note, vec![field])),
        }
    }
    let line = |(note, fields): &(&str, Vec<&str>)| match fields[..] {
        [""] => hint(note),
        _ => hint(&format!("`{}`: {note}", fields.join("`, `"))),
    };
    notes.iter().take(MAX_LEAVES_IN_SIGHT).map(line).collect()
}

fn top_field(path: &str) -> &str {
    path.split(['.', '[']).next().unwrap_or_default()
}
