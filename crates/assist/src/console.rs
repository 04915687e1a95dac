//! Any expression, in the scope that a step left.

use planscope_core::config::ROOT;
use planscope_core::{AddressPattern, Run, Site, Step};
use planscope_explain::{Viewer, chains, concealed};
use planscope_render::format_value;
use planscope_scenario::Files;
use planscope_scenario::report::Evaluated;
use planscope_syntax::{Diagnostic, Expr, ExprKind, FileId, Span, Traversal, parse_expression};
use planscope_value::{Marks, Value};

const MAX_TEXT_BYTES: usize = 100_000;
const NO_FILE: Span = Span { file: FileId(u32::MAX), start: 0, end: 0 };

/// `scope` is the address of a module instance or of a resource instance, or empty for the root module.
pub fn evaluate(run: &Run, step: &Step, files: &dyn Files, scope: &str, text: &str) -> Evaluated {
    let viewer = Viewer { run, step };
    let answer = || {
        let site = site_at(step, scope).ok_or_else(|| {
            let what = if scope.is_empty() { "the configuration" } else { scope };
            vec![Diagnostic::error(
                "Nothing to evaluate in",
                format!("This step did not get as far as evaluating {what}."),
            )]
        })?;
        if let Some(values) = step.legacy.as_ref().and_then(|legacy| legacy.values.as_ref()) {
            let detail = format!("{} cannot evaluate this here.", step.terraform.title());
            let (_, value) = values
                .evaluate(site.module_id(), text)
                .ok_or(vec![Diagnostic::error("Invalid interpolation", detail)])?;
            return Ok(shown(viewer, &value));
        }
        let expr = parse_expression(text.trim(), NO_FILE)?;
        let sources = sources(&site, &expr);
        let reads_secret = concealed(run, &sources, &Value::NULL).deep_marks().contains(Marks::SENSITIVE);
        let value = site.evaluate(&expr, files).map_err(|mut errors| {
            if reads_secret && expr.as_traversal().is_none() {
                "The details might show a sensitive value.".clone_into(&mut errors[0].detail);
            }
            errors
        })?;
        let is_copy = |traversal: &Traversal| {
            let value = site.value(&as_expr(traversal.clone()));
            value
                .is_some_and(|value| concealed(run, &value, &sources).is_sensitive() && !value.is_sensitive())
        };
        // Once a secret is unmarked or worked on, no comparison of texts finds it.
        let is_reworked = || expr.as_traversal().is_none() && expr.traversals().into_iter().any(is_copy);
        let value = if reads_secret && (unmarks(&expr) || is_reworked()) {
            value.marked(Marks::SENSITIVE)
        } else {
            hidden(run, &value, &sources)
        };
        Ok(Evaluated {
            chain: chains::of_expression(viewer, &site, "The expression", &expr, &value),
            ..shown(viewer, &value)
        })
    };
    answer().unwrap_or_else(|errors: Vec<Diagnostic>| {
        let (summary, detail) =
            errors.into_iter().next().map(|error| (error.summary, error.detail)).unwrap_or_default();
        Evaluated { text: detail, error: Some(summary), ..Evaluated::default() }
    })
}

fn site_at<'a>(step: &'a Step, scope: &str) -> Option<Site<'a>> {
    if scope.is_empty() {
        return step.sites(ROOT).pop();
    }
    let address = AddressPattern::parse(scope).ok()?;
    let site = step.site(&address.module)?;
    let Some((name, key)) = &address.resource else { return Some(site) };
    Some(site.instance(&site.module().resources.get(name)?.repetition, key))
}

fn as_expr(traversal: Traversal) -> Expr {
    Expr::new(ExprKind::Variable(traversal), NO_FILE)
}

/// The whole variables, locals and resources that an expression reads from.
fn sources(site: &Site, expr: &Expr) -> Value {
    let whole = |traversal: &Traversal| {
        let length = planscope_core::Reference::parse(traversal).ok()?.length;
        site.value(&as_expr(Traversal { steps: traversal.steps[..length].to_vec(), ..traversal.clone() }))
    };
    Value::tuple(expr.traversals().into_iter().filter_map(whole))
}

fn unmarks(expr: &Expr) -> bool {
    let mut found = false;
    expr.walk(&mut |inner, _| {
        found |= matches!(&*inner.kind, ExprKind::Call(call) if call.name.ends_with("nonsensitive"));
    });
    found
}

/// With each text that repeats a secret marked, so that the rest of an object still shows.
fn hidden(run: &Run, value: &Value, sources: &Value) -> Value {
    let whole = concealed(run, value, sources);
    let has_secret_key = value.entries().iter().any(|(key, _)| run.secrets.contains(key));
    if whole.is_sensitive() && !value.is_sensitive() && value.as_entries().is_some() && !has_secret_key {
        return value.map_children(&mut |_, child| hidden(run, child, sources));
    }
    whole
}

fn shown(viewer: Viewer, value: &Value) -> Evaluated {
    let mut text = format_value(value);
    if text.len() > MAX_TEXT_BYTES {
        text.truncate(text.floor_char_boundary(MAX_TEXT_BYTES));
        text.push('…');
    }
    Evaluated {
        text,
        type_name: value.ty().friendly_name(),
        invented: viewer.is_invented(value),
        ..Evaluated::default()
    }
}
