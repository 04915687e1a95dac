//! The built-in functions. Those that never changed their meaning are the modern engine's.

mod collections;
mod format;

use std::sync::LazyLock;

use planscope_eval::{Environment, Evaluator, Scope};
use planscope_scenario::{Behaviour, Terraform};
use planscope_syntax::{self as syntax, Diagnostic, ExprKind, Span, Traversal};
use planscope_value::Value;
use rustc_hash::FxHashMap;

use super::term::Term;
use super::term::Type::{self, Any, Bool, Float, Int, List, Map, String as Text};
use super::{Expr, Kind};
use crate::go;
use collections as on;

const MAX_TEXT_BYTES: usize = 16 << 20;

type Outcome = Result<Term, String>;

pub struct Function {
    /// Separated by spaces.
    names: &'static str,
    pub parameters: &'static [Type],
    repeated: Option<Type>,
    pub returns: Type,
    pub body: fn(&Call) -> Outcome,
}

/// The arguments are known, and have the types of their parameters.
pub struct Call<'a> {
    pub name: &'a str,
    pub arguments: &'a [Term],
    pub environment: &'a Environment<'a>,
    pub span: Span,
}

const fn fixed(
    names: &'static str,
    parameters: &'static [Type],
    returns: Type,
    body: fn(&Call) -> Outcome,
) -> Function {
    Function { names, parameters, repeated: None, returns, body }
}

const fn open(
    names: &'static str,
    parameters: &'static [Type],
    repeated: Type,
    returns: Type,
    body: fn(&Call) -> Outcome,
) -> Function {
    Function { names, parameters, repeated: Some(repeated), returns, body }
}

const FUNCTIONS: &[Function] = &[
    fixed("timestamp uuid", &[], Text, modern),
    fixed(
        "base64decode base64encode base64gzip base64sha256 base64sha512 basename chomp cidrnetmask dirname file \
         filebase64sha256 filebase64sha512 filemd5 filesha1 filesha256 filesha512 lower md5 pathexpand sha1 sha256 \
         sha512 title trimspace upper urlencode",
        &[Text],
        Text,
        modern,
    ),
    fixed("rsadecrypt timeadd", &[Text, Text], Text, modern),
    fixed("replace", &[Text, Text, Text], Text, modern),
    fixed("cidrhost", &[Text, Int], Text, modern),
    fixed("cidrsubnet", &[Text, Int, Int], Text, modern),
    fixed("indent", &[Int, Text], Text, modern),
    open("bcrypt", &[Text], Text, Text, modern),
    fixed("split", &[Text, Text], List, modern),
    fixed("flatten", &[List], List, modern),
    fixed("keys", &[Map], List, modern),
    fixed("transpose", &[Map], Map, modern),
    open("merge", &[Map], Map, Map, modern),
    fixed("jsonencode", &[Any], Text, |call| match call[0] {
        Term::Data(_) => modern(call),
        _ => Err(format!("unknown type for JSON encoding: {}", call[0].go_type())),
    }),
    fixed("substr", &[Text, Int, Int], Text, substr),
    open("format", &[Text], Any, Text, |call| format::format(call, call[0].text(), &call.arguments[1..])),
    open("formatlist", &[Any], Any, List, format::format_list),
    fixed("abs", &[Float], Float, |call| Ok(Term::Float(call[0].float().abs()))),
    fixed("ceil", &[Float], Int, |call| Ok(Term::Int(go::to_int(call[0].float().ceil())))),
    fixed("floor", &[Float], Int, |call| Ok(Term::Int(go::to_int(call[0].float().floor())))),
    fixed("log", &[Float, Float], Float, |call| Ok(Term::Float(call[0].float().log(call[1].float())))),
    fixed("pow", &[Float, Float], Float, |call| Ok(Term::Float(call[0].float().powf(call[1].float())))),
    fixed("signum", &[Int], Int, |call| Ok(Term::Int(call[0].int().signum()))),
    open("max", &[Float], Float, Float, |call| Ok(extreme(call, f64::max))),
    open("min", &[Float], Float, Float, |call| Ok(extreme(call, f64::min))),
    fixed("chunklist", &[List, Int], List, on::chunklist),
    open("coalesce", &[Text], Text, Text, on::coalesce),
    open("coalescelist", &[List], List, List, on::coalesce),
    fixed("compact", &[List], List, on::compact),
    open("concat", &[List], List, List, on::concat),
    fixed("contains", &[List, Text], Bool, |call| Ok(Term::Bool(call[0].items().contains(call[1].data())))),
    open("distinct", &[List], List, List, on::distinct),
    fixed("element", &[List, Text], Text, on::element),
    fixed("index", &[List, Text], Int, on::index),
    open("join", &[Text], List, Text, on::join),
    fixed("length", &[Any], Int, on::length),
    open("list", &[], Any, List, on::list),
    open("lookup", &[Map, Text], Text, Text, on::lookup),
    open("map", &[], Any, Map, on::map),
    fixed("matchkeys", &[List, List, List], List, on::matchkeys),
    fixed("slice", &[List, Int, Int], List, on::slice),
    fixed("sort", &[List], List, on::sort),
    fixed("values", &[Map], List, on::values),
    fixed("zipmap", &[List, List], Map, on::zipmap),
];

/// While lists were strings, it also joined plain ones.
const FIRST_CONCAT: Function = open("concat", &[Any], Any, Any, |call| {
    if call.arguments.iter().all(|term| term.ty() == Text) {
        return joined(call.arguments.iter().map(Term::text), "");
    }
    let items = call.arguments.iter().map(Term::data);
    Ok(items.flat_map(|value| value.as_items().unwrap_or(std::slice::from_ref(value))).cloned().collect())
});

pub fn find(name: &str, terraform: Terraform) -> Option<&'static Function> {
    static BY_NAME: LazyLock<FxHashMap<&str, &Function>> = LazyLock::new(|| {
        FUNCTIONS
            .iter()
            .flat_map(|function| function.names.split(' ').map(move |name| (name, function)))
            .collect()
    });
    match name {
        "concat" if !terraform.has(Behaviour::TypedState) => Some(&FIRST_CONCAT),
        "list" | "map" if !terraform.has(Behaviour::ListsAndMaps) => None,
        _ => BY_NAME.get(name).copied().filter(|_| terraform.lacks_function(name).is_none()),
    }
}

/// Strings could hold any bytes, so `md5(file(path))` worked on an archive. Today that is `filemd5(path)`.
pub fn reading_bytes(expr: &Expr) -> Option<(&'static str, &[Expr])> {
    let Kind::Call(outer, arguments) = &expr.kind else { return None };
    let [Expr { kind: Kind::Call(inner, path), .. }] = arguments.as_slice() else { return None };
    let digests = ["filebase64sha256", "filebase64sha512", "filemd5", "filesha1", "filesha256", "filesha512"];
    let name = digests
        .into_iter()
        .find(|name| name[4..] == **outer)
        .or((outer == "base64encode").then_some("filebase64"));
    Some((name.filter(|_| inner == "file")?, path))
}

pub fn joined<'a>(texts: impl Iterator<Item = &'a str>, separator: &str) -> Outcome {
    let texts: Vec<_> = texts.collect();
    if texts.iter().map(|text| text.len() + separator.len()).sum::<usize>() > MAX_TEXT_BYTES {
        return Err(format!("Planscope allows a string {} MB", MAX_TEXT_BYTES >> 20));
    }
    Ok(texts.join(separator).into())
}

impl Function {
    pub fn takes(&self, count: usize) -> bool {
        count == self.parameters.len() || (count > self.parameters.len() && self.repeated.is_some())
    }

    pub fn parameter(&self, at: usize) -> Type {
        self.parameters.get(at).copied().or(self.repeated).unwrap_or(Any)
    }
}

impl std::ops::Index<usize> for Call<'_> {
    type Output = Term;

    fn index(&self, at: usize) -> &Term {
        &self.arguments[at]
    }
}

struct NoNames;

impl Scope for NoNames {
    fn resolve(&self, traversal: &Traversal) -> Result<(Value, usize), Diagnostic> {
        Err(Diagnostic::error("Unknown name", traversal.root.as_str()))
    }
}

fn modern(call: &Call) -> Outcome {
    let arguments =
        call.arguments.iter().map(|term| syntax::Expr::literal(term.to_value(), call.span)).collect();
    let written =
        syntax::Call { name: call.name.into(), name_span: call.span, arguments, expands_last: false };
    let mut evaluator = Evaluator::new(call.environment, &NoNames);
    let value = evaluator.eval(&syntax::Expr::new(ExprKind::Call(written), call.span));
    match evaluator.take_diagnostics().into_iter().next() {
        Some(error) => Err(error.detail.trim_end_matches('.').to_owned()),
        None => Ok(Term::Data(value)),
    }
}

fn extreme(call: &Call, pick: fn(f64, f64) -> f64) -> Term {
    Term::Float(call.arguments.iter().map(Term::float).fold(call[0].float(), pick))
}

/// It counts bytes, and refuses to run past the end.
fn substr(call: &Call) -> Outcome {
    let (bytes, size) = (call[0].text().as_bytes(), Term::count(call[0].text().len()).int());
    let start = if call[1].int() < 0 { call[1].int() + size } else { call[1].int() };
    let end = match call[2].int() {
        -1 => size,
        length @ 0.. => start.saturating_add(length),
        _ => return Err("length should be a non-negative integer".into()),
    };
    let within = |offset: i64| usize::try_from(offset).ok().filter(|offset| *offset <= bytes.len());
    let start = within(start).ok_or("offset cannot be larger than the length of the string")?;
    let end = within(end).ok_or("'offset + length' cannot be larger than the length of the string")?;
    Ok(String::from_utf8_lossy(&bytes[start..end]).into_owned().into())
}
