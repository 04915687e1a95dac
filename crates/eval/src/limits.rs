//! Bounds on the work that a configuration can ask for. Terraform has none of these.

/// In one walk over a configuration. A step is an expression, or about as much work inside one.
pub(crate) const MAX_STEPS: usize = 20_000_000;
pub(crate) const STEPS_PER_ERROR: usize = 8;
/// The largest [`weight`](planscope_value::Value::weight) of a value.
pub(crate) const MAX_WEIGHT: usize = 1 << 20;
pub(crate) const MAX_TEXT_BYTES: usize = 16 << 20;
/// Containers inside one another.
pub(crate) const MAX_VALUE_DEPTH: usize = 200;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Limit {
    Steps,
    Size,
    Depth,
}

impl Limit {
    pub fn describe(self) -> String {
        match self {
            Self::Steps => format!("This configuration takes more than {MAX_STEPS} steps to evaluate."),
            Self::Size => format!(
                "This value would have more than {MAX_WEIGHT} elements or {} MB of text.",
                MAX_TEXT_BYTES >> 20
            ),
            Self::Depth => format!("This value would nest more than {MAX_VALUE_DEPTH} levels deep."),
        }
    }
}

/// Refuses a text before it is built.
pub(crate) fn allow_text(bytes: usize) -> Result<(), Limit> {
    if bytes > MAX_TEXT_BYTES { Err(Limit::Size) } else { Ok(()) }
}

/// Refuses a container before it is built.
pub(crate) fn allow_elements(count: usize) -> Result<(), Limit> {
    if count > MAX_WEIGHT { Err(Limit::Size) } else { Ok(()) }
}
