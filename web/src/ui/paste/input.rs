//! The paste box. It shows only what a draft may keep, so never a value that plan JSON marks as sensitive.

use gloo::timers::callback::Timeout;
use js_sys::{JsString, Reflect};
use web_sys::{HtmlElement, HtmlInputElement};
use yew::prelude::*;

use crate::host;
use crate::same::Same;
use crate::state::{Page, Pasted, State};
use crate::ui::parts::{button, hint};

/// A text area is slow with more than this.
const MAX_EDITABLE_BYTES: usize = 100_000;
const PREVIEW_BYTES: usize = 10_000;
const TYPING_PAUSE_MS: u32 = 120;

pub fn input(state: &State, page: &Page) -> Html {
    let kept = state.scenario().paste.as_deref();
    let length = state.paste.read.as_ref().map_or(0, |read| read.text.length());
    let amount = if length < 1 << 20 {
        format!("{} KB", length.div_ceil(1 << 10))
    } else {
        format!("{} MB", length >> 20)
    };
    let (shown, remark) = match kept {
        None if length > 0 => (
            "",
            format!("{amount} pasted. It is too large, or may hold secrets, so it is not saved or shared."),
        ),
        Some(kept) if kept.len() > MAX_EDITABLE_BYTES => (
            &kept[..kept.floor_char_boundary(PREVIEW_BYTES)],
            format!("The start of {amount}. Paste again to add to it."),
        ),
        Some(kept) if kept.starts_with("{\"format_version\"") => {
            (kept, "Sensitive values, and what does not change, are removed.".to_owned())
        }
        _ => (kept.unwrap_or_default(), String::new()),
    };
    let is_whole = kept.map_or(length == 0, |kept| kept.len() == shown.len());
    let (picker, clearer) = (page.clone(), page.clone());
    let onchange = move |event: Event| {
        if let Some(reading) = host::read_output(&event.target_unchecked_into::<HtmlInputElement>(), true) {
            picker.paste_file(reading);
        }
    };
    html! {
        <section class="workspace paste" aria-label="Paste">
            <div class="workspace-bar">
                <h2>{ "Output of a real run" }</h2>
                <div class="actions">
                    if length > 0 { { button("button", "Clear", Callback::from(move |_| clearer.paste("".into()))) } }
                    <label class="button">{ "Open a file" }<input class="unseen" type="file" {onchange} /></label>
                </div>
            </div>
            <Field page={page.clone()} shown={AttrValue::from(shown.to_owned())} {is_whole} read={state.paste.read.clone()} />
            if !remark.is_empty() { { hint(&remark) } }
        </section>
    }
}

#[derive(Properties, PartialEq)]
struct Props {
    page: Page,
    shown: AttrValue,
    is_whole: bool,
    read: Option<Same<Pasted>>,
}

#[component]
fn Field(Props { page, shown, is_whole, read }: &Props) -> Html {
    let (node, pause) = (use_node_ref(), use_mut_ref(|| None));
    {
        let (node, pause) = (node.clone(), pause.clone());
        use_effect_with((shown.clone(), read.clone()), move |(shown, _)| {
            // While the user types, the text area is ahead of the state.
            let Some(field) = node.cast::<HtmlElement>().filter(|_| pause.borrow().is_none()) else { return };
            let (name, text) = ("value".into(), shown.as_str().into());
            if Reflect::get(&field, &name).ok().as_ref() != Some(&text) {
                drop(Reflect::set(&field, &name, &text));
            }
        });
    }
    {
        let node = node.clone();
        use_effect_with((), move |()| drop(node.cast::<HtmlElement>().map(|field| field.focus())));
    }
    let typist = page.clone();
    let oninput = move |event: InputEvent| {
        let text =
            Reflect::get(&event.target_unchecked_into::<HtmlElement>(), &"value".into()).unwrap_or_default();
        let (page, waiting) = (typist.clone(), pause.clone());
        pause.replace(Some(Timeout::new(TYPING_PAUSE_MS, move || {
            page.paste(text.into());
            waiting.take().map(Timeout::forget);
        })));
    };
    let (page, whole) =
        (page.clone(), read.as_ref().map_or_else(|| JsString::from(""), |read| read.text.clone()));
    let onpaste = move |event: Event| {
        if let Some(text) = host::intercept_paste(&event, &whole) {
            page.paste(text);
        }
    };
    html! {
        <textarea ref={node} aria-label="Terraform output to explain" readonly={!is_whole} spellcheck="false" wrap="off"
            placeholder={if *is_whole { "Paste an error, a plan, a CI log or a whole bug report" } else { "The paste was read, but is not shown here. Paste again to add to it." }}
            {oninput} {onpaste} />
    }
}
