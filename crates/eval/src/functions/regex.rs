//! Regular expressions.

use std::cell::RefCell;
use std::rc::Rc;

use planscope_value::{Type, Value};
use regex_lite::{Captures, Regex};
use rustc_hash::FxHashMap;

use super::re2::{self, Translation};
use super::strings::{replace_all, text};
use super::{Any, Blame, Call, Failure, Function, List, Outcome, Parameter, Text, blame, function};
use crate::limits::{allow_elements, allow_text};

const PARAMETERS: &[Parameter] = &[Text.named("pattern"), Text.named("string")];
const MAX_CACHED_PATTERNS: usize = 512;

pub(super) const FUNCTIONS: &[Function] = &[
    function(
        "regex",
        PARAMETERS,
        Any,
        "The first match of a pattern, or its groups. No match is an error.",
        |call| {
            let pattern = compile(call, call.text(0), call.text(1))?;
            let found =
                pattern.regex.captures(call.text(1)).ok_or("the pattern matches no part of the string")?;
            Ok(pattern.result(&found))
        },
    )
    .typed(match_type),
    function(
        "regexall",
        PARAMETERS,
        List(&Any),
        "Every match of a pattern, or the groups of each.",
        |call| {
            let (pattern, mut results) = (compile(call, call.text(0), call.text(1))?, vec![]);
            for found in pattern.regex.captures_iter(call.text(1)) {
                allow_elements(results.len() * found.len())?;
                results.push(pattern.result(&found));
            }
            Ok(Value::sequence(call.ty.clone(), results))
        },
    )
    .typed(|call| match_type(call).map(Type::list)),
    function(
        "replace",
        &[Text.named("str"), Text.named("substr"), Text.named("replace")],
        Text,
        "Replaces every occurrence of a string, or of a /pattern/, whose groups are $1 or ${name}.",
        replace,
    ),
];

/// By pattern, and by the characters beyond ASCII that it was compiled for.
#[derive(Default)]
pub(super) struct Cache(RefCell<FxHashMap<(String, String), Rc<Pattern>>>);

struct Pattern {
    regex: Regex,
    translation: Translation,
}

impl Pattern {
    fn shaped<T>(
        &self,
        group: impl Fn(usize) -> T,
        tuple: fn(Vec<T>) -> T,
        object: fn(Vec<(&str, T)>) -> T,
    ) -> T {
        let names = &self.translation.group_names;
        match names.first() {
            None => group(0),
            Some(name) if name.is_empty() => tuple((1..=names.len()).map(group).collect()),
            Some(_) => {
                object(names.iter().zip(1..).map(|(name, index)| (name.as_str(), group(index))).collect())
            }
        }
    }

    fn result(&self, found: &Captures) -> Value {
        let group = |index| found.get(index).map_or(Value::null(Type::String), |part| part.as_str().into());
        self.shaped(group, Value::tuple, |groups| Value::object(groups))
    }

    /// Adds the replacement, with `$1`, `$name` and `${name}` filled in.
    fn expand(&self, result: &mut String, mut replacement: &str, found: &Captures) -> Result<(), Failure> {
        while let Some((literal, after)) = replacement.split_once('$') {
            result.push_str(literal);
            let inside = after.strip_prefix('{').unwrap_or(after);
            let tail =
                inside.trim_start_matches(|character: char| character.is_alphanumeric() || character == '_');
            let name = &inside[..inside.len() - tail.len()];
            let tail = if after.starts_with('{') { tail.strip_prefix('}') } else { Some(tail) };
            let Some(tail) = tail.filter(|_| !name.is_empty()) else {
                result.push('$');
                replacement = after.strip_prefix('$').unwrap_or(after);
                continue;
            };
            let numbered = name.parse().ok().filter(|_| name == "0" || !name.starts_with('0'));
            let named = (1..)
                .zip(&self.translation.group_names)
                .filter(|(_, group)| numbered.is_none() && *group == name);
            let part =
                numbered.into_iter().chain(named.map(|(index, _)| index)).find_map(|index| found.get(index));
            result.push_str(part.map_or("", |part| part.as_str()));
            allow_text(result.len())?;
            replacement = tail;
        }
        result.push_str(replacement);
        Ok(allow_text(result.len())?)
    }
}

fn compile(call: &Call, source: &str, subject: &str) -> Result<Rc<Pattern>, Failure> {
    let environment = call.evaluator.environment;
    let mut cache = environment.caches.patterns.0.borrow_mut();
    let key = (source.to_owned(), re2::alphabet(source, subject));
    let pattern = if let Some(pattern) = cache.get(&key) {
        pattern.clone()
    } else {
        let invalid = |why: String| format!("{} is not a valid pattern: {why}", call.quote(source));
        let translation = re2::translate(source, &key.1).map_err(|why| invalid(why.into()))?;
        environment.spend(translation.size * 4)?;
        let regex = Regex::new(&translation.pattern).map_err(|error| invalid(error.to_string()))?;
        if cache.len() == MAX_CACHED_PATTERNS {
            cache.clear();
        }
        cache.entry(key).or_insert(Rc::new(Pattern { regex, translation })).clone()
    };
    if pattern.translation.is_approximate {
        call.approximate("With (?i), Planscope ignores the case of ASCII letters only.");
    }
    environment.spend(pattern.translation.size.saturating_mul(subject.len()) / 8)?;
    Ok(pattern)
}

fn match_type(call: &mut Call) -> Result<Type, Failure> {
    if !call.value(0).is_known() {
        return Ok(Type::Dynamic);
    }
    let pattern = compile(call, call.text(0), "").blaming(0)?;
    if pattern.translation.group_names.windows(2).any(|pair| pair[0].is_empty() != pair[1].is_empty()) {
        return blame(
            0,
            "its groups must be all named or all unnamed; write (?:…) for one that does not capture",
        );
    }
    Ok(pattern.shaped(|_| Type::String, Type::tuple, |groups| Type::object(groups)))
}

fn replace(call: &mut Call) -> Outcome {
    let (whole, old, new) = (call.text(0), call.text(1), call.text(2));
    let Some(source) = old.strip_prefix('/').and_then(|rest| rest.strip_suffix('/')) else {
        return replace_all(whole, old, new);
    };
    let pattern = compile(call, source, whole)?;
    let (mut result, mut copied) = (String::new(), 0);
    for found in pattern.regex.captures_iter(whole) {
        let place = found.get(0).map_or(copied..copied, |all| all.range());
        result.push_str(&whole[copied..place.start]);
        pattern.expand(&mut result, new, &found)?;
        copied = place.end;
    }
    text(result + &whole[copied..])
}
