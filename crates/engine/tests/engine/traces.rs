use insta::assert_snapshot;
use planscope_engine::Session;
use planscope_explain::write_trace;
use planscope_render::Page;
use planscope_scenario::report::{Request, Response, SetElement, SetRef, SetStepKind, SetTrace, Verdict};

use crate::configurations::{DYNAMIC_OVER_UNKNOWN, colliding, deferred_read, edited_header};
use crate::{ask, run, scenario};

pub fn trace(session: &mut Session, set: &SetRef) -> SetTrace {
    match ask(session, &Request::Trace(set.clone())) {
        Response::Trace(trace) => trace,
        other => panic!("{other:?}"),
    }
}

fn printed(trace: &SetTrace) -> String {
    let mut page = Page::default();
    write_trace(page.push(&format!("{:?}, opens at {:?}\n", trace.recipe, trace.focus)), trace);
    page.finish()
}

pub fn elements(trace: &SetTrace, kind: SetStepKind) -> impl Iterator<Item = &SetElement> {
    let steps = trace.steps.iter().filter(move |step| step.kind == kind);
    steps.flat_map(|step| &step.elements.rows).flat_map(|row| &row.to)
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
    let links = elements(&outer, SetStepKind::Plan).flat_map(|element| &element.sets);
    let [link] = links.collect::<Vec<_>>()[..] else { panic!("only one origin has headers") };
    assert_eq!((link.length, link.verdict), (Some(1), Verdict::Changed));
    let inner = trace(&mut session, &link.set);
    assert_eq!(inner.trail.iter().map(|outer| &outer.set).collect::<Vec<_>>(), [&outer.set]);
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
    let hashes = elements(&trace, SetStepKind::Hashing).map(|element| element.hash.as_ref().unwrap());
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

#[test]
fn a_failure_over_a_secret_shows_neither_the_secret_nor_its_code() {
    let mut secret = deferred_read();
    for text in secret.revisions.iter_mut().flat_map(|revision| revision.files.values_mut()) {
        *text = text.replace("\"x-token\"", "sensitive(\"hunter2\")");
    }
    let (mut session, outer) = of_top_finding(secret);
    assert_eq!(outer.focus, SetStepKind::Check);
    let inner = trace(&mut session, &SetRef { path: "origin[0].custom_header".into(), ..outer.set.clone() });
    for trace in [outer, inner] {
        let seen = format!("{trace:?}");
        let longest_number = seen.split(|letter: char| !letter.is_ascii_digit()).map(str::len).max();
        assert!(!seen.contains("hunter2") && longest_number < Some(6), "{}", printed(&trace));
    }
}
