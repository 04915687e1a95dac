//! Whether a provider's plan respects the configuration.

use planscope_provider::schema::{Attribute, Block, NestedBlock, NestedType, Nesting};
use planscope_value::{GoSyntax, Marks, Step, Value};

use super::InconsistencyKind::{DiffersFromConfig, LengthChanged, NotComputed};
use super::{Checker, Inconsistency};

/// Each argument must be planned as configured or as it was, and only computed ones may be filled in.
pub fn invalidities(schema: &Block, prior: &Value, config: &Value, planned: &Value) -> Vec<Inconsistency> {
    let mut checker = Checker::default();
    let hidden = false;
    checker.planned_object(
        schema,
        &Trio { prior: prior.clone(), config: config.clone(), planned: planned.clone(), hidden },
    );
    checker.found
}

/// The three values at one place.
struct Trio {
    prior: Value,
    config: Value,
    planned: Value,
    /// A container on the way here was sensitive.
    hidden: bool,
}

impl Trio {
    fn child(&self, step: &Step) -> Self {
        let of = |value: &Value| match step {
            Step::Attribute(name) => value.attribute(name),
            _ => value.child(step).cloned().unwrap_or(Value::NULL),
        };
        let hidden =
            self.hidden || [&self.prior, &self.config, &self.planned].iter().any(|v| v.is_sensitive());
        Self { prior: of(&self.prior), config: of(&self.config), planned: of(&self.planned), hidden }
    }
}

impl Checker {
    fn planned_existence(&mut self, values: &Trio) -> bool {
        match (values.planned.is_null(), values.config.is_null()) {
            (true, false) => {
                self.add(DiffersFromConfig, format_args!("planned for absence but config wants existence"));
            }
            (false, true) => {
                self.add(NotComputed, format_args!("planned for existence but config wants absence"));
            }
            (absent, _) => return !absent,
        }
        false
    }

    fn planned_object(&mut self, schema: &Block, values: &Trio) {
        if !self.planned_existence(values) {
            return;
        }
        for attribute in &schema.attributes {
            let step = Step::Attribute(attribute.name.clone());
            self.within(step.clone(), |checker| checker.planned_attribute(attribute, &values.child(&step)));
        }
        for nested in &schema.blocks {
            let step = Step::Attribute(nested.name.clone());
            self.within(step.clone(), |checker| checker.planned_blocks(nested, &values.child(&step)));
        }
    }

    fn planned_elements(&mut self, schema: &Block, values: &Trio) {
        for (step, _) in values.planned.children() {
            self.within(step.clone(), |checker| checker.planned_object(schema, &values.child(&step)));
        }
    }

    fn planned_blocks(&mut self, nested: &NestedBlock, values: &Trio) {
        let (planned, configured) = (values.planned.element_count(), values.config.element_count());
        match nested.nesting {
            _ if is_same(&values.planned, &values.config) => {}
            _ if !values.config.is_known() => {
                let message =
                    format_args!("planned value {} for unknown dynamic block", GoSyntax(&values.planned));
                self.add(DiffersFromConfig, message);
            }
            _ if !values.planned.is_known() => self.add(
                NotComputed,
                format_args!(
                    "attribute representing nested block must not be unknown itself; \
                     set nested attribute values to unknown instead"
                ),
            ),
            Nesting::Single | Nesting::Group => self.planned_object(&nested.block, values),
            // Terraform can't tell which planned element stands for which configured one.
            Nesting::Set => {}
            _ if planned != configured => self.add(
                LengthChanged { planned: configured, actual: planned },
                format_args!("block count in plan ({planned}) disagrees with count in config ({configured})"),
            ),
            Nesting::List | Nesting::Map => self.planned_elements(&nested.block, values),
        }
    }

    fn planned_attribute(&mut self, attribute: &Attribute, values: &Trio) {
        let Trio { prior, config, planned, hidden } = values;
        let keeps_prior = !prior.is_null() && !config.is_null() && is_same(planned, prior);
        let is_free = attribute.computed && (config.is_null() || !attribute.optional);
        if is_free || keeps_prior || is_same(planned, config) || (attribute.write_only && planned.is_null()) {
            return;
        }
        if let (Some(nested), false) = (&attribute.nested, config.is_null()) {
            return self.planned_nested(nested, values);
        }
        let marks = prior.deep_marks() | config.deep_marks() | planned.deep_marks();
        let hidden = *hidden || attribute.sensitive || marks.contains(Marks::SENSITIVE);
        let named = |role: &str, value| {
            if hidden { format!("{role} value") } else { format!("{role} value {}", GoSyntax(value)) }
        };
        let subject = named(if hidden { "sensitive planned" } else { "planned" }, planned);
        if config.is_null() {
            self.add(NotComputed, format_args!("{subject} for a non-computed attribute"));
        } else {
            let nor_prior =
                if prior.is_null() { String::new() } else { format!(" nor {}", named("prior", prior)) };
            self.add(
                DiffersFromConfig,
                format_args!("{subject} does not match {}{nor_prior}", named("config", config)),
            );
        }
    }

    fn planned_nested(&mut self, nested: &NestedType, values: &Trio) {
        if !self.planned_existence(values) {
            return;
        }
        let (planned, configured) = (values.planned.element_count(), values.config.element_count());
        match nested.nesting {
            _ if !values.planned.is_known() => {
                self.add(DiffersFromConfig, format_args!("planned unknown for configured value"));
            }
            Nesting::Single | Nesting::Group => self.planned_object(&nested.block, values),
            Nesting::Set if !values.planned.is_wholly_known() || !values.config.is_wholly_known() => {}
            _ if planned != configured => self.add(
                LengthChanged { planned: configured, actual: planned },
                format_args!(
                    "count in plan (cty.NumberIntVal({planned})) disagrees with count in config \
                     (cty.NumberIntVal({configured}))"
                ),
            ),
            Nesting::Set => {}
            Nesting::List | Nesting::Map => self.planned_elements(&nested.block, values),
        }
    }
}

/// Identical, but for marks and for what is known about unknowns.
fn is_same(a: &Value, b: &Value) -> bool {
    a.unmarked_deep().unrefined() == b.unmarked_deep().unrefined()
}
