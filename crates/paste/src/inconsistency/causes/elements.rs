//! Why a set element "does not correlate" with any other.

use planscope_explain::words::listed;
use planscope_explain::{Difference, described};
use planscope_scenario::Behaviour;
use planscope_scenario::report::Likelihood::{Likely, Possible, Shown};
use planscope_scenario::report::LikelyCause;
use planscope_value::Value;

use super::{dynamic_block, names, report, upstream};
use crate::advice::{APPLY_AGAIN, cause, first_with};
use crate::go_syntax::Quoted;
use crate::inconsistency::evidence::{Evidence, Planned, empty_block, is_placeholder, paths};
use crate::inconsistency::problem::Problem;

pub fn causes(evidence: &Evidence, element: &Quoted, planned: Option<&Planned>) -> Vec<LikelyCause> {
    if evidence.is_after_apply() {
        return after_apply(evidence, &element.value);
    }
    let grew = evidence.problems().any(|problem| matches!(problem, Problem::Length { .. }));
    let names_placeholder = evidence.elements().any(|(_, element)| is_placeholder(&element.value));
    if grew || names_placeholder {
        return vec![dynamic_block(evidence, names_placeholder), upstream(evidence, Possible)];
    }
    let mut causes: Vec<_> = [
        state_read_twice(evidence, element, planned),
        unknown_neighbour(evidence, element, planned),
        own_unknown(&element.value),
        filled_in(evidence, &element.value),
        empty_or_null(&element.value),
    ]
    .into_iter()
    .flatten()
    .collect();
    if causes.iter().any(|cause| cause.likelihood == Shown) {
        causes.retain(|cause| cause.likelihood == Shown);
    } else if causes.len() < 3 {
        causes.push(upstream(evidence, if causes.is_empty() { Likely } else { Possible }));
    }
    causes
}

/// Nobody edited the element, if the plan changes only its blanks.
fn only_blanks(planned: Option<&Planned>) -> Option<String> {
    let changes = planned?.changes.as_ref().filter(|changes| changes.iter().all(Difference::is_blank))?;
    let named: Vec<_> = changes.iter().filter(|leaf| !leaf.path.contains('(')).map(described).collect();
    let detail = if named.is_empty() { "only empty values differ".to_owned() } else { listed(&named) };
    Some(format!(" The pasted plan removes and adds this element although nobody edited it: {detail}."))
}

fn state_read_twice(evidence: &Evidence, element: &Quoted, planned: Option<&Planned>) -> Option<LikelyCause> {
    let fix = Behaviour::RefreshNormalisesBlocks;
    if evidence.terraform.is_some_and(|terraform| terraform.has(fix)) {
        return None;
    }
    let block = evidence.elements().find_map(|(_, element)| empty_block(&element.value));
    let (likelihood, sign) = match (block, only_blanks(planned)) {
        (Some(block), untouched) => (
            if untouched.is_some() && evidence.terraform.is_some() { Shown } else { Likely },
            format!(
                "This element has an empty `{block} {{}}` that could hold further blocks.{}",
                untouched.unwrap_or_default()
            ),
        ),
        (None, _) if !element.is_whole => (
            Possible,
            "It takes an empty block such as `a {}`, which may be in the part that is cut off.".to_owned(),
        ),
        (None, _) => return None,
    };
    let version = evidence
        .terraform
        .map_or_else(String::new, |terraform| format!(" The paste is from {}.", terraform.title()));
    Some(cause(
        likelihood,
        format!("Terraform before {} reads the state in two ways", first_with(fix)),
        format!(
            "{sign} The plan sees a null inside such a block where the apply sees an empty list, so an edit to any `{}` \
             rebuilds this one differently each time.{version}",
            evidence.name()
        ),
        format!("Use Terraform {} or later. Until then, plan with `-refresh=false`.", first_with(fix)),
    ))
}

fn unknown_neighbour(
    evidence: &Evidence,
    element: &Quoted,
    planned: Option<&Planned>,
) -> Option<LikelyCause> {
    let nulls = paths(&element.value, Value::is_null);
    let unknowns = planned.map(|planned| &planned.other_unknowns);
    if (nulls.is_empty() && element.is_whole)
        || !element.value.is_wholly_known()
        || unknowns.is_some_and(Vec::is_empty)
    {
        return None;
    }
    let name = evidence.name();
    let untouched = only_blanks(planned);
    let reads: Vec<_> = evidence.late_reads.iter().map(|address| format!("`{address}`")).collect();
    let here = if nulls.is_empty() { String::new() } else { format!(", like {} here", names(&nulls)) };
    let why = [
        Some(format!(
            "If another `{name}` holds an unknown, the provider plans the whole set afresh, and empty strings come \
             back as null{here}. At apply the unknown turns out unchanged, so the old elements stay, with `\"\"`. \
             The error names an innocent element."
        )),
        unknowns
            .map(|paths| format!(" In the pasted plan another `{name}` has an unknown {}.", names(paths))),
        untouched.clone(),
        (!reads.is_empty())
            .then(|| format!(" The log shows {} being read only during the apply.", listed(&reads))),
    ];
    let why: String = why.into_iter().flatten().collect();
    let has_rival = empty_block(&element.value).is_some() && reads.is_empty();
    let likelihood = match unknowns {
        Some(_) if untouched.is_some() => Shown,
        None if nulls.is_empty()
            || (has_rival
                && evidence.terraform.is_none_or(|it| !it.has(Behaviour::RefreshNormalisesBlocks))) =>
        {
            Possible
        }
        _ => Likely,
    };
    Some(cause(
        likelihood,
        format!("An unknown in another `{name}` turned out unchanged"),
        why,
        "Keep that value known in the plan. If it comes from a data source, narrow the `depends_on` that puts off the read, \
         or read it outside the module. Or apply again.",
    ))
}

fn own_unknown(element: &Value) -> Option<LikelyCause> {
    let unknowns = paths(element, |leaf| !leaf.is_wholly_known());
    (!unknowns.is_empty()).then(|| {
        cause(
            Likely,
            "The provider plans the element differently once all of it is known",
            format!(
                "The plan does not know {}. An unknown may become anything, so it is one of the other fields that differs: \
                 typically null against `\"\"`, 0 or a default.",
                names(&unknowns)
            ),
            format!("Set the element's optional fields yourself. {APPLY_AGAIN}"),
        )
    })
}

fn empty_or_null(element: &Value) -> Option<LikelyCause> {
    let empty = names(&paths(element, |leaf| leaf.as_str() == Some("")));
    (!empty.is_empty() && element.is_wholly_known()).then(|| {
        cause(
            Likely,
            "An empty string in the plan is null at apply",
            format!(
                "The plan kept the element as the state has it, with `\"\"` for {empty}. If anything in the set has \
                 changed by the apply, the provider builds each element afresh, with null for what is not set."
            ),
            APPLY_AGAIN,
        )
    })
}

fn filled_in(evidence: &Evidence, element: &Value) -> Option<LikelyCause> {
    let computed = evidence.computed_fields(element);
    (!computed.is_empty()).then(|| {
        cause(
            Possible,
            "The provider fills in a computed field differently",
            format!("The provider may choose {} itself, and in a set it can take the value from the wrong element.", names(&computed)),
            format!("Set {} in each `{}`.", names(&computed), evidence.name()),
        )
    })
}

fn after_apply(evidence: &Evidence, element: &Value) -> Vec<LikelyCause> {
    let blanks = paths(element, |leaf| {
        leaf.is_null()
            || leaf.as_str() == Some("")
            || (leaf.ty().is_collection() && leaf.is_known() && leaf.element_count() == 0)
    });
    let shrank = evidence.problems().any(|problem| matches!(problem, Problem::Length { .. }));
    let next = format!(
        "The change was made. Run a plan to see what the service holds, and write exactly that. {}",
        report(evidence)
    );
    let filled = (!blanks.is_empty() && !names(&blanks).is_empty()).then(|| {
        cause(
            Likely,
            "The service fills in what was left empty",
            format!("The element leaves {} null or empty, and it may have come back with a default, or as another kind of empty.", names(&blanks)),
            format!("Set {} yourself.", names(&blanks)),
        )
    });
    let rewritten = cause(
        if filled.is_some() && !shrank { Possible } else { Likely },
        "The service rewrites or drops the element",
        "It may change the case, spelling or order of a value, or ignore an element that it does not support.",
        next,
    );
    filled.into_iter().chain([rewritten]).chain(filled_in(evidence, element)).collect()
}
