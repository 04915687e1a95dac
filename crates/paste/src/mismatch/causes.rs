//! Why the two diffs differ.

use planscope_scenario::report::Likelihood::{Likely, Possible, Shown};
use planscope_scenario::report::LikelyCause;
use planscope_scenario::{Behaviour, Terraform};

use super::Mismatch;
use super::pairing::Change;
use crate::advice::{APPLY_AGAIN, cause, first_with};

pub fn of(mismatch: &Mismatch, culprit: Option<&Change>, terraform: Option<Terraform>) -> Vec<LikelyCause> {
    let Some(change) = culprit else { return without_culprit(mismatch, terraform) };
    let name = &change.name;
    let cause = match change.unmarked_set() {
        Some((set, planned, applied)) if change.was_unknown() => {
            let inner = if change.is_in_marked_set() {
                "Only the inner element was marked provisional with `~`. "
            } else {
                ""
            };
            cause(
                Shown,
                "An unknown inside a block inside a set",
                format!(
                    "`{name}` was unknown in the plan, so a stand-in went into the hash code of its `{set}`. {inner}At \
                     apply the real value changed the code from {planned} to {applied}, and Terraform took it for another element."
                ),
                upgrade(terraform),
            )
        }
        Some((set, planned, applied)) => cause(
            Shown,
            "A value that looked known changed before the apply",
            format!(
                "`{name}` has another value at apply, which changed the hash code of its `{set}` from {planned} to \
                 {applied}. It may come from `timestamp()` or `uuid()`, or from a resource that this apply changed first."
            ),
            format!("Make `{name}` stable, or apply what it depends on first, with `-target`."),
        ),
        None if change.planned.is_none() => cause(
            Likely,
            "A value it depends on changed earlier in the same apply",
            format!(
                "The plan saw no change to `{name}`, but the apply does: what it is computed from was planned as unchanged, and then changed."
            ),
            APPLY_AGAIN,
        ),
        None if change.applied.is_none() && change.was_unknown() => cause(
            Likely,
            "An unknown turned out to be what it was",
            format!(
                "`{name}` was unknown in the plan, so it counted as a change. At apply there was nothing to change."
            ),
            APPLY_AGAIN,
        ),
        None if change.applied.is_none() => cause(
            Likely,
            "The planned change to it was gone by the apply",
            format!(
                "The plan changes `{name}`, but the apply does not. The value moved in between, or `ignore_changes` hid it from one of the two diffs."
            ),
            format!("Look for `{name}` in `ignore_changes`. Otherwise plan and apply again."),
        ),
        None => cause(
            Possible,
            "Its value changed between the plan and the apply",
            format!("`{name}` differs, and with it what the provider does to the resource."),
            APPLY_AGAIN,
        ),
    };
    vec![cause]
}

fn upgrade(terraform: Option<Terraform>) -> String {
    let behaviour = Behaviour::NestedUnknownsMarkSetElements;
    if terraform.is_some_and(|terraform| terraform.has(behaviour)) {
        return APPLY_AGAIN.to_owned();
    }
    format!(
        "Use Terraform {} or later, which marks the outer element too. Until then, a second apply succeeds, as the value is known by then.",
        first_with(behaviour)
    )
}

fn without_culprit(mismatch: &Mismatch, terraform: Option<Terraform>) -> Vec<LikelyCause> {
    let mut steps = mismatch.blamed_key().split('.');
    let (field, code) = (steps.next().unwrap_or_default(), steps.next().unwrap_or_default());
    let is_in_set = code.len() > 4 && code.bytes().all(|byte| byte.is_ascii_digit());
    let mut causes = vec![];
    if is_in_set {
        causes.push(cause(
            if terraform.is_some_and(|terraform| terraform.has(Behaviour::NestedUnknownsMarkSetElements)) { Possible } else { Likely },
            "An element got another hash code",
            format!("The key is in the element {code} of the set `{field}`. Any field of that element may have changed, such as an unknown in a block inside it."),
            upgrade(terraform),
        ));
    }
    causes.push(cause(
        if is_in_set { Possible } else { Likely },
        "A value it depends on changed earlier in the same apply",
        "Apply evaluates the resource again, and the new diff must have the keys of the planned one, and agree on whether to replace.",
        APPLY_AGAIN,
    ));
    causes
}
