//! One type: the model's validation, create plan and update plan beside the real provider's.

use std::collections::{BTreeMap, BTreeSet};

use planscope_core::propose;
use planscope_provider::Configured;
use planscope_provider::schema::{Member, ResourceSchema};
use planscope_provider::validate::Problem;
use planscope_scenario::Terraform;
use planscope_value::{EcoString, Path, Step, Value};

use super::compare::{first_difference, written};
use super::generate::Generator;
use crate::plugin::{PlanReply, PlanRequest, Subject};
use crate::samples;

/// How often arguments are drawn again when the provider refuses them.
const MAX_ATTEMPTS: usize = 60;

pub struct Trial<'a> {
    pub real: &'a mut dyn Subject,
    pub model: &'a Configured,
    pub schema: &'a ResourceSchema,
    pub generator: Generator,
    pub validation: &'a mut ValidationScore,
}

pub enum Outcome {
    Agrees,
    Differs {
        how: String,
        config: Value,
    },
    /// The real provider refused all that was generated.
    Untested(&'static str),
}

/// Over every generated configuration, valid or not.
#[derive(Default)]
pub struct ValidationScore {
    pub configurations: usize,
    /// The model's errors on configurations in which the provider finds none.
    pub false_errors: Vec<String>,
    pub real_errors: usize,
    /// Those that the model gives too, with the same headline.
    pub matched_errors: usize,
}

impl Trial<'_> {
    pub fn run(&mut self) -> Outcome {
        let nothing = Value::null(self.schema.block.implied_type().clone());
        let Some((config, created)) = self.accepted_config(&nothing) else {
            return Outcome::Untested("no create plan");
        };
        if let Some(difference) = self.difference(&nothing, &config, &created) {
            return Outcome::Differs { how: format!("create: {difference}"), config };
        }
        let Some(prior) = self.applied(&created.planned, &config) else {
            return Outcome::Untested("no update plan");
        };
        self.generator.is_stumped = false;
        let members: Vec<_> =
            self.schema.block.members().filter(|member| member.name() != "timeouts").collect();
        for _ in 0..MAX_ATTEMPTS {
            let Some(&member) = self.generator.rng.choice(&members) else { break };
            let edited = config.with_entry(member.name(), self.generator.member(member, 0.8, 0));
            if let Some(updated) = (edited != config && self.errors(&edited).is_empty())
                .then(|| self.plan(&prior, &edited))
                .flatten()
            {
                let difference = self.difference(&prior, &edited, &updated);
                return difference.map_or(Outcome::Agrees, |difference| {
                    let from = written(&config.attribute(member.name()));
                    Outcome::Differs {
                        how: format!("update of {} from {from}: {difference}", member.name()),
                        config: edited,
                    }
                });
            }
        }
        Outcome::Untested("no argument to change")
    }

    /// Draws the members that the provider complains of again, until it has no complaint.
    fn accepted_config(&mut self, nothing: &Value) -> Option<(Value, PlanReply)> {
        let block = &self.schema.block;
        let mut config = self.generator.object(block, 0);
        let mut complaints: BTreeMap<EcoString, String> = BTreeMap::new();
        for attempt in 0..MAX_ATTEMPTS {
            let errors = self.errors(&config);
            self.generator.is_stumped = attempt > MAX_ATTEMPTS / 3;
            if let Some(reply) = errors.is_empty().then(|| self.plan(nothing, &config)).flatten() {
                return Some((config, reply));
            }
            let mut blamed: Vec<Member> = Vec::new();
            for error in &errors {
                let member = error.path.first().and_then(Step::name).and_then(|name| block.member(name));
                complaints
                    .extend(member.map(|member| {
                        (member.name().clone(), format!("{} {}", error.summary, error.detail))
                    }));
                blamed.extend(member);
            }
            for member in if blamed.is_empty() { block.members().collect() } else { blamed } {
                self.generator.complaints = complaints.get(member.name()).cloned().unwrap_or_default();
                config = config.with_entry(member.name(), self.generator.member(member, 0.3, 0));
            }
        }
        None
    }

    /// The real provider's errors. The model's are scored on the way.
    fn errors(&mut self, config: &Value) -> Vec<Problem> {
        let Some(mut real) = self.real.validate(self.schema, config) else {
            return vec![Problem::error("", "", Path::default())];
        };
        real.retain(Problem::is_error);
        let mut ours = self.model.provider().validate(self.schema, config);
        ours.retain(Problem::is_error);
        let score = &mut *self.validation;
        score.configurations += 1;
        score.real_errors += real.len();
        score.matched_errors +=
            real.iter().filter(|error| ours.iter().any(|our| our.summary == error.summary)).count();
        let invented = ours.first().filter(|_| real.is_empty());
        score.false_errors.extend(invented.map(|error| {
            let value = config.at(&error.path).map(written).unwrap_or_default();
            format!("{}{} = {value}: {} {}", self.schema.name, error.path, error.summary, error.detail)
        }));
        real
    }

    fn ask(&mut self, prior: &Value, config: &Value) -> Option<PlanReply> {
        self.real.plan(self.schema, PlanRequest { prior, proposed: &self.proposed(prior, config), config })
    }

    fn plan(&mut self, prior: &Value, config: &Value) -> Option<PlanReply> {
        self.ask(prior, config).filter(|reply| !reply.problems.iter().any(Problem::is_error))
    }

    fn proposed(&self, prior: &Value, config: &Value) -> Value {
        let prior = if prior.is_null() { &self.schema.block.empty_value() } else { prior };
        propose(Terraform::LATEST, &self.schema.block, prior, config)
    }

    /// The planned object with its unknowns made up. What the provider cannot read of that becomes null.
    fn applied(&mut self, planned: &Value, config: &Value) -> Option<Value> {
        let mut prior = filled(planned, "");
        for _ in 0..MAX_ATTEMPTS / 10 {
            let mut errors = self.ask(&prior, config)?.problems;
            errors.retain(Problem::is_error);
            if errors.is_empty() {
                return Some(prior);
            }
            for error in errors.iter().filter(|error| !error.path.is_empty()) {
                prior = prior.updated_at(&error.path, &mut |value| Value::null(value.ty()));
            }
        }
        None
    }

    fn difference(&self, prior: &Value, config: &Value, real: &PlanReply) -> Option<String> {
        let ours = self.model.plan(self.schema, prior, &self.proposed(prior, config), config);
        if let Some(error) = ours.problems.iter().find(|problem| problem.is_error()) {
            return Some(format!("the model refuses it: {}", error.summary));
        }
        if ours.legacy_type_system != real.legacy_type_system {
            return Some("the model takes it for the other plugin library".into());
        }
        // Terraform heeds only the paths at which something changes, and only for an existing object.
        let replaced = |paths: &[Path]| -> BTreeSet<String> {
            let changes = |path: &&Path| !prior.is_null() && prior.at(path) != real.planned.at(path);
            paths.iter().filter(changes).map(Path::to_string).collect()
        };
        let (our_paths, real_paths) = (replaced(&ours.requires_replace), replaced(&real.requires_replace));
        first_difference(&ours.value, &real.planned, &Path::default()).or_else(|| {
            (our_paths != real_paths)
                .then(|| format!("the model replaces for {our_paths:?}, the provider for {real_paths:?}"))
        })
    }
}

fn filled(value: &Value, name: &str) -> Value {
    match value.ty() {
        _ if value.is_known() => {
            value.map_children(&mut |step, child| filled(child, step.name().unwrap_or(name)))
        }
        ty if ty.is_primitive() => samples::untested(name, &ty)[0].clone(),
        ty => Value::empty(ty),
    }
}
