//! A long list of which only the part near the screen is drawn.

use std::ops::Range;

use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{HtmlElement, IntersectionObserver, IntersectionObserverEntry};
use yew::prelude::*;

/// Items are drawn and dropped this many at a time.
const BATCH: usize = 40;
/// The height of an item that has never been drawn.
const GUESSED_PIXELS: usize = 38;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub class: &'static str,
    pub length: usize,
    /// Gives the items at these positions.
    pub draw: Callback<Range<usize>, Html>,
    /// An item to draw wherever it is.
    #[prop_or_default]
    pub pinned: Option<usize>,
}

#[component]
pub fn Visible(Props { class, length, draw, pinned }: &Props) -> Html {
    let batch = |start: usize| {
        let items = start..(start + BATCH).min(*length);
        let is_pinned = *length <= BATCH || pinned.is_some_and(|pinned| items.contains(&pinned));
        html! { <Batch {items} draw={draw.clone()} {is_pinned} /> }
    };
    html! { <div class={*class} role="list">{ for (0..*length).step_by(BATCH).map(batch) }</div> }
}

#[derive(Properties, PartialEq)]
struct BatchProps {
    items: Range<usize>,
    draw: Callback<Range<usize>, Html>,
    is_pinned: bool,
}

/// Away from the screen it keeps only its height.
#[component]
fn Batch(BatchProps { items, draw, is_pinned }: &BatchProps) -> Html {
    let (is_near, height) = (use_state_eq(|| items.start == 0), use_mut_ref(|| None));
    let (node, reach) = (use_node_ref(), use_node_ref());
    {
        let (set_near, height, node, reach) = (is_near.setter(), height.clone(), node.clone(), reach.clone());
        use_effect_with((), move |()| {
            let seen = Closure::<dyn Fn(Vec<IntersectionObserverEntry>)>::new(move |entries: Vec<_>| {
                height.replace(node.cast::<HtmlElement>().map(|node| node.offset_height()));
                set_near.set(entries.last().is_some_and(IntersectionObserverEntry::is_intersecting));
            });
            let observer = IntersectionObserver::new(seen.as_ref().unchecked_ref()).ok();
            if let (Some(observer), Some(reach)) = (&observer, reach.cast()) {
                observer.observe(&reach);
            }
            move || {
                observer.iter().for_each(IntersectionObserver::disconnect);
                drop(seen);
            }
        });
    }
    let is_drawn = *is_near || *is_pinned;
    let pixels =
        height.borrow().map_or_else(|| (items.len() * GUESSED_PIXELS).to_string(), |it| it.to_string());
    html! {
        <div class="batch" ref={node} style={(!is_drawn).then(|| format!("height:{pixels}px"))}>
            <div class="reach" ref={reach} />
            if is_drawn { { draw.emit(items.clone()) } }
        </div>
    }
}
