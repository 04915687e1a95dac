//! Small pieces that the whole page shares.

use std::collections::BTreeSet;

use planscope_scenario::report::{Shown, ShownKind, Source};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::host;
use crate::state::Page;
use crate::upload::{self, Expected};

pub fn icon(name: &'static str) -> Html {
    html! { <span class="icon" data-icon={name} aria-hidden="true" /> }
}

pub fn span(class: &'static str, text: &str) -> Html {
    html! { <span {class}>{ text }</span> }
}

pub fn hint(text: &str) -> Html {
    html! { <p class="hint">{ prose(text) }</p> }
}

pub fn button(class: &'static str, label: &str, onclick: Callback<MouseEvent>) -> Html {
    html! { <button {class} {onclick}>{ label }</button> }
}

pub fn icon_button(name: &'static str, label: &str, onclick: Callback<MouseEvent>) -> Html {
    let label = AttrValue::from(label.to_owned());
    html! { <button class="icon-button" aria-label={&label} title={label} {onclick}>{ icon(name) }</button> }
}

/// A button that stays down, alone or as one of a group.
pub fn toggle(class: &'static str, is_on: bool, content: Html, onclick: Callback<MouseEvent>) -> Html {
    html! { <button {class} aria-pressed={flag(is_on)} {onclick}>{ content }</button> }
}

pub fn checkbox(label: &str, checked: bool, onclick: Callback<MouseEvent>) -> Html {
    html! { <label class="check"><input type="checkbox" {checked} {onclick} /><span>{ prose(label) }</span></label> }
}

/// The value of an ARIA state.
pub fn flag(is_on: bool) -> &'static str {
    if is_on { "true" } else { "false" }
}

/// Takes the options as values and their labels.
pub fn select(
    label: &str,
    options: &[(String, String)],
    chosen: &str,
    oninput: Callback<InputEvent>,
) -> Html {
    // The key has the browser forget the user's own choice once the state's differs.
    let option = |(value, text): &(String, String)| {
        let selected = value == chosen;
        html! { <option key={format!("{selected}{value}")} value={value.clone()} {selected}>{ text }</option> }
    };
    html! {
        <label class="select">
            <span>{ label }</span>
            <select aria-label={label.to_owned()} {oninput}>{ for options.iter().map(option) }</select>
        </label>
    }
}

/// A button and its popover, which the browser opens, closes and returns the focus from.
pub fn menu(id: &'static str, label: &'static str, face: Html, content: Html) -> Html {
    html! {
        <>
            <button class="menu-button" popovertarget={id} aria-label={label}>{ face }</button>
            <div class="menu" {id} popover="auto" role="group" aria-label={label}>{ content }</div>
        </>
    }
}

pub fn menu_item(menu: &'static str, title: &str, detail: &str, onclick: Callback<MouseEvent>) -> Html {
    html! {
        <button class="menu-item" popovertarget={menu} popovertargetaction="hide" {onclick}>
            { span("menu-title", title) }
            if !detail.is_empty() { <span class="menu-detail">{ prose(detail) }</span> }
        </button>
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pick {
    Folder,
    Files,
    One(Expected),
}

pub fn file_picker(page: &Page, class: &'static str, label: &str, pick: Pick) -> Html {
    let page = page.clone();
    let onchange = move |event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        if let Ok(Some(menu)) = input.closest(":popover-open") {
            drop(wasm_bindgen::JsCast::unchecked_into::<web_sys::HtmlElement>(menu).hide_popover());
        }
        let expected = if let Pick::One(expected) = pick { expected } else { Expected::Anything };
        upload::receive(&page, host::read_picked(&input), expected);
    };
    html! {
        <label {class}>
            { label }
            <input class="unseen" type="file" multiple={pick == Pick::Files} webkitdirectory={pick == Pick::Folder} {onchange} />
        </label>
    }
}

/// Text in which code stands between backticks.
pub fn prose(text: &str) -> Html {
    let piece = |(index, piece): (usize, &str)| {
        if index % 2 == 0 {
            piece.into()
        } else {
            html! { <code>{ piece }</code> }
        }
    };
    text.split('`').enumerate().map(piece).collect()
}

pub fn value(shown: &Shown) -> Html {
    let class = match shown.kind {
        ShownKind::String => "value string",
        ShownKind::Number | ShownKind::Bool => "value literal",
        ShownKind::Collection => "value collection",
        ShownKind::Null | ShownKind::Sensitive => "value empty",
        ShownKind::Unknown => "value unknown",
    };
    html! {
        <>
            { span(class, &shown.text) }
            if shown.invented {
                <span class="tag" title="Made up by the simulated API. The real value will differ.">{ "invented" }</span>
            }
        </>
    }
}

/// A link into the source, or plain text if it has no place there.
pub fn source_link(page: &Page, revision: usize, source: &Source) -> Html {
    let Some(range) = source.range.clone() else { return html! { <span>{ prose(&source.label) }</span> } };
    let title = format!("{}, line {}", range.filename, range.start.line);
    let onclick = page.click(move |state| state.reveal(revision, &range));
    html! { <button class="link" {title} {onclick}>{ prose(&source.label) }</button> }
}

/// Sorted and without repeats. Inserting spares the WebAssembly the sort that `collect` would bring.
pub fn distinct<'a>(texts: impl Iterator<Item = &'a String>) -> BTreeSet<String> {
    let mut set = BTreeSet::new();
    set.extend(texts.cloned());
    set
}

/// Such as `1 file` or `3 files`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// How many items of a long list are drawn.
pub struct Window {
    pub size: usize,
    set_size: UseStateSetter<usize>,
}

#[hook]
pub fn use_window(first_size: usize) -> Window {
    let size = use_state(|| first_size);
    Window { size: *size, set_size: size.setter() }
}

impl Window {
    /// The button that draws more, while there are more.
    pub fn more(&self, total: usize) -> Html {
        html! { if total > self.size { { self.more_labelled(&format!("Show more ({} not shown)", total - self.size)) } } }
    }

    pub fn more_labelled(&self, label: &str) -> Html {
        let (size, set_size) = (self.size, self.set_size.clone());
        button("more", label, Callback::from(move |_| set_size.set(size * 3)))
    }
}
