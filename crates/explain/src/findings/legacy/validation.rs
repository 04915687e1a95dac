//! Validation before 0.12, whose errors name no place and often the wrong cause.

use planscope_core::legacy::TextForBlock;
use planscope_scenario::Behaviour;
use planscope_scenario::report::FindingKind;
use planscope_syntax::{Diagnostic, ExprKind, Span, parse_expression};

use crate::Viewer;
use crate::findings::diagnosis::Draft;
use crate::findings::{Diagnosis, MAX_FINDINGS, Remedy};
use crate::locate::Spot;
use crate::words::{counted, listed};

pub fn find(viewer: Viewer) -> Vec<Diagnosis> {
    let Some(legacy) = &viewer.step.legacy else { return vec![] };
    let errors: Vec<_> = viewer
        .step
        .diagnostics
        .iter()
        .filter(|diagnostic| diagnostic.is_error())
        .take(MAX_FINDINGS)
        .collect();
    let mut found: Vec<_> =
        legacy.unknown_blocks.iter().take(MAX_FINDINGS).map(|block| unknown_block(viewer, block)).collect();
    found.extend(errors.iter().filter_map(|error| newer_language(viewer, error)));
    if found.is_empty() && viewer.step.plan.is_none() {
        found.extend(schema_errors(viewer, &errors));
    }
    found
}

fn unknown_block(
    viewer: Viewer,
    TextForBlock { address, key, span, unknown, missing, .. }: &TextForBlock,
) -> Diagnosis {
    let name = key.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.');
    let title =
        format!("`{name}` is given a map with an unknown in it, so all its fields seem to be missing");
    let mut draft = Draft::new(viewer, FindingKind::TextForBlock, address, title, Some(*span));
    if let Some(origin) = unknown.origin() {
        draft.why_at(
            origin.root().span,
            format!(
                "During validation every attribute of a resource or data source is unknown, `{}` too.",
                origin.root()
            ),
        );
    }
    draft.why_at(*span, "One unknown anywhere in it makes the whole interpolation unknown, even in a result that a condition does not choose.");
    let quoted: Vec<_> = missing.iter().map(|field| format!("`{field}`")).collect();
    draft.why(format!(
        "The validator then sees only the source text where it expects a block, and finds no {} in it.",
        listed(&quoted)
    ));
    draft.advise(format!("Write the block out, as `{name} {{ … }}`, with the interpolations inside it."));
    draft.advise("From Terraform 0.12 on, a `dynamic` block makes blocks from a value.");
    draft.suggest(Remedy::AsBlocks(Span { start: span.end, ..*span }));
    draft.done()
}

/// What is valid from 0.12 on.
fn newer_language(viewer: Viewer, error: &Diagnostic) -> Option<Diagnosis> {
    let (span, release) = (error.span?, viewer.step.terraform.title());
    let sources = &viewer.step.config.sources;
    let address = Spot::find(viewer.step, span)
        .map_or_else(|| sources.name(span.file).to_owned(), |spot| spot.address());
    let draft = |title: String| Draft::new(viewer, FindingKind::NewerLanguage, &address, title, Some(span));
    let mut draft = if error.summary.contains("Unknown token") && error.summary.contains("IDENT") {
        let mut draft = draft(format!("{release} takes references and calls only inside `\"${{ }}\"`"));
        draft.why_at(span, "Before 0.12 a value is a string, number, bool, list or map. All computing happens inside strings, so a bare name does not parse.");
        let line = sources.text(span.file)[span.start as usize..].lines().next()?;
        let expression = line.split(" #").next()?.trim_end();
        let whole = Span { end: span.start + u32::try_from(expression.len()).ok()?, ..span };
        draft.advise("Put the expression inside `\"${ }\"`.");
        draft.suggest(Remedy::replace(
            "Write it as an interpolation",
            whole,
            format!("\"${{{expression}}}\""),
        ));
        draft
    } else if error.summary.contains("conditional operator cannot be used with") {
        let mut draft = draft(format!("In {release}, a conditional cannot choose between lists or maps"));
        draft.why_at(span, "Before 0.12 the two results of `?:` must be strings, numbers or bools.");
        draft.advise("Choose between strings, and split the result: `split(\",\", CONDITION ? join(\",\", A) : join(\",\", B))`.");
        if let Some((span, text)) = split_conditional(viewer, span) {
            draft.suggest(Remedy::replace("Choose between joined strings", span, text));
        }
        draft
    } else {
        return None;
    };
    draft.upgrade(Behaviour::Hcl2);
    Some(draft.done())
}

/// Interpolations are not kept as trees, but the later syntax reads a conditional alike.
fn split_conditional(viewer: Viewer, span: Span) -> Option<(Span, String)> {
    let text = |span| viewer.step.config.sources.snippet(span);
    let written = Spot::find(viewer.step, span)?.held.expr.span;
    let mut found = None;
    parse_expression(text(written), written).ok()?.walk(&mut |expr, _| {
        if let (None, ExprKind::Conditional { condition, then, otherwise }) = (&found, &*expr.kind) {
            let [condition, then, otherwise] = [condition, then, otherwise].map(|part| text(part.span));
            let joined = format!("{condition} ? join(\",\", {then}) : join(\",\", {otherwise})");
            found = Some((expr.span, format!("compact(split(\",\", {joined}))")));
        }
    });
    found
}

/// Each error of a provider's validation, with the place that these versions do not print.
fn schema_errors(viewer: Viewer, errors: &[&Diagnostic]) -> Option<Diagnosis> {
    let first =
        errors.first().filter(|_| errors.len() > 1 && errors.iter().all(|error| error.address.is_some()))?;
    let title = format!(
        "Validation fails with {}, each where a block breaks the provider's rules",
        counted(errors.len(), "error")
    );
    let mut draft = Draft::new(viewer, FindingKind::SchemaErrors, first.address.as_ref()?, title, first.span);
    for error in errors {
        draft
            .why_at(error.span, format!("`{}` {}", error.summary.replace('`', "'"), error.detail).trim_end());
    }
    draft.advise("They do not depend on one another, so put each right by itself.");
    Some(draft.done())
}
