//! From a finding's remedy to a changed scenario, which is offered only if its simulation goes well.

mod blocks;
mod keys;
mod verdict;

use planscope_core::{Run, Step};
use planscope_explain::words::counted;
use planscope_explain::{Diagnosis, Remedy};
use planscope_scenario::report::{Finding, FindingKind, Fix, Patch};
use planscope_scenario::{Revision, Scenario, join_path};

use crate::Simulate;
use crate::edits::Edits;

struct Candidate {
    title: String,
    patches: Vec<Patch>,
    scenario: Scenario,
}

/// Tries one remedy of one of the run's diagnoses.
pub fn fix<E>(
    simulate: Simulate<E>,
    scenario: &Scenario,
    run: &Run,
    diagnoses: &[Diagnosis],
    (rank, remedy): (usize, usize),
) -> Result<Option<Fix>, E> {
    let Some(Diagnosis { finding, remedies }) = diagnoses.get(rank) else { return Ok(None) };
    let Some(remedy) = remedies.get(remedy) else { return Ok(None) };
    for Candidate { title, patches, scenario } in candidates(scenario, run, finding, remedy) {
        if let Some(outcome) = verdict::outcome(run, diagnoses, finding, &simulate(&scenario)?) {
            return Ok(Some(Fix {
                title,
                outcome: [&outcome, caveat(finding, remedy)].concat(),
                patches,
                scenario,
            }));
        }
    }
    Ok(None)
}

/// What a simulation cannot vouch for.
fn caveat(finding: &Finding, remedy: &Remedy) -> &'static str {
    match remedy {
        Remedy::DropDependency(_) => " Check that nothing relied on that order.",
        Remedy::Ignore(..) => " Real changes to it will be hidden too.",
        Remedy::KeyByPosition(_) if finding.kind == FindingKind::UnknownInstances => {
            " Keep the order of the elements from then on."
        }
        Remedy::NoRefresh => " Drift goes unseen in that plan.",
        _ => "",
    }
}

fn candidates(scenario: &Scenario, run: &Run, finding: &Finding, remedy: &Remedy) -> Vec<Candidate> {
    let step = &run.steps[finding.step];
    // A setting holds from the failing revision on: what was applied before stays as it was.
    let with = |title: String, change: &dyn Fn(&mut Revision)| {
        let mut scenario = scenario.clone();
        scenario.revisions[step.revision..].iter_mut().for_each(change);
        Candidate { title, patches: vec![], scenario }
    };
    match remedy {
        Remedy::Terraform(release) => {
            vec![with(format!("Use {}", release.title()), &|revision| {
                revision.terraform = revision.terraform.max(*release);
            })]
        }
        Remedy::NewerProvider(name) => {
            let choices = run
                .providers
                .iter()
                .filter(|choice| choice.revision == step.revision && choice.name == *name);
            let later = choices.flat_map(|choice| {
                choice
                    .available
                    .iter()
                    .rev()
                    .filter(|version| choice.version.is_some_and(|used| **version > used))
            });
            later
                .map(|version| {
                    with(format!("Use {name} {version}"), &|revision| {
                        revision.providers.insert(name.clone(), *version);
                    })
                })
                .collect()
        }
        Remedy::NoRefresh => {
            vec![with("Plan with `-refresh=false`".to_owned(), &|revision| revision.options.refresh = false)]
        }
        Remedy::TwoRounds(target) => two_rounds(scenario, step, target).into_iter().collect(),
        _ => edited(scenario, run, finding, remedy).into_iter().collect(),
    }
}

fn two_rounds(scenario: &Scenario, step: &Step, target: &str) -> Option<Candidate> {
    let mut scenario = scenario.clone();
    let [last] = &mut scenario.revisions[step.revision..] else { return None };
    let rest = last.options.target.is_empty().then(|| Revision { drift: <_>::default(), ..last.clone() })?;
    last.options.target = vec![target.to_owned()];
    scenario.revisions.push(rest);
    Some(Candidate { title: format!("Apply with `-target={target}` first"), patches: vec![], scenario })
}

fn edited(scenario: &Scenario, run: &Run, finding: &Finding, remedy: &Remedy) -> Option<Candidate> {
    // An apply has the sources of its plan, but no longer the plan's unknowns.
    let step = &run.steps[finding.step - usize::from(run.steps[finding.step].applied.is_some())];
    let mut edits = Edits::new(&step.config.sources);
    let title = rewrite(&mut edits, step, finding, remedy)?;
    let (mut scenario, mut patches) = (scenario.clone(), vec![]);
    for file in edits.finish() {
        // An edit to an installed module would be lost at the next `init`.
        if file.name.contains(".terraform/") || file.name.strip_suffix(".json").is_some() {
            return None;
        }
        let text_at = |step: &Step| {
            step.config.sources.find(&file.name).map(|id| step.config.sources.text(id).to_owned())
        };
        let original = text_at(step);
        for (index, revision) in scenario.revisions.iter_mut().enumerate().skip(step.revision) {
            let path = join_path(&revision.root, &file.name);
            let ran = run.steps.iter().find(|later| later.revision == index);
            if ran.map_or_else(|| revision.files.get(&path).cloned(), text_at) == original {
                revision.files.insert(path, file.text.clone());
            }
        }
        let path = join_path(&scenario.revisions[step.revision].root, &file.name);
        patches.extend(file.patches.into_iter().map(|patch| Patch { file: path.clone(), ..patch }));
    }
    Some(Candidate { title, patches, scenario })
}

/// Makes a remedy's edits, and says in a few words what they do.
fn rewrite(edits: &mut Edits, step: &Step, finding: &Finding, remedy: &Remedy) -> Option<String> {
    let root_file = |otherwise: &'static str| {
        let name = finding.range.as_ref().map(|range| range.filename.as_str());
        name.filter(|name| !name.contains('/') && name.strip_suffix(".tf").is_some()).unwrap_or(otherwise)
    };
    match remedy {
        Remedy::Edit { title, edits: replacements } => {
            for (span, text) in replacements {
                edits.replace(*span, text);
            }
            Some(title.clone())
        }
        Remedy::Write(span, value) => blocks::write(edits, step, *span, value),
        Remedy::AsBlocks(span) => blocks::as_blocks(edits, step, *span),
        Remedy::Empty(resource, name) => {
            edits.add_to_body(resource.body.span, &format!("{name} = []\n"));
            Some(format!("Write `{name} = []`"))
        }
        Remedy::Ignore(resource, paths) => blocks::ignore(edits, step, resource.span, paths),
        Remedy::DropDependency(span) => blocks::drop_dependency(edits, *span),
        Remedy::KeyByPosition(span) => keys::by_position(edits, step, *span),
        Remedy::KeyByElement(span, moves) => keys::by_element(edits, step, *span, moves),
        Remedy::Move(moves) => {
            edits.append(root_file("moved.tf"), &keys::moved_blocks(moves));
            Some(format!("Add {}", counted(moves.len(), "`moved` block")))
        }
        Remedy::Forget(address) => {
            let block =
                format!("removed {{\n  from = {address}\n\n  lifecycle {{\n    destroy = false\n  }}\n}}\n");
            edits.append(root_file("removed.tf"), &block);
            Some("Keep the object, with a `removed` block".to_owned())
        }
        Remedy::Terraform(_) | Remedy::NewerProvider(_) | Remedy::NoRefresh | Remedy::TwoRounds(_) => None,
    }
}
