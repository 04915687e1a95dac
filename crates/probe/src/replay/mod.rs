//! The `replay` command.

mod edits;
mod samples;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::rc::Rc;

use anyhow::{Context, Result};
use planscope_core::{Host, propose};
use planscope_provider::pack::catalogue;
use planscope_provider::schema::{ResourceSchema, SchemaKind};
use planscope_provider::{Cloud, Configured, Problem, Provider};
use planscope_scenario::report::StepKind;
use planscope_scenario::{Terraform, Version};
use planscope_value::{Path, Value};

use crate::plugin::{PlanReply, PlanRequest, Subject};
use crate::target::{Connection, Target};
use samples::{Samples, schema_path};

/// Compare the model's plans with the real provider's, on the resources of real modules and on edits of them
#[derive(clap::Args)]
pub struct ReplayCommand {
    #[command(flatten)]
    target: Target,
    /// The pack that the model uses. Those of other providers are looked for beside it
    #[arg(long, value_name = "FILE")]
    pack: PathBuf,
    /// The folders of root modules, with all their modules inside
    #[arg(required = true)]
    modules: Vec<PathBuf>,
}

/// The kinds of question, as indexes of their scores.
const NEW: usize = 0;
const SETTLED: usize = 1;
const EDITS: usize = 2;
const COLLISIONS: usize = 3;

/// How many questions of one kind were asked, and how many the model answered as the provider did.
#[derive(Default)]
struct Score {
    asked: usize,
    agreed: usize,
}

struct Replay<'a> {
    real: &'a mut dyn Subject,
    model: &'a Configured,
    schema: &'a ResourceSchema,
    scores: &'a mut [Score; 4],
    /// The edits that have been tried, and the differences that have been printed.
    seen: BTreeSet<String>,
}

impl ReplayCommand {
    pub fn run(&self) -> Result<()> {
        let Connection { mut client, settings, .. } = self.target.connect()?;
        let pack = Rc::new(crate::show::open(&self.pack)?);
        let packs = |name: &str, version: Option<Version>| {
            if name == pack.provider() {
                return version.map(|_| pack.clone());
            }
            crate::show::open(&self.pack.with_file_name(catalogue::file_name(name, version?)))
                .ok()
                .map(Rc::new)
        };
        let mut samples = Samples::default();
        for module in &self.modules {
            samples.add_module(module, &Host { packs: &packs, files: &[], last_step: StepKind::Apply })?;
        }
        let provider = Provider::new(pack.clone(), &[]);
        let settings_schema = provider.config_schema().context("the pack has no provider schema")?;
        let model = provider.configure(&settings.config(&settings_schema.block)?);
        let (mut scores, mut types) = (<[Score; 4]>::default(), 0);
        for (name, configs) in samples.by_type.iter().filter(|(name, _)| self.target.includes(name)) {
            let Some(schema) = provider.schema(SchemaKind::Resource, name) else { continue };
            types += 1;
            client.about(&format!("replay.{name}"), |real: &mut dyn Subject| {
                let mut replay = Replay {
                    real,
                    model: &model,
                    schema: &schema,
                    scores: &mut scores,
                    seen: BTreeSet::new(),
                };
                for config in configs {
                    replay.sample(config);
                }
            })?;
        }
        let [new, settled, edited, forged] =
            scores.map(|Score { asked, agreed }| format!("{agreed} of {asked}"));
        println!(
            "In {types} types, these agree: {new} new objects, {settled} plans after an apply, {edited} edits, {forged} collisions."
        );
        Ok(())
    }
}

impl Replay<'_> {
    fn sample(&mut self, config: &Value) {
        let nothing = Value::null(self.schema.block.implied_type().clone());
        if !self.compare(NEW, "new", &nothing, config) || !config.is_wholly_known() {
            return;
        }
        for twin in edits::collisions(self.schema, config) {
            if self.seen.insert(twin.label.clone()) {
                self.compare_plans(COLLISIONS, &twin.label, &nothing, &twin.config);
            }
        }
        let Some(prior) = self.applied(config) else { return };
        self.compare(SETTLED, "applied", &prior, config);
        for edit in edits::edits(&self.schema.block, config) {
            if !self.seen.insert(edit.label.clone())
                || !self.compare(EDITS, &edit.label, &prior, &edit.config)
            {
                continue;
            }
            if let Some(prior) = edit.config.is_wholly_known().then(|| self.applied(&edit.config)).flatten() {
                self.compare(EDITS, &format!("{}, undone", edit.label), &prior, config);
            }
        }
    }

    /// The state after the simulated apply and a refresh.
    fn applied(&self, config: &Value) -> Option<Value> {
        let (nothing, mut cloud) = (Value::null(self.schema.block.implied_type().clone()), Cloud::default());
        let planned = self.model.plan(self.schema, &nothing, &self.proposed(&nothing, config), config).value;
        let applied = self.model.apply(self.schema, "it", &nothing, &planned, config, &mut cloud).ok()?;
        Some(self.model.read(self.schema, "it", &applied, &cloud))
    }

    fn proposed(&self, prior: &Value, config: &Value) -> Value {
        propose(Terraform::LATEST, &self.schema.block, prior, config)
    }

    /// Returns whether the provider gave a plan. Blocks that it finds invalid are not scored.
    fn compare(&mut self, kind: usize, label: &str, prior: &Value, config: &Value) -> bool {
        let problems = self.real.validate(self.schema, config);
        problems.is_some_and(|problems| first_error(&problems).is_none())
            && self.compare_plans(kind, label, prior, config)
    }

    fn compare_plans(&mut self, kind: usize, label: &str, prior: &Value, config: &Value) -> bool {
        let proposed = self.proposed(prior, config);
        let Some(real) = self.real.plan(self.schema, PlanRequest { prior, proposed: &proposed, config })
        else {
            return false;
        };
        let differences =
            self.differences(PlanRequest { prior, proposed: &proposed, config }, &real, kind != COLLISIONS);
        self.scores[kind].asked += 1;
        self.scores[kind].agreed += usize::from(differences.is_empty());
        for difference in differences {
            if self.seen.insert(difference.clone()) {
                println!("{} ({label}): {difference}", self.schema.name);
            }
        }
        first_error(&real.problems).is_none()
    }

    fn differences(
        &self,
        PlanRequest { prior, proposed, config }: PlanRequest,
        real: &PlanReply,
        is_valid: bool,
    ) -> Vec<String> {
        let ours = self.model.plan(self.schema, prior, proposed, config);
        let invalid = if is_valid { self.model.provider().validate(self.schema, config) } else { vec![] };
        let problems = [invalid, ours.problems].concat();
        match (first_error(&problems), first_error(&real.problems)) {
            (Some(ours), Some(real)) if ours == real => return vec![],
            (Some(ours), Some(real)) => {
                return vec![format!("the model says {ours:?}, the provider {real:?}")];
            }
            (Some(error), None) => return vec![format!("only the model refuses it: {error:?}")],
            (None, Some(error)) => return vec![format!("only the provider refuses it: {error:?}")],
            (None, None) => {}
        }
        // Terraform heeds only the paths at which something changes, and only for an existing object.
        let replaced = |paths: &[Path]| -> BTreeSet<String> {
            let changes = |path: &&Path| !prior.is_null() && prior.at(path) != real.planned.at(path);
            paths.iter().filter(changes).map(schema_path).collect()
        };
        let (our_paths, real_paths) = (replaced(&ours.requires_replace), replaced(&real.requires_replace));
        let mut differences = vec![];
        if our_paths != real_paths {
            differences
                .push(format!("the model replaces for {our_paths:?}, the provider for {real_paths:?}"));
        }
        // The plan for a replacement is made again, from nothing.
        if real_paths.is_empty() {
            differing(&ours.value, &real.planned, &Path::default(), &mut differences);
        }
        differences
    }
}

fn first_error(problems: &[Problem]) -> Option<&str> {
    problems.iter().find(|problem| problem.is_error()).map(|error| error.summary.as_str())
}

fn differing(ours: &Value, real: &Value, path: &Path, found: &mut Vec<String>) {
    let same_keys = ours.entries().iter().map(|(key, _)| key).eq(real.entries().iter().map(|(key, _)| key));
    if ours.element_count() > 0 && ours.element_count() == real.element_count() && same_keys {
        for ((step, ours), real) in ours.children().zip(real.values()) {
            differing(ours, real, &path.join(step), found);
        }
        return;
    }
    let shown = |value: &Value| {
        if value.is_known() { value.unknown_as_null().to_json().to_string() } else { "unknown".into() }
    };
    let [ours, real] = [ours, real].map(shown);
    if ours != real {
        found.push(format!("{}: the model has {ours:.120}, the provider {real:.120}", schema_path(path)));
    }
}
