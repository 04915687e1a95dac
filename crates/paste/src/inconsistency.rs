//! The errors of Terraform's consistency checks on a provider.

mod causes;
mod evidence;
mod failure;
mod problem;
mod wording;

use planscope_scenario::report::Symptom;
use planscope_value::{Path, Step, Value};

pub use failure::{failures, telling};
use problem::Problem;

use crate::cursor::{Cursor, is_name};
use crate::diagnostics::Message;

/// Which two things Terraform compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Check {
    /// The plan, and the plan made again during apply.
    FinalPlan,
    /// That second plan, and what the provider returned.
    Result,
    /// The configuration, and the plan.
    Plan,
    /// The result of an apply, and the rule that it be known.
    Known,
}

impl Check {
    pub const fn headline(self) -> &'static str {
        match self {
            Self::FinalPlan => "Provider produced inconsistent final plan",
            Self::Result => "Provider produced inconsistent result after apply",
            Self::Plan => "Provider produced invalid plan",
            Self::Known => "Provider returned invalid result object after apply",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Inconsistency {
    /// None if the start of the error was cut off.
    pub check: Option<Check>,
    pub address: String,
    /// The provider's type, such as `aws`.
    pub provider: String,
    pub path: Path,
    pub problem: Problem,
    /// Terraform only logged it, as it does for providers of the old SDK.
    pub is_tolerated: bool,
}

impl Inconsistency {
    /// The set element that it quotes.
    pub fn element(&self) -> Option<&Value> {
        if let Problem::Unmatched { element, .. } = &self.problem { Some(&element.value) } else { None }
    }

    pub fn symptom(&self) -> Symptom {
        let kind = self.element().map(|_| "does not correlate");
        let name = self.path.iter().find_map(Step::name);
        let resource = Some(crate::address::resource(&self.address)).filter(|resource| !resource.is_empty());
        let fragments = [self.check.map(Check::headline), resource.as_deref(), name, kind];
        Symptom::Error { fragments: fragments.into_iter().flatten().map(str::to_owned).collect() }
    }
}

/// Each error holds one of these, after its resource and provider.
const VERBS: [(&str, Check); 7] = [
    ("produced an invalid new value for", Check::FinalPlan),
    ("changed the planned action", Check::FinalPlan),
    ("produced an unexpected new value", Check::Result),
    ("planned an invalid value for", Check::Plan),
    ("has indicated \"requires replacement\" on", Check::Plan),
    ("planned a non-null destroy value for", Check::Plan),
    ("still indicated an unknown value for", Check::Known),
];
const CLOSING: &str = "This is a bug in the provider";

pub fn read(message: &Message) -> Vec<Inconsistency> {
    if let Some(tolerated) = tolerated(&message.detail) {
        return tolerated;
    }
    let (mut found, mut cursor) = (vec![], Cursor::new(&message.detail));
    let checks = [Check::FinalPlan, Check::Result, Check::Plan, Check::Known];
    let mut headed =
        checks.into_iter().find(|check| Cursor::new(&message.detail).until(check.headline()).is_some());
    // Without its headline and its box, one error runs into the next.
    while !cursor.rest.is_empty() {
        let text = cursor.until(CLOSING).unwrap_or_else(|| std::mem::take(&mut cursor.rest));
        found.extend(one(text, headed.take()));
    }
    found
}

/// A warning in the debug log, with a list of problems.
fn tolerated(text: &str) -> Option<Vec<Inconsistency>> {
    let (opening, problems) = text.split_once(crate::diagnostics::TOLERATING)?;
    let verbs = [
        ("produced an invalid plan for", Check::Plan),
        ("produced an unexpected new value for", Check::Result),
    ];
    let (address, check) =
        verbs.into_iter().find_map(|(verb, check)| Some((opening.split_once(verb)?.1, check)))?;
    let (address, provider) = (leading_address(&mut Cursor::new(address)), provider(opening));
    let problem = |item: &str| {
        let item = format!(".{item}");
        let mut cursor = Cursor::new(&item);
        let path = path(&mut cursor);
        cursor.eat(":");
        let (address, provider) = (address.clone(), provider.clone());
        Inconsistency {
            check: Some(check),
            address,
            provider,
            path,
            problem: Problem::read(cursor),
            is_tolerated: true,
        }
    };
    Some(problems.split(" - .").skip(1).map(problem).collect())
}

fn one(text: &str, headed: Option<Check>) -> Option<Inconsistency> {
    let verb = VERBS.iter().find_map(|(verb, check)| {
        let mut cursor = Cursor::new(text);
        Some((cursor.until(verb)?, *verb, *check, cursor))
    });
    let Some((opening, verb, check, mut cursor)) = verb else {
        let (path, problem) = problem::without_start(text)
            .or_else(|| Some((Path::default(), headed.map(|_| Problem::CutOff)?)))?;
        return Some(Inconsistency {
            check: headed,
            address: address(text),
            provider: provider(text),
            path,
            problem,
            is_tolerated: false,
        });
    };
    let (mut address, mut path) = (address(opening), Path::default());
    if matches!(check, Check::Plan | Check::Known) {
        address = leading_address(&mut cursor);
    }
    cursor.eat(":");
    cursor.eat("for");
    if cursor.sees(".") || cursor.sees("[") {
        path = self::path(&mut cursor);
    }
    cursor.eat(":");
    let problem = match verb {
        _ if check == Check::Known => Problem::StillUnknown,
        "has indicated \"requires replacement\" on" => Problem::ReplacesMissing(problem::go_path(cursor)),
        "planned a non-null destroy value for" => Problem::Appeared(None),
        _ => Problem::read(cursor),
    };
    Some(Inconsistency {
        check: Some(check),
        address,
        provider: provider(opening),
        path,
        problem,
        is_tolerated: false,
    })
}

fn address(opening: &str) -> String {
    let after = ["When expanding the plan for", "When applying changes to", "When applying the changes to"]
        .iter()
        .find_map(|words| {
            let mut cursor = Cursor::new(opening);
            cursor.until(words).map(|_| cursor)
        });
    let between = after.map(|mut cursor| {
        let text = cursor.until("to include new values").or_else(|| cursor.until(", provider"));
        text.unwrap_or_else(|| cursor.rest.split_whitespace().next().unwrap_or_default())
    });
    // Newer versions name the resource above the detail too.
    let named = || {
        let mut cursor = Cursor::new(opening);
        cursor.until("with").map(|_| leading_address(&mut cursor)).filter(|_| cursor.sees(","))
    };
    between.map(str::to_owned).or_else(named).unwrap_or_default()
}

/// Reads `module.a["x"].type.name[0]`, and stops before the path inside the resource.
fn leading_address(cursor: &mut Cursor) -> String {
    cursor.skip_spaces();
    let start = cursor.rest;
    let mut names_left = 2;
    while names_left > 0 {
        // People mask names, as in `<name>` or `***`.
        match cursor.take_while(|c| is_name(c) || "<>*".contains(c)) {
            "module" if names_left == 2 => names_left = 3,
            "data" | "ephemeral" if names_left == 2 => {}
            _ => names_left -= 1,
        }
        if cursor.rest.starts_with('[') {
            cursor.eat("[");
            cursor.string();
            cursor.take_while(|c| c.is_ascii_digit());
            cursor.eat("]");
        }
        if names_left > 0 && !cursor.eat(".") {
            break;
        }
    }
    start[..start.len() - cursor.rest.len()].to_owned()
}

fn path(cursor: &mut Cursor) -> Path {
    let mut steps = vec![];
    while steps.len() < crate::MAX_DEPTH {
        let mut ahead = *cursor;
        let step = if ahead.eat(".") {
            Some(ahead.take_while(is_name))
                .filter(|name| !name.is_empty())
                .map(|name| Step::Attribute(name.into()))
        } else if ahead.eat("[") {
            let step = ahead.string().map(Step::Key).or_else(|| ahead.count().map(Step::Index));
            ahead.until("]").map(|_| step.unwrap_or(Step::Element(Value::dynamic())))
        } else {
            None
        };
        let Some(step) = step else { break };
        steps.push(step);
        *cursor = ahead;
    }
    Path(steps)
}

/// From `"registry.terraform.io/hashicorp/aws"`, `"provider[\"…/aws\"].alias"` or `"aws"`.
fn provider(opening: &str) -> String {
    let start = opening.rfind("rovider \"").map_or("", |at| &opening[at + "rovider".len()..]);
    let source = Cursor::new(start).string().unwrap_or_default();
    let name = source.rsplit('/').next().unwrap_or_default().trim_start_matches("provider.");
    Cursor::new(name).take_while(is_name).to_owned()
}
