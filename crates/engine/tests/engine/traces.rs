use std::fmt::Write;

use insta::assert_snapshot;
use planscope_engine::Session;
use planscope_scenario::report::{Request, Response, SetRef, SetTrace, Shown, StageKind, Verdict};

use crate::configurations::{DYNAMIC_OVER_UNKNOWN, colliding, deferred_read, edited_header};
use crate::{ask, run, scenario};

pub fn trace(session: &mut Session, set: &SetRef) -> SetTrace {
    match ask(session, &Request::Trace(set.clone())) {
        Response::Trace(trace) => trace,
        other => panic!("{other:?}"),
    }
}

fn printed(trace: &SetTrace) -> String {
    let mut text = format!("{} ({:?})\n", trace.set.path, trace.recipe);
    for (index, stage) in trace.stages.iter().enumerate() {
        let mark = if index == trace.focus { " (focus)" } else { "" };
        writeln!(text, "\n{}{mark}: {}", stage.title, stage.sentence).unwrap();
        for element in stage.elements.iter().filter(|_| !stage.quiet) {
            let code = element.hash.as_ref().and_then(|hash| hash.code.as_deref()).unwrap_or("-");
            let line = element.range.as_ref().map_or(0, |range| range.start.line);
            let merged = element.merged_into.map(|kept| format!(", merged into {kept}")).unwrap_or_default();
            writeln!(text, "  #{} {code} {} (line {line}{merged})", element.thread, element.label).unwrap();
        }
        let Some(pairing) = stage.pairing.as_ref().filter(|_| !stage.quiet) else { continue };
        writeln!(text, "  against {}: {:?}", trace.stages[pairing.from].title, pairing.verdict).unwrap();
        for pair in &pairing.pairs {
            let side = |index: Option<usize>| index.map_or("-".into(), |index| index.to_string());
            let value = |value: &Option<Shown>| value.as_ref().map_or("-".into(), |value| value.text.clone());
            let leaves = pair.differences.iter().take(3);
            let leaves =
                leaves.map(|leaf| format!("; {} {} -> {}", leaf.path, value(&leaf.from), value(&leaf.to)));
            let leaves: String = leaves.collect();
            writeln!(text, "    {} {:?} {}{leaves}", side(pair.from), pair.kind, side(pair.to)).unwrap();
        }
    }
    text
}

fn of_top_finding(scenario: planscope_scenario::Scenario) -> (Session, SetTrace) {
    let (mut session, report) = run(scenario);
    let trace = trace(&mut session, report.findings[0].set.as_ref().unwrap());
    (session, trace)
}

#[test]
fn a_set_that_grows() {
    assert_snapshot!(printed(&of_top_finding(scenario(&[DYNAMIC_OVER_UNKNOWN])).1));
}

#[test]
fn an_element_that_does_not_correlate() {
    assert_snapshot!(printed(&of_top_finding(deferred_read()).1));
}

#[test]
fn elements_that_merge() {
    assert_snapshot!(printed(&of_top_finding(colliding()).1));
}

#[test]
fn a_set_inside_a_set_opens_and_leads_back() {
    let (mut session, outer) = of_top_finding(edited_header());
    let links = outer.stages[outer.focus].elements.iter().flat_map(|element| &element.sets);
    let [link] = links.collect::<Vec<_>>()[..] else { panic!("only one origin has headers") };
    assert_eq!((link.length, link.verdict), (Some(1), Verdict::Changed));
    let inner = trace(&mut session, &link.set);
    assert_eq!(inner.parent.as_ref(), Some(&outer.set));
    assert_snapshot!(printed(&outer) + "\n" + &printed(&inner));
}

/// The strings and codes are those that aws 6.46.0 leaks in its planned private data.
#[test]
fn shows_the_strings_that_the_real_provider_hashes() {
    let text = r#"
resource "terraform_data" "note" {}
resource "aws_security_group" "main" {
  ingress {
    from_port   = 443
    to_port     = 443
    protocol    = "tcp"
    cidr_blocks = ["0.0.0.0/0"]
  }
  ingress {
    from_port   = 22
    to_port     = 22
    protocol    = "tcp"
    description = terraform_data.note.id
  }
}
"#;
    let (mut session, report) = run(scenario(&[text]));
    let trace = trace(&mut session, &report.steps[1].sets[0].set);
    let planned = trace.stages.iter().find(|stage| stage.kind == StageKind::Planned).unwrap();
    let hashes = planned.elements.iter().map(|element| element.hash.as_ref().unwrap());
    let mut hashes: Vec<(String, _)> = hashes
        .map(|hash| (hash.parts.iter().map(|part| &*part.text).collect(), hash.code.as_deref()))
        .collect();
    hashes.sort();
    let expected = [
        ("22-22-tcp-false-74D93920-ED26-11E3-AC10-0800200C9A66-".into(), Some("~718342155")),
        ("443-443-tcp-false-0.0.0.0/0-".into(), Some("2617001939")),
    ];
    assert_eq!(hashes, expected);
}

#[test]
fn a_set_that_is_not_there_is_refused() {
    let (mut session, _) = run(scenario(&[DYNAMIC_OVER_UNKNOWN]));
    for (step, path) in
        [(1, "name"), (1, "egress[99].cidr_blocks"), (1, "]["), (1, ""), (0, "egress"), (99, "egress")]
    {
        let set = SetRef { step, address: "aws_security_group.out".into(), path: path.into() };
        assert!(matches!(ask(&mut session, &Request::Trace(set)), Response::Failed(_)), "{path}");
    }
}
