//! The drawing: nodes as buttons over the edges, in a frame that scrolls and zooms.

use std::rc::Rc;

use planscope_scenario::report::{DependencyGraph, Flow, GraphEdge, GraphNode, Response};
use web_sys::Element;
use yew::prelude::*;

use super::layout::{Layout, Shapes, use_layout};
use crate::state::Page;
use crate::ui::parts::{button, flag, hint, icon, icon_button, span};
use crate::ui::results::tree::sign;

const NODE_HEIGHT: u32 = 40;
/// Of the two lines of a node, in the sizes that `graph.css` gives them.
const LETTER_WIDTHS: (f64, f64) = (6.4, 7.3);
const MAX_LETTERS: usize = 34;
/// At first the graph shrinks to fit its frame, but stays readable.
const MIN_FIRST_ZOOM: f64 = 0.7;
/// Any smaller, and nothing can be made out.
const MIN_ZOOM: f64 = 0.15;
/// Among more edges, those that carry no unknown fade.
const MAX_PLAIN_EDGES: usize = 150;
const ZOOM_STEP: f64 = 1.4;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub page: Page,
    pub revision: usize,
    pub answer: Option<Rc<Response>>,
    pub centre: Option<usize>,
}

#[component]
pub fn Canvas(Props { page, revision, answer, centre }: &Props) -> Html {
    let empty = DependencyGraph::default();
    let graph = if let Some(Response::Graph(graph)) = answer.as_deref() { graph } else { &empty };
    let shapes = Shapes {
        sizes: graph.nodes.iter().map(|node| (width(node), NODE_HEIGHT)).collect(),
        edges: graph.edges.iter().map(|edge| (edge.from, edge.to)).collect(),
    };
    let (layout, frame, zoom) = (use_layout(&shapes), use_node_ref(), use_state_eq(|| 1.0));
    let ready = layout.clone().and_then(Result::ok);
    {
        let (frame, set_zoom) = (frame.clone(), zoom.setter());
        use_effect_with(ready.as_ref().map(|layout| layout.size), move |size| {
            if let (Some(frame), Some((width, _))) = (frame.cast::<Element>(), size) {
                set_zoom.set((f64::from(frame.client_width()) / width).clamp(MIN_FIRST_ZOOM, 1.0));
            }
        });
    }
    use_centring(&frame, ready.as_deref(), *centre, *zoom);

    let zoom_by = |factor: f64| {
        let zoom = zoom.clone();
        Callback::from(move |_| zoom.set((*zoom * factor).clamp(MIN_ZOOM, 2.0)))
    };
    let (fitted, set_zoom, size) = (frame.clone(), zoom.setter(), ready.as_ref().map(|layout| layout.size));
    let fit = Callback::from(move |_| {
        if let (Some(frame), Some((width, height))) = (fitted.cast::<Element>(), size) {
            set_zoom.set(
                (f64::from(frame.client_width()) / width)
                    .min(f64::from(frame.client_height()) / height)
                    .clamp(MIN_ZOOM, 1.0),
            );
        }
    });
    let dragged = frame.clone();
    let drag = move |event: MouseEvent| {
        if let (Some(frame), 1) = (dragged.cast::<Element>(), event.buttons()) {
            frame.scroll_by_with_x_and_y(-f64::from(event.movement_x()), -f64::from(event.movement_y()));
        }
    };
    let content = match &layout {
        None => html! { <p class="hint pending">{ "Laying out…" }</p> },
        Some(Err(problem)) => hint(problem),
        Some(Ok(layout)) => drawing(page, *revision, graph, layout, *centre, *zoom),
    };
    html! {
        <div class="canvas">
            <div class="frame" role="group" aria-label="Dependency graph" aria-busy={flag(layout.is_none())} tabindex="0"
                ref={frame} onmousemove={drag}>{ content }</div>
            <footer>
                { key(Flow::Unknown, "unknown in the plan") }{ key(Flow::Known, "known value") }{ key(Flow::Order, "order only") }
                <span class="zoom">
                    { icon_button("minus", "Zoom out", zoom_by(1.0 / ZOOM_STEP)) }
                    { icon_button("plus", "Zoom in", zoom_by(ZOOM_STEP)) }
                    { button("more", "Fit", fit) }
                </span>
            </footer>
        </div>
    }
}

/// Brings the chosen node, or else the first, to the middle of the frame after each new layout or zoom.
#[hook]
fn use_centring(frame: &NodeRef, layout: Option<&Layout>, centre: Option<usize>, zoom: f64) {
    let leftmost = |layout: &Layout| layout.corners.iter().copied().min_by(|a, b| a.0.total_cmp(&b.0));
    let corner = layout
        .and_then(|layout| centre.map_or_else(|| leftmost(layout), |at| layout.corners.get(at).copied()));
    let (frame, last) = (frame.clone(), use_mut_ref(|| (None, zoom)));
    use_effect_with((corner, zoom), move |&(corner, zoom)| {
        let (Some(frame), Some((x, y))) = (frame.cast::<Element>(), corner) else { return };
        let half = (f64::from(frame.client_width()) / 2.0, f64::from(frame.client_height()) / 2.0);
        let (last_corner, last_zoom) = last.replace((corner, zoom));
        // Zooming in keeps what is in the middle there.
        let (x, y) = if last_corner == corner && zoom > last_zoom {
            (
                (f64::from(frame.scroll_left()) + half.0) / last_zoom,
                (f64::from(frame.scroll_top()) + half.1) / last_zoom,
            )
        } else {
            (x + f64::from(NODE_HEIGHT) * 2.0, y)
        };
        frame.scroll_to_with_x_and_y(x * zoom - half.0, y * zoom - half.1);
    });
}

fn drawing(
    page: &Page,
    revision: usize,
    graph: &DependencyGraph,
    layout: &Layout,
    centre: Option<usize>,
    zoom: f64,
) -> Html {
    let mut gets_unknown = vec![false; graph.nodes.len()];
    for edge in graph.edges.iter().filter(|edge| edge.flow == Flow::Unknown) {
        gets_unknown[edge.to] = true;
    }
    let edge = |(edge, path): (&GraphEdge, &String)| {
        html! { <path class={class(edge.flow)} d={path.clone()} marker-end={format!("url(#{})", class(edge.flow))} /> }
    };
    let node = |(index, (node, (left, top))): (usize, (&GraphNode, &(f64, f64)))| {
        let (address, range, (kind, name)) = (node.address.clone(), node.range.clone(), lines(node));
        let onclick = page.click(move |state| {
            state.view.node = Some(address.clone());
            if let Some(range) = &range {
                state.reveal(revision, range);
            }
        });
        let class = classes!(
            "vertex",
            node.is_value.then_some("plain"),
            gets_unknown[index].then_some("waits"),
            node.fails.then_some("error")
        );
        let remarks = [(gets_unknown[index], ", gets an unknown"), (node.fails, ", fails")];
        let remarks: String =
            remarks.into_iter().filter_map(|(is_so, words)| is_so.then_some(words)).collect();
        html! {
            <button {class} aria-pressed={flag(centre == Some(index))} aria-label={format!("{}{remarks}", node.address)}
                title={node.address.clone()} style={format!("left:{left}px;top:{top}px;width:{}px", width(node))} {onclick}>
                if node.fails { <span class="sign error">{ icon("alert") }</span> } else if !node.is_value { { sign(node.action) } }
                <span>{ span("vertex-kind", kind) }{ span("vertex-name", &name) }</span>
            </button>
        }
    };
    let arrow = |flow| {
        html! {
            <marker id={class(flow)} viewBox="0 0 8 8" refX="7" refY="4" markerWidth="8" markerHeight="8"
                markerUnits="userSpaceOnUse" orient="auto"><path class={class(flow)} d="M0 0 8 4 0 8z" /></marker>
        }
    };
    let (width, height) = layout.size;
    html! {
        <div class="extent" style={format!("width:{}px;height:{}px", (width * zoom).floor(), (height * zoom).floor())}>
            <div class={classes!("drawing", (graph.edges.len() > MAX_PLAIN_EDGES).then_some("crowded"))} style={format!("scale:{zoom}")}>
                <svg width={width.to_string()} height={height.to_string()} aria-hidden="true">
                    { for [Flow::Order, Flow::Known, Flow::Unknown].map(arrow) }
                    { for graph.edges.iter().zip(&layout.paths).map(edge) }
                </svg>
                { for graph.nodes.iter().zip(&layout.corners).enumerate().map(node) }
            </div>
        </div>
    }
}

fn key(flow: Flow, words: &str) -> Html {
    html! { <span class="legend"><svg width="24" height="4" aria-hidden="true"><path class={class(flow)} d="M0 2h24" /></svg>{ words }</span> }
}

fn class(flow: Flow) -> &'static str {
    match flow {
        Flow::Order => "flow-order",
        Flow::Known => "flow-known",
        Flow::Unknown => "flow-unknown",
    }
}

/// All before the last name, and that name.
fn lines(node: &GraphNode) -> (&str, String) {
    let (kind, name) = node.address.rsplit_once('.').unwrap_or(("", &node.address));
    (kind, if node.instances > 1 { format!("{name} ×{}", node.instances) } else { name.to_owned() })
}

#[expect(
    clippy::cast_possible_truncation,
    clippy::cast_sign_loss,
    clippy::cast_precision_loss,
    reason = "a few hundred pixels"
)]
fn width(node: &GraphNode) -> u32 {
    let (kind, name) = lines(node);
    let letters = |text: &str| text.chars().count().min(MAX_LETTERS) as f64;
    let text = (letters(kind) * LETTER_WIDTHS.0).max(letters(&name) * LETTER_WIDTHS.1);
    text as u32 + if node.is_value && !node.fails { 26 } else { 50 }
}
