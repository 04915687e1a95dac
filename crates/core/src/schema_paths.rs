//! What a schema says about the places inside a resource's value.

use planscope_eval::evaluate_constant;
use planscope_provider::schema::{Attribute, Block, Member, Nesting};
use planscope_syntax::{self as syntax, Accessor, Diagnostic, Expr, ExprKind, StepKind, did_you_mean};
use planscope_value::{Path, Step, Value};

use crate::proposal::{map_objects, nested_schema};

/// The outermost places whose attribute passes the test.
pub fn paths_where(schema: &Block, value: &Value, test: fn(&Attribute) -> bool) -> Vec<Path> {
    fn collect(
        schema: &Block,
        value: &Value,
        test: fn(&Attribute) -> bool,
        path: &mut Path,
        found: &mut Vec<Path>,
    ) {
        for member in schema.members() {
            let is_match = matches!(member, Member::Attribute(attribute) if test(attribute));
            let nested = nested_schema(member).filter(|_| !is_match);
            let Some(child) = (is_match || nested.is_some()).then(|| value.get(member.name())).flatten()
            else {
                continue;
            };
            path.push(Step::Attribute(member.name().clone()));
            match nested {
                None => found.push(path.clone()),
                Some((Nesting::Single | Nesting::Group, block)) => collect(block, child, test, path, found),
                Some((_, block)) => child.children().for_each(|(step, element)| {
                    path.push(step);
                    collect(block, element, test, path, found);
                    path.pop();
                }),
            }
            path.pop();
        }
    }
    let mut found = vec![];
    collect(schema, value, test, &mut Path::default(), &mut found);
    found
}

/// Marks the attributes that the provider declares sensitive.
pub fn with_schema_marks(schema: &Block, value: Value) -> Value {
    let paths = paths_where(schema, &value, |attribute| attribute.sensitive);
    crate::state::with_sensitive(value, &paths)
}

/// Write-only arguments reach the provider, but never a plan or a state.
pub fn without_write_only(schema: &Block, value: Value) -> Value {
    let paths = paths_where(schema, &value, |attribute| attribute.write_only);
    paths.iter().fold(value, |value, path| value.updated_at(path, &mut |secret| Value::null(secret.ty())))
}

/// The value with an empty list or set of blocks in the place of each null one.
pub fn with_empty_blocks(schema: &Block, value: &Value) -> Value {
    if !has_null_blocks(schema, value) {
        return value.clone();
    }
    value.map_children(&mut |step, child| match step.name().and_then(|name| schema.block(name)) {
        Some(nested) if child.is_null() => nested.empty_value(),
        Some(nested) => {
            map_objects(nested.nesting, child, &mut |element| with_empty_blocks(&nested.block, element))
        }
        None => child.clone(),
    })
}

fn has_null_blocks(schema: &Block, value: &Value) -> bool {
    schema.blocks.iter().any(|nested| match (value.get(&nested.name), nested.nesting) {
        (None, _) => false,
        (Some(child), Nesting::Single | Nesting::Group) => has_null_blocks(&nested.block, child),
        (Some(child), _) => {
            child.is_null() || child.values().any(|element| has_null_blocks(&nested.block, element))
        }
    })
}

/// Checks the steps of a reference into a resource against its schema.
pub fn check_traversal(schema: &Block, steps: &[syntax::Step]) -> Result<(), Diagnostic> {
    let Some((step, rest)) = steps.split_first() else { return Ok(()) };
    let refuse = |summary: &str, detail: String, step: &syntax::Step| {
        Err(Diagnostic::error(summary, detail).at(step.span))
    };
    let StepKind::Attribute(name) = &step.kind else {
        return refuse("Invalid index operation", "Name an attribute here, after a dot.".into(), step);
    };
    match (schema.member(name), rest.split_first()) {
        (None, _) => {
            let hint = did_you_mean(name, schema.members().map(|member| member.name().as_str()));
            refuse(
                "Unsupported attribute",
                format!("There is no attribute or block named {name:?} here.{hint}"),
                step,
            )
        }
        (Some(_), None) => Ok(()),
        (Some(Member::Attribute(attribute)), _) => {
            let base = Expr::literal(Value::unknown(attribute.ty.clone()), step.span);
            let accessors = rest.iter().cloned().map(Accessor::Step).collect();
            let mut errors = vec![];
            evaluate_constant(&Expr::new(ExprKind::Access { base, accessors }, step.span), &mut errors);
            errors.into_iter().next().map_or(Ok(()), Err)
        }
        (Some(Member::Block(nested)), Some((next, after))) => match (nested.nesting, &next.kind) {
            (Nesting::Single | Nesting::Group, _) => check_traversal(&nested.block, rest),
            (Nesting::Set, _) => {
                let detail = format!(
                    "`{name}` is a set of blocks, which have no index. Use a `for` expression, or `one(...)` if \
                     there is only one."
                );
                refuse("Cannot index a set value", detail, next)
            }
            (Nesting::List, StepKind::Attribute(inner)) => {
                let detail = format!("`{name}` is a list of blocks. Pick one, as in `{name}[0].{inner}`.");
                refuse("Invalid operation", detail, next)
            }
            (Nesting::List | Nesting::Map, _) => check_traversal(&nested.block, after),
        },
    }
}
