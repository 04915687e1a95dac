//! Validation: variables have their values, and every attribute of a resource is unknown.

use planscope_core::State;
use planscope_provider::Cloud;
use planscope_scenario::AssumptionKind;
use planscope_syntax::did_you_mean;

use super::{Setting, Site, Trail, Walk};
use crate::hil::Target;
use crate::problem::{Origin, Problem};
use crate::scope::Stage;

pub fn validate(setting: &Setting, cloud: &mut Cloud) -> Trail {
    let mut walk = Walk::new(setting, Stage::Validate, 0, State::default(), cloud);
    if let Some(backend) = &setting.program.modules[0].backend {
        let message = "Planscope does not reach the backend. To start from its state, add the output of `terraform state pull`.";
        walk.assume(
            AssumptionKind::NotRun,
            &format_args!("backend \"{}\"", backend.text),
            message,
            backend.span,
        );
    }
    walk.visit(Walk::validate);
    walk.finish().1
}

impl Walk<'_> {
    fn validate(&mut self, site: Site) -> Option<()> {
        let (name, written) = (&site.node.declaration.name, site.written);
        if let Some(provisioner) = written.provisioning.entries().get("provisioner") {
            self.assume(
                AssumptionKind::NotRun,
                &site.name(),
                "Its provisioners are not run, and are taken to succeed.",
                provisioner.key.span,
            );
        }
        if site.node.typed.is_none() {
            let names =
                self.setting.graph.provider(site.node.provider)?.provider.names(name.mode.schema_kind());
            let advice = did_you_mean(&name.type_name, names.iter().map(ecow::EcoString::as_str));
            let kind = if site.is_data() { "data source" } else { "resource" };
            let problem = Problem::new(
                format!("Provider doesn't support {kind}: {}", name.type_name),
                written.type_span,
            );
            return self.fail(problem.advising(advice.trim_start()), Origin::Schema(site.name()));
        }
        let is_own =
            |target: &Target| matches!(target, Target::Resource { name: other, .. } if other == name);
        if let Some(own) = written
            .body
            .references()
            .find(|reference| is_own(&reference.target) && !reference.name.ends_with(".count"))
        {
            let problem =
                Problem::new(format!("{name}: self reference not allowed: \"{}\"", own.name), own.span);
            return self.fail(problem, Origin::Node(site.name()));
        }
        let count = match self.count(site) {
            Ok(count) => count.unwrap_or(1),
            Err(problem) => return self.fail(problem, Origin::Node(site.name())),
        };
        (0..count)
            .filter(|index| self.arguments(site, site.address(*index, count)).is_none())
            .count()
            .eq(&0)
            .then_some(())
    }
}
