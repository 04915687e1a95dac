//! A scenario made ready to pass on: pinned, trimmed, without its secrets, and run again to check.

mod minimising;
mod sensitive;

use planscope_scenario::report::{PackFile, Report};
use planscope_scenario::{AssumptionKind, Link, Outcome, Scenario, ShareRequest, Shared};
use planscope_share::{Knowledge, bug_report, link, redact};

pub use minimising::Minimisation;

use crate::library::{Library, with_schemas_cut};
use crate::report;
use minimising::Failure;

pub fn share(library: &Library, request: ShareRequest) -> Result<Shared, Vec<PackFile>> {
    let run = library.run(&request.scenario)?;
    let original = report::of(&run);
    let mut scenario = with_schemas_cut(pinned(request.scenario, &original));
    scenario.paste = scenario.paste.and_then(|paste| planscope_paste::without_sensitive(&paste, &|_| None));
    let mut link = Link::to(scenario);
    link.view = request.view.unwrap_or(link.view);

    let mut replaced = vec![];
    if !request.keep_secrets {
        let schemas = sensitive::Schemas::of(library, &link.scenario)?;
        let is_sensitive = |type_name: &str, attribute: &str| schemas.is_sensitive(type_name, attribute);
        replaced = redact(
            &mut link,
            &Knowledge { sensitive_values: sensitive::values(&run), is_sensitive: &is_sensitive },
        );
    }

    // All that is passed on comes from this run, which never saw a secret.
    let report = report::of(&library.run(&link.scenario)?);
    link.outcome = Outcome::of(&report);
    let (before, after) = (Failure::of(&original), Failure::of(&report));
    let other_cause = || {
        (before.map(Failure::kind) != after.clone().map(Failure::kind))
            .then(|| "The cause is another.".to_owned())
    };
    let base = request.base.split('#').next().unwrap_or_default();
    let url = format!("{base}#{}", link::to_fragment(&link));
    Ok(Shared {
        file: link::to_file(&link),
        bug_report: bug_report(&link.scenario, &report, (url.len() <= Shared::MAX_LINK).then_some(&url)),
        link: url,
        replaced,
        difference: Outcome::of(&original).difference(&link.outcome).or_else(other_cause),
        has_failure: after.is_some(),
    })
}

/// Names the provider versions that the run chose, so that a later pack does not change the result.
fn pinned(mut scenario: Scenario, report: &Report) -> Scenario {
    let assumptions = report.steps.iter().flat_map(|step| &step.assumptions);
    // A pack that only stands in must go on saying so.
    let stand_ins: Vec<_> = assumptions.filter(|each| each.kind == AssumptionKind::NearestVersion).collect();
    for provider in &report.providers {
        if let Some(version) =
            provider.version.filter(|_| stand_ins.iter().all(|each| each.subject != provider.name))
        {
            scenario.revisions[provider.revision].providers.insert(provider.name.clone(), version);
        }
    }
    // A lock file's checksums would be most of a link, and no run reads them.
    for (path, text) in scenario.revisions.iter_mut().flat_map(|revision| &mut revision.files) {
        if path.ends_with(".terraform.lock.hcl") {
            let is_checksum =
                |line: &str| ["\"h1:", "\"zh:"].iter().any(|start| line.trim_start().starts_with(start));
            *text = text.split_inclusive('\n').filter(|line| !is_checksum(line)).collect();
        }
    }
    scenario
}
