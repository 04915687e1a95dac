//! The string that the provider hashed, coloured by field, and the code that it gives.

use planscope_scenario::report::{Comparison, ElementHash, HashNote, HashPart, InnerHash};
use yew::prelude::*;

use super::comparison::Links;
use super::open;
use crate::ui::parts::{button, icon, prose, span};

/// As many as `hash.css` has colours for.
const COLOURS: usize = 6;
/// A longer part is cut until the user asks for the whole string.
const PART_LENGTH: usize = 130;
const FIELDS_IN_A_NOTE: usize = 5;

pub struct Strings<'a> {
    /// A field's place here gives it one colour in every element.
    fields: Vec<&'a str>,
    links: Option<&'a Links>,
    is_whole: &'a UseStateHandle<bool>,
}

impl<'a> Strings<'a> {
    pub fn of(
        comparison: &'a Comparison,
        links: Option<&'a Links>,
        is_whole: &'a UseStateHandle<bool>,
    ) -> Self {
        let elements = comparison.rows.iter().flat_map(|row| row.from.iter().chain(&row.to));
        let mut fields = vec![];
        elements.flat_map(|element| &element.hash).for_each(|hash| add_fields(hash, &mut fields));
        Self { fields, links, is_whole }
    }

    /// Beside a `twin`, the parts that differ from it stand out.
    pub fn draw(&self, hash: &ElementHash, twin: Option<&ElementHash>) -> Html {
        let is_as_twin = |part: &HashPart| {
            twin.is_some_and(|twin| {
                twin.parts.iter().any(|it| (&it.field, &it.text) == (&part.field, &part.text))
            })
        };
        let part = |part: &HashPart| {
            let end =
                if **self.is_whole { part.text.len() } else { part.text.floor_char_boundary(PART_LENGTH) };
            // The SDK's own recipe spells out each field's name.
            let is_named = part.field.is_empty() || part.text.starts_with(&format!("{}:", part.field));
            let class = classes!(
                "part",
                is_as_twin(part).then_some("same"),
                part.note.is_some_and(HashNote::is_unknown).then_some("stand-in"),
                (end < part.text.len()).then_some("cut")
            );
            html! {
                <span {class} data-colour={self.colour(&part.field)} data-field={(!is_named).then(|| part.field.clone())}>
                    <span>{ part.text[..end].replace('\n', "↵") }</span>
                </span>
            }
        };
        let length: usize = hash.parts.iter().map(|part| part.text.chars().count()).sum();
        let (set_whole, is_whole) = (self.is_whole.setter(), **self.is_whole);
        let whole =
            if is_whole { "Shorten the string".to_owned() } else { format!("Show all {length} characters") };
        let told: Vec<_> = hash.parts.iter().filter(|part| !is_as_twin(part)).collect();
        let inner = |part: &&HashPart| {
            let twin =
                twin.and_then(|twin| twin.parts.iter().find(|it| it.field == part.field)?.inner.first());
            self.inner(part, twin)
        };
        html! {
            <div class="hash">
                <div class="hashing">
                    <code class="hashed">{ for hash.parts.iter().map(part) }</code>
                    <span class="checksum">{ "CRC-32" }{ icon("right") }{ code(hash) }</span>
                </div>
                if hash.parts.iter().any(|part| part.text.len() > PART_LENGTH) {
                    { button("more", &whole, Callback::from(move |_| set_whole.set(!is_whole))) }
                }
                { notes(&told) }
                { for told.iter().filter_map(inner) }
            </div>
        }
    }

    fn inner(&self, part: &HashPart, twin: Option<&InnerHash>) -> Option<Html> {
        let first = part.inner.first()?;
        let name = html! { <code>{ &part.field }</code> };
        let twin = twin.filter(|_| part.inner.len() == 1).map(|twin| &twin.hash);
        Some(html! {
            <div class="inner" data-colour={self.colour(&part.field)}>
                <p>
                    if let Some(links) = self.links {
                        <button class="link" onclick={open(&links.page, &first.set, Some(links.step))}>{ name }</button>
                    } else { { name } }
                    { ": " }{ part.note.map(HashNote::words) }
                </p>
                { for part.inner.iter().map(|inner| self.draw(&inner.hash, twin)) }
            </div>
        })
    }

    fn colour(&self, field: &str) -> String {
        (self.fields.iter().position(|known| *known == field).unwrap_or(0) % COLOURS).to_string()
    }
}

fn add_fields<'a>(hash: &'a ElementHash, fields: &mut Vec<&'a str>) {
    for part in &hash.parts {
        if !fields.contains(&part.field.as_str()) {
            fields.push(&part.field);
        }
    }
    hash.parts.iter().flat_map(|part| &part.inner).for_each(|inner| add_fields(&inner.hash, fields));
}

fn code(hash: &ElementHash) -> Html {
    let code = hash.code.as_deref().unwrap_or("hidden");
    let digits = code.trim_start_matches('~');
    html! { <code class="code">if digits != code { { span("tilde", "~") } }{ digits }</code> }
}

/// Each note once, after the first few fields that it is about.
fn notes(parts: &[&HashPart]) -> Html {
    use HashNote::{Default, Marker, SourceText, UnknownAsEmpty, Zero};
    let line = |note: HashNote| {
        let noted = parts.iter().filter(|part| part.note == Some(note));
        let mut fields: Vec<_> = noted.map(|part| format!("`{}`", part.field)).collect();
        fields.dedup();
        let rest = fields.len().checked_sub(FIELDS_IN_A_NOTE).filter(|rest| *rest > 0);
        fields.truncate(FIELDS_IN_A_NOTE);
        let rest = rest.map(|rest| format!(" and {rest} more")).unwrap_or_default();
        let text = format!("{}{rest}: {}", fields.join(", "), note.words());
        html! { if !fields.is_empty() { <p class={classes!("hash-note", note.is_unknown().then_some("strong"))}>{ prose(&text) }</p> } }
    };
    [Marker, SourceText, UnknownAsEmpty, Default, Zero].into_iter().map(line).collect()
}
