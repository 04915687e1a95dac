//! Regular expressions.

use std::cell::RefCell;
use std::ops::Range;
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
const COMPILATION_STEPS: usize = 100;
/// So many searches of one string are paid for with the first.
const UNMETERED_SEARCHES: usize = 2;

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
            let mut results = vec![];
            each_match(call, call.text(0), call.text(1), &mut |pattern, found| {
                results.push(pattern.result(found));
                Ok(allow_elements(results.len() * found.len())?)
            })?;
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

/// By pattern, by the characters beyond ASCII that it was compiled for, and by whether it is partial.
#[derive(Default)]
pub(super) struct Cache(RefCell<FxHashMap<(String, String, bool), Rc<Pattern>>>);

struct Pattern {
    regex: Regex,
    translation: Translation,
}

impl Pattern {
    /// The steps that a search through so many bytes can take. Each state copies the places of all groups.
    fn cost(&self, bytes: usize) -> usize {
        let Translation { size, group_names, .. } = &self.translation;
        size.saturating_mul(1 + group_names.len() / 32).saturating_mul(bytes) / 4
    }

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

/// Also pays for one search of the whole `subject`.
fn compile(call: &Call, source: &str, subject: &str) -> Result<Rc<Pattern>, Failure> {
    let pattern = cached(call, source, subject, false)?;
    if pattern.translation.is_approximate {
        call.approximate("With (?i), Planscope ignores the case of ASCII letters only.");
    }
    call.evaluator.environment.spend(pattern.cost(subject.len()))?;
    Ok(pattern)
}

fn cached(call: &Call, source: &str, subject: &str, partial: bool) -> Result<Rc<Pattern>, Failure> {
    let environment = call.evaluator.environment;
    let mut cache = environment.caches.patterns.0.borrow_mut();
    let key = (source.to_owned(), re2::alphabet(source, subject), partial);
    if let Some(pattern) = cache.get(&key) {
        return Ok(pattern.clone());
    }
    let invalid = |why: String| format!("{} is not a valid pattern: {why}", call.quote(source));
    let translation = re2::translate(source, &key.1, partial).map_err(|why| invalid(why.into()))?;
    environment.spend(COMPILATION_STEPS + translation.size * 8)?;
    let regex = Regex::new(&translation.pattern).map_err(|error| invalid(error.to_string()))?;
    if cache.len() == MAX_CACHED_PATTERNS {
        cache.clear();
    }
    Ok(cache.entry(key).or_insert(Rc::new(Pattern { regex, translation })).clone())
}

/// Visits the matches, and pays for the searches that found them.
fn each_match(
    call: &Call,
    source: &str,
    subject: &str,
    visit: &mut dyn FnMut(&Pattern, &Captures) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let pattern = compile(call, source, subject)?;
    let (mut partial, mut from) = (None, 0);
    for (index, found) in pattern.regex.captures_iter(subject).enumerate() {
        let end = found.get(0).map_or(from, |all| all.end());
        if index >= UNMETERED_SEARCHES {
            let partial = partial.get_or_insert_with(|| cached(call, source, subject, true).ok());
            meter(call, &pattern, partial.as_deref(), subject, from..end)?;
        }
        visit(&pattern, &found)?;
        from = end;
    }
    Ok(())
}

/// A search reads on past its match for as long as a better one is possible, so all searches together can
/// take quadratic time. The library does not say how far it read. The partial pattern does: it matches up
/// to the end of any stretch that is too short to settle the search.
fn meter(
    call: &Call,
    pattern: &Pattern,
    partial: Option<&Pattern>,
    subject: &str,
    searched: Range<usize>,
) -> Result<(), Failure> {
    let mut beyond = 4;
    loop {
        let stretch = &subject[..subject.ceil_char_boundary(searched.end + beyond)];
        call.evaluator.environment.spend(4 + pattern.cost((stretch.len() - searched.start) * 3))?;
        let settles = |partial: &Pattern| {
            partial.regex.find_at(stretch, searched.start).is_some_and(|found| found.end() < stretch.len())
        };
        if stretch.len() == subject.len() || partial.is_some_and(settles) {
            return Ok(());
        }
        beyond *= 4;
    }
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
    let (mut result, mut copied) = (String::new(), 0);
    each_match(call, source, whole, &mut |pattern, found| {
        let place = found.get(0).map_or(copied..copied, |all| all.range());
        result.push_str(&whole[copied..place.start]);
        copied = place.end;
        call.evaluator.environment.spend(new.len() / 8)?;
        pattern.expand(&mut result, new, found)
    })?;
    text(result + &whole[copied..])
}
