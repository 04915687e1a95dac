//! A `~` that stops an indented heredoc from taking the indentation off the next line.

use planscope_core::graph::NodeKind;
use planscope_scenario::report::FindingKind;
use planscope_syntax::{ExprKind, Span, TemplatePart};

use crate::Viewer;
use crate::findings::diagnosis::Draft;
use crate::findings::{Diagnosis, MAX_FINDINGS};
use crate::locate::{expressions, node_name};
use crate::words::counted;

pub fn find(viewer: Viewer) -> Vec<Diagnosis> {
    let (sources, mut found) = (&viewer.step.config.sources, vec![]);
    for (id, node) in viewer.step.graph.nodes.iter().enumerate() {
        let extent = match &node.kind {
            NodeKind::Resource(resource) => resource.declaration.body.span,
            NodeKind::Expand(call) => call.body.span,
            NodeKind::Local(local) => local.expr.span,
            NodeKind::Output(output) => output.value.span,
            _ => continue,
        };
        let text = sources.snippet(extent);
        if found.len() >= MAX_FINDINGS || !(text.contains('~') && text.contains("<<-")) {
            continue;
        }
        for held in expressions(&node.kind) {
            held.expr.walk(&mut |expr, _| {
                if let ExprKind::Template(parts) = &*expr.kind
                    && sources.snippet(expr.span).starts_with("<<-")
                    && let Some((span, width)) = parts.iter().find_map(|part| kept_indentation(viewer, part))
                {
                    let title = format!("The line after this `~}}` keeps all of its {}", counted(width, "leading space"));
                    let mut draft = Draft::new(viewer, FindingKind::IndentKept, &node_name(viewer.step, id), title, Some(span));
                    draft.why_at(span, "`~` removes the line break first, so `<<-` no longer sees the start of a line there, and leaves its indentation.");
                    draft.advise("Write that line with only the indentation that the result should have, or build the lines with `join`.");
                    found.push(draft.done());
                }
            });
        }
    }
    found
}

/// The opening of a directive whose text starts with all of the next line's indentation, and how much that is.
fn kept_indentation(viewer: Viewer, part: &TemplatePart) -> Option<(Span, usize)> {
    let (TemplatePart::For { body, span, .. } | TemplatePart::If { then: body, span, .. }) = part else {
        return None;
    };
    let TemplatePart::Text(text) = body.first()? else { return None };
    let (opening, rest) = viewer.step.config.sources.snippet(*span).split_once('\n')?;
    let indentation = |line: &str| line.len() - line.trim_start_matches(' ').len();
    let is_kept =
        opening.trim_end().ends_with("~}") && indentation(text) > 0 && indentation(text) == indentation(rest);
    let end = span.start + u32::try_from(opening.trim_end().len()).ok()?;
    is_kept.then_some((Span { end, ..*span }, indentation(text)))
}
