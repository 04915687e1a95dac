//! Templates that are read from a file or a string.

use std::cell::RefCell;

use planscope_scenario::Span;
use planscope_syntax::{Diagnostic, Expr, ExprKind, did_you_mean, is_identifier, parse_template};
use planscope_value::{Type, convert};
use rustc_hash::FxHashMap;

use super::conversion::attempt;
use super::files::read_text;
use super::{Any, Blame, Call, Failure, Function, Outcome, Text, Trait, blame, fail, function};
use crate::Evaluator;
use crate::evaluator::Setting;

pub(super) const FUNCTIONS: &[Function] = &[
    function(
        "templatefile",
        &[Text.named("path").or_unknown().with_marks(), Any.named("vars").or_unknown().with_marks()],
        Any,
        "Renders the template in a file, with a map of variables.",
        |call| {
            let variables = call.value(1);
            let result = if variables.is_known() && call.value(0).is_known() {
                render(call, &read_text(call)?, Setting::TemplateFile)?
            } else {
                call.unknown()
            };
            Ok(result.marked(call.marks() | variables.deep_marks()))
        },
    )
    .with(Trait::RENDERS_TEMPLATE.union(Trait::MAY_BE_NULL)),
    function(
        "templatestring",
        &[Text.named("template").unevaluated(), Any.named("vars")],
        Text,
        "Renders a template that a reference leads to, with a map of variables.",
        render_string,
    )
    .with(Trait::RENDERS_TEMPLATE),
];

/// Parsed templates, by their text.
#[derive(Default)]
pub(super) struct Cache(RefCell<FxHashMap<String, Expr>>);

fn render_string(call: &mut Call) -> Outcome {
    let mut start = &call.exprs[0];
    while let ExprKind::Access { base, .. } = &*start.kind {
        start = base;
    }
    if !matches!(*start.kind, ExprKind::Variable(_) | ExprKind::JsonString(_)) {
        return blame(
            0,
            "it must be a plain reference, such as local.template; a quoted string is rendered already",
        );
    }
    let template = attempt(call, &call.exprs[0])
        .map_err(|error| error.detail.trim_end_matches('.').to_owned())
        .blaming(0)?;
    if !template.is_known() {
        return Ok(call.unknown().with_origin(template.origin()));
    }
    call.is_secret |= !template.marks().is_empty();
    let rendered =
        render(call, template.as_str().ok_or("a string is required").blaming(0)?, Setting::TemplateString)?;
    Ok(convert(&rendered, &Type::String)?.marked(template.marks()))
}

fn render(call: &mut Call, source: &str, setting: Setting) -> Outcome {
    let template = parse(call, source);
    let template = if setting == Setting::TemplateString { template.blaming(0) } else { template }?;
    let variables = call.value(1).unmarked_deep();
    let variables = variables.as_entries().ok_or("a map or object is required").blaming(1)?;
    if let Some((name, _)) = variables.iter().find(|(name, _)| !is_identifier(name)) {
        return blame(1, format!("{} can't be the name of a variable", call.quote(name)));
    }
    if let Some(missing) = template.traversals().into_iter().find(|used| variables.get(&used.root).is_none())
    {
        let hint = did_you_mean(
            &missing.root,
            variables.iter().filter(|_| !call.is_secret).map(|(name, _)| name.as_str()),
        );
        let (name, line) = (call.quote(&missing.root), line_of(source, missing.span));
        return blame(
            1,
            format!(
                "it lacks {name}, which line {line} of the template uses{}",
                hint.replace(" Did", "; did")
            ),
        );
    }

    let mut inner = Evaluator::in_setting(call.evaluator.environment, call.evaluator.scope, setting);
    (inner.bindings, inner.enclosing_call) = (variables.to_vec(), Some(call.span));
    let result = inner.value(&template);
    call.evaluator.fatal_errors.extend(inner.fatal_errors.drain(..).map(|error| error.at(call.span)));
    match inner.errors.first() {
        Some(error) => Err(inside(call, source, error)),
        None if result.is_null() => fail("the template's result is null"),
        None => Ok(result),
    }
}

fn parse(call: &Call, source: &str) -> Result<Expr, Failure> {
    let environment = call.evaluator.environment;
    let mut cache = environment.caches.templates.0.borrow_mut();
    if let Some(template) = cache.get(source) {
        return Ok(template.clone());
    }
    environment.spend(source.len())?;
    let template =
        parse_template(source, Span::default()).map_err(|errors| inside(call, source, &errors[0]))?;
    Ok(cache.entry(source.to_owned()).or_insert(template).clone())
}

/// An error in a text that is not a file of the configuration, as a failure of the call that read it.
pub(super) fn inside(call: &Call, source: &str, error: &Diagnostic) -> Failure {
    let line = line_of(source, error.span.unwrap_or_default());
    let detail = if call.is_secret {
        "The rest could show a sensitive value"
    } else {
        error.detail.trim_end_matches('.')
    };
    format!("on line {line} of its text: {}. {detail}", error.summary).into()
}

fn line_of(source: &str, span: Span) -> usize {
    source[..source.floor_char_boundary(span.start as usize)].matches('\n').count() + 1
}
