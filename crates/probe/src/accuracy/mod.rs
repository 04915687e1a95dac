//! The `accuracy` command.

mod compare;
mod generate;
mod trial;

use std::path::PathBuf;
use std::rc::Rc;

use anyhow::{Context, Result};
use fastrand::Rng;
use planscope_provider::Provider;
use planscope_provider::schema::SchemaKind;

use crate::plugin::Subject;
use crate::target::{Connection, Target};
use compare::written;
use generate::Generator;
use trial::{Outcome, Trial, ValidationScore};

/// Compare the model's plans with the real provider's, on random types and arguments
#[derive(clap::Args)]
pub struct AccuracyCommand {
    #[command(flatten)]
    target: Target,
    /// The pack that the model uses
    #[arg(long, value_name = "FILE")]
    pack: PathBuf,
    /// How many resource types to draw
    #[arg(long, default_value_t = 200)]
    types: usize,
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

impl AccuracyCommand {
    pub fn run(&self) -> Result<()> {
        let provider = Provider::new(Rc::new(crate::show::open(&self.pack)?), &[]);
        let Connection { mut client, settings, .. } = self.target.connect()?;
        let model = provider.configure(
            &settings.config(&provider.config_schema().context("the pack has no provider schema")?.block)?,
        );
        let mut names = provider.names(SchemaKind::Resource);
        names.retain(|name| self.target.includes(name));
        Rng::with_seed(self.seed).shuffle(&mut names);
        names.truncate(self.types);
        let (mut validation, mut agreeing, mut differing) = (ValidationScore::default(), 0_u32, 0_u32);
        for name in &names {
            let schema = provider.schema(SchemaKind::Resource, name).context("a listed type is missing")?;
            // Each type has its own stream, so that `--only` repeats what a larger run did.
            let rng = Rng::with_seed(self.seed << 32 | u64::from(crc32fast::hash(name.as_bytes())));
            let generator = Generator { rng, complaints: String::new(), is_stumped: false };
            let trial = |real: &mut dyn Subject| {
                Trial { real, model: &model, schema: &schema, generator, validation: &mut validation }.run()
            };
            match client.about(&format!("accuracy.{name}"), trial)? {
                Outcome::Agrees => agreeing += 1,
                Outcome::Differs { how, config } => {
                    differing += 1;
                    println!("differs: {name} ({:?}): {how}", schema.plugin);
                    if client.verbose {
                        println!("  with {}", written(&config));
                    }
                }
                Outcome::Untested(why) => println!("untested: {name}: {why}"),
            }
        }
        let ValidationScore { configurations, false_errors, real_errors, matched_errors } = validation;
        for error in &false_errors {
            println!("false error: {error}");
        }
        let share = 100.0 * f64::from(agreeing) / f64::from(agreeing + differing);
        println!(
            "Of {} types drawn, {} could be tested, and {agreeing} of those agree ({share:.1}%).",
            names.len(),
            agreeing + differing
        );
        println!(
            "In {configurations} configurations the model gave {matched_errors} of the provider's {real_errors} errors, and refused {} valid ones.",
            false_errors.len()
        );
        Ok(())
    }
}
