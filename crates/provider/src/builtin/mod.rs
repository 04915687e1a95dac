//! Provider logic that data cannot express: the functions that overlays call, and Terraform's own provider.

mod aws;
mod chance;
mod general;
pub(crate) mod terraform;
mod time;

use planscope_value::Value;

use crate::cloud::Dice;
use crate::overlay::{Context, Failure};

type Outcome = Result<Value, Failure>;
type Function = (&'static str, fn(&Call) -> Outcome);

const FUNCTIONS: &[&[Function]] = &[general::FUNCTIONS, chance::FUNCTIONS, time::FUNCTIONS, aws::FUNCTIONS];

struct Call<'a> {
    context: Context<'a>,
    arguments: &'a [Value],
}

pub(crate) fn exists(name: &str) -> bool {
    find(name).is_some()
}

pub(crate) fn call(name: &str, context: Context, arguments: &[Value]) -> Outcome {
    let (_, body) = find(name).ok_or(Failure::Inapplicable)?;
    body(&Call { context, arguments })
}

fn find(name: &str) -> Option<&'static Function> {
    FUNCTIONS.iter().copied().flatten().find(|(own, _)| *own == name)
}

impl Call<'_> {
    fn value(&self, index: usize) -> Result<&Value, Failure> {
        self.arguments.get(index).ok_or(Failure::Inapplicable)
    }

    fn text(&self, index: usize) -> Result<&str, Failure> {
        self.value(index)?.as_str().ok_or(Failure::Inapplicable)
    }

    fn dice(&self) -> Result<&Dice, Failure> {
        self.context.dice.ok_or(Failure::Inapplicable)
    }
}

/// A primitive as a template would show it.
fn plain_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_json().to_string(), str::to_owned)
}
