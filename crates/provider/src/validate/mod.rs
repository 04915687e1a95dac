//! What a provider says when Terraform asks it to validate a configuration.

mod checks;
mod formats;
mod go_json;
mod problem;
mod relations;
#[cfg(test)]
mod tests;

use planscope_value::{Path, Step, Value};

use crate::schema::{Attribute, Block, Check, Member, Nesting, Plugin, ResourceSchema, Validator};
pub use checks::{Refusal, Subject};
pub use problem::Problem;

/// The errors and warnings about `config`, a value of the schema's type. Unknown values are never errors.
pub fn validate(schema: &ResourceSchema, config: &Value) -> Vec<Problem> {
    let mut walk = Walk { sdk: schema.plugin == Plugin::Sdk, ..Walk::default() };
    walk.object(&schema.block, config);
    if schema.block.deprecated {
        let detail =
            format!("The provider has deprecated {}, and may remove it in a later version.", schema.name);
        let summary = if walk.sdk { "Deprecated Resource" } else { "Deprecated" };
        walk.problems.push(Problem::warning(summary, detail, Path::default()));
    }
    walk.problems
}

#[derive(Default)]
struct Walk<'a> {
    sdk: bool,
    /// The objects that enclose the current member, outermost first.
    holders: Vec<(&'a Block, &'a Value)>,
    /// Set elements are numbered here, as in the SDK's keys.
    path: Path,
    /// How much of `path` leads to the outermost set, beyond which the protocol cannot point.
    set_at: Option<usize>,
    problems: Vec<Problem>,
}

impl<'a> Walk<'a> {
    fn object(&mut self, block: &'a Block, object: &'a Value) {
        self.holders.push((block, object));
        for member in block.members() {
            let Some(value) = object.get(member.name()) else { continue };
            self.path.push(Step::Attribute(member.name().clone()));
            self.member(member, value);
            self.path.pop();
        }
        self.holders.pop();
    }

    /// The SDK stops at a member's first kind of error, and skips all that holds an unknown.
    fn member(&mut self, member: Member<'a>, value: &'a Value) {
        let before = self.problems.len();
        let stopped = |walk: &Self| walk.sdk && walk.problems.len() > before;
        self.relations(member, value);
        if let (Member::Attribute(attribute), false) = (member, stopped(self)) {
            self.presence(attribute, value);
        }
        let checks = || member.facts().validators.iter().flat_map(|validator| &validator.any_of);
        if !is_written(member, value) {
            if checks().any(|check| *check == Check::Required) {
                self.error(
                    "Invalid Block",
                    format!("The provider requires a {:?} block here.", member.name()),
                );
            }
            return;
        }
        if checks().any(|check| *check == Check::Undeclared) {
            return self.error(
                "Invalid or unknown key",
                format!("The provider chooses {:?} itself.", member.name()),
            );
        }
        if stopped(self) || !value.is_known() || (self.sdk && !value.is_wholly_known()) {
            return;
        }
        self.check(member, &member.facts().validators, value);
        if !stopped(self) {
            self.contents(member, value);
        }
        self.deprecation(member);
    }

    fn presence(&mut self, attribute: &Attribute, value: &Value) {
        let name = &attribute.name;
        if attribute.required && value.is_null() {
            let summary =
                self.either("Missing required argument", "Missing Configuration for Required Attribute");
            self.error(summary, format!("{name:?} needs a value, and null counts as none."));
        } else if !attribute.is_argument() && (value.is_present() || (self.sdk && !value.is_known())) {
            let summary = self.either(
                "Value for unconfigurable attribute",
                "Invalid Configuration for Read-Only Attribute",
            );
            self.error(
                summary,
                format!("The provider works out {name:?} itself. Remove it from the configuration."),
            );
        }
    }

    fn contents(&mut self, member: Member<'a>, value: &'a Value) {
        if let Some((Nesting::Single | Nesting::Group, block)) = member.inner() {
            return self.object(block, value);
        }
        let outer_set = self.set_at;
        for (index, (step, element)) in value.children().enumerate() {
            if let Step::Element(_) = step {
                self.set_at = outer_set.or(Some(self.path.len()));
            }
            self.path.push(if let Step::Element(_) = step { Step::Index(index) } else { step });
            match member.inner() {
                Some((_, block)) => self.object(block, element),
                None => self.check(member, &member.facts().element_validators, element),
            }
            self.path.pop();
        }
        self.set_at = outer_set;
    }

    fn check(&mut self, member: Member, validators: &[Validator], value: &Value) {
        if let Some(number) =
            value.as_number().filter(|number| self.sdk && member.facts().integer && !number.is_integer())
        {
            return self
                .error(format!("Attribute must be a whole number, got {}", number.to_f64()), String::new());
        }
        if validators.is_empty() {
            return;
        }
        let key = self.key();
        for validator in validators {
            for Refusal { summary, detail } in
                validator.refusals(Subject { key: &key, name: member.name(), value })
            {
                self.error(summary, detail);
            }
        }
    }

    fn deprecation(&mut self, member: Member) {
        let framework_summary = match member {
            Member::Attribute(attribute) if attribute.deprecated => "Attribute Deprecated",
            Member::Block(nested) if nested.block.deprecated => "Block Deprecated",
            _ => return,
        };
        let detail =
            format!("The provider has deprecated {:?}, and may remove it in a later version.", member.name());
        let summary = self.either("Argument is deprecated", framework_summary);
        self.problems.push(Problem::warning(summary, detail, self.reported_path()));
    }

    fn error(&mut self, summary: impl Into<String>, detail: String) {
        self.problems.push(Problem::error(summary, detail, self.reported_path()));
    }

    fn either(&self, sdk: &'static str, framework: &'static str) -> &'static str {
        if self.sdk { sdk } else { framework }
    }

    fn reported_path(&self) -> Path {
        Path(self.path[..self.set_at.unwrap_or(self.path.len())].to_vec())
    }

    fn key(&self) -> String {
        let part = |step: &Step| match step {
            Step::Index(index) => index.to_string(),
            _ => step.name().unwrap_or_default().to_owned(),
        };
        self.path.iter().map(part).collect::<Vec<_>>().join(".")
    }
}

/// No blocks count as null, but an empty list given as an argument does not.
fn is_written(member: Member, value: &Value) -> bool {
    let repeats = matches!(member, Member::Block(nested) if !matches!(nested.nesting, Nesting::Single | Nesting::Group));
    !(value.is_null() || (repeats && value.is_known() && value.element_count() == 0))
}
