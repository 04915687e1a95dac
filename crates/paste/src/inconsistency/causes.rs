//! The likely causes of a consistency error, each judged by the evidence at hand.

mod elements;
mod values;

use planscope_explain::words::listed;
use planscope_scenario::report::Likelihood::{Likely, Possible, Shown};
use planscope_scenario::report::{Likelihood, LikelyCause};

use super::Check;
use super::evidence::{Evidence, Planned, is_placeholder};
use super::problem::Problem;
use crate::advice::{APPLY_AGAIN, cause};

pub fn of(evidence: &Evidence, planned: Option<&Planned>) -> Vec<LikelyCause> {
    if let Some((_, element)) = evidence.elements().next() {
        return elements::causes(evidence, element, planned);
    }
    let first = evidence.first();
    let name = evidence.name();
    match (&first.problem, first.check) {
        (Problem::CutOff, _) => vec![],
        _ if first.is_tolerated => vec![],
        _ if !evidence.tolerated.is_empty() => vec![cause(
            Shown,
            "Another resource broke its own plan",
            format!(
                "The debug log shows the same value changing in {}. Terraform tolerates that there, and fails here, where it is used.",
                listed(&evidence.tolerated)
            ),
            "Apply again. Report it to the provider of that other resource, which should plan the value as unknown.",
        )],
        (Problem::Changed { from, to }, _) => values::causes(evidence, &from.value, &to.value),
        (Problem::Vanished(None), Some(Check::Result)) if first.path.is_empty() => vec![not_found(evidence)],
        (Problem::Action { from, to }, _) => vec![action(from, to)],
        (Problem::StillUnknown, _) => vec![cause(
            Likely,
            "The provider never sets it",
            format!(
                "`{name}` is computed, so it was planned as unknown, and the provider's create or update code leaves it so."
            ),
            format!("If `{name}` is an argument, set it. {}", report(evidence)),
        )],
        (Problem::NotComputed(_) | Problem::Appeared(None), Some(Check::Plan)) => vec![cause(
            Likely,
            "A default on something that is not computed",
            format!(
                "The provider plans a value for `{name}`, from a default or from the state. It may do that only for a computed attribute."
            ),
            format!(
                "Write `{name}` in the configuration, with the value that the provider plans. {}",
                report(evidence)
            ),
        )],
        (_, Some(Check::Plan)) => vec![cause(
            Likely,
            "The provider rewrites the configuration while it plans",
            format!(
                "A plan must keep `{name}` as configured, or as it is in the state. This often starts with a state that another version of the provider wrote."
            ),
            format!("Go back to the provider version that last applied. {}", report(evidence)),
        )],
        (Problem::Hidden, Some(Check::Result)) => vec![cause(
            Likely,
            "The service does not return the secret as it was sent",
            format!(
                "Something in `{name}` came back masked, empty or changed. If it is a block, any field in it may be the one."
            ),
            format!("Set each optional field of `{name}`, so that none is filled in. {}", report(evidence)),
        )],
        (_, Some(Check::Result)) => vec![cause(
            Likely,
            "The service adds or drops entries",
            format!(
                "The change was made, but reading `{name}` back gave other entries than were sent: defaults, duplicates merged, or a read that came too early."
            ),
            format!("Run a plan to see what the service holds, and write exactly that. {}", report(evidence)),
        )],
        (Problem::Appeared(Some(key)), _) if key.starts_with('"') => {
            vec![merged_map(evidence), unstable(evidence, Possible)]
        }
        (Problem::Length { .. } | Problem::Appeared(Some(_)) | Problem::Vanished(Some(_)), _) => {
            vec![dynamic_block(evidence, false), upstream(evidence, Possible)]
        }
        _ => vec![upstream(evidence, Likely), unstable(evidence, Possible)],
    }
}

fn report(evidence: &Evidence) -> String {
    let provider = match (evidence.first().provider.as_str(), evidence.provider_version) {
        ("", _) => "the provider".to_owned(),
        (name, None) => format!("the {name} provider"),
        (name, Some(version)) => format!("the {name} provider than {version}"),
    };
    format!("Try a newer version of {provider}, and if that fails too, report it there.")
}

fn names(paths: &[String]) -> String {
    let mut names: Vec<_> =
        paths.iter().map(|path| format!("`{}`", planscope_explain::last_name(path))).collect();
    let mut seen = rustc_hash::FxHashSet::default();
    names.retain(|name| name != "``" && seen.insert(name.clone()));
    listed(&names)
}

fn dynamic_block(evidence: &Evidence, names_placeholder: bool) -> LikelyCause {
    let name = evidence.name();
    let in_plan = evidence.planned_here().map(|(_, after)| after.items().iter().any(is_placeholder));
    let (likelihood, sign) = match in_plan {
        _ if names_placeholder => {
            (Likely, " This element is such a placeholder: nearly all of it is unknown.")
        }
        Some(true) => (Shown, " The pasted plan has such a placeholder."),
        Some(false) => (Possible, " The pasted plan shows no such placeholder, though."),
        None => (Likely, ""),
    };
    cause(
        likelihood,
        format!("A `dynamic \"{name}\"` block, or a list, whose length is unknown in the plan"),
        format!(
            "Terraform plans one placeholder for all that an unknown `for_each` will make, and at apply there are more, or none.{sign}"
        ),
        "Give `for_each` keys that are known in the plan, such as names or indexes, and use the unknown only inside \
         `content`. Or apply what it depends on first, with `-target`.",
    )
}

/// By a convention of providers, `x_all` is `x` merged with the provider's `default_x`.
fn merged_map(evidence: &Evidence) -> LikelyCause {
    let name = evidence.name();
    let own = name.strip_suffix("_all");
    let source = own.map_or_else(
        || format!("The provider builds `{name}` from other arguments."),
        |own| format!("The provider builds `{name}` from `{own}` and its own `default_{own}`."),
    );
    let own_in_plan = own.zip(evidence.plan.as_ref()).and_then(|(own, (_, after))| after.get(own));
    let is_shown = own_in_plan.is_some_and(|value| !value.is_wholly_known());
    cause(
        if is_shown { Shown } else { Likely },
        "One unknown value hides a whole map from the provider",
        format!(
            "{source} If one value there is unknown in the plan, it reads that map as empty, and plans `{name}` as complete without its keys."
        ),
        format!(
            "Make the values known in the plan: no `timestamp()`, and no attribute of a resource yet to be created. Or apply again. {}",
            report(evidence)
        ),
    )
}

fn upstream(evidence: &Evidence, likelihood: Likelihood) -> LikelyCause {
    cause(
        likelihood,
        "Another resource broke its own plan",
        format!(
            "If `{}` refers to another resource, that one may have been planned with one value and applied with another. \
             Terraform tolerates that from older providers, and then blames the resource that uses the value.",
            evidence.name()
        ),
        "Apply again. To find the resource, run with `TF_LOG=WARN` and look for \"tolerating it because it is using the legacy plugin SDK\".",
    )
}

fn unstable(evidence: &Evidence, likelihood: Likelihood) -> LikelyCause {
    cause(
        likelihood,
        "Its input changed between the plan and the apply",
        format!(
            "Apply evaluates `{}` again. A file that it reads, or something that the provider looks up, may differ by then.",
            evidence.name()
        ),
        "Build files before the plan, and give the apply the same files, variables and provider versions.",
    )
}

fn not_found(evidence: &Evidence) -> LikelyCause {
    cause(
        Likely,
        "The provider could not find what it had just made",
        "It read the object back, the service answered \"not found\", and the provider took it for deleted. The service may \
         lag, spell the name differently, or hide it from these credentials.",
        format!(
            "Look whether the object exists. If so it is missing from the state: import it before applying again. {}",
            report(evidence)
        ),
    )
}

fn action(from: &str, to: &str) -> LikelyCause {
    let is_replacement = |action: &str| action.contains("Then");
    if is_replacement(from) && is_replacement(to) {
        return cause(
            Likely,
            "`create_before_destroy` differs between the plan and the apply",
            "It spreads to all that a resource depends on, and the two graphs disagree on how far.",
            "Set `create_before_destroy` on this resource itself, as on those that depend on it.",
        );
    }
    let why = if from == "NoOp" || is_replacement(to) {
        "An argument looked unchanged in the plan, but has a new value at apply: the resource that it comes from changed more than it had planned."
    } else {
        "An argument was unknown in the plan, so it counted as a change. At apply it turned out to be what it was."
    };
    cause(Likely, "An argument's value is not what the plan took it for", why, APPLY_AGAIN)
}
