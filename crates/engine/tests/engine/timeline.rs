//! One scenario across versions, as the page asks for it.

use planscope_engine::Session;
use planscope_scenario::report::{Choice, Reach, Request, Response, Status, Timeline};
use planscope_scenario::{Scenario, Terraform};

use crate::{ask, run, scenario};

fn on(terraform: &str, texts: &[&str]) -> Scenario {
    let mut scenario = scenario(texts);
    Choice::Terraform(terraform.parse().unwrap()).apply(&mut scenario);
    scenario
}

fn timeline(scenario: &Scenario) -> Timeline {
    let (mut session, request) = (Session::default(), Request::Compare(scenario.clone(), Reach::Everything));
    let mut runs = 0;
    loop {
        let Response::Timeline(timeline) = ask(&mut session, &request) else { panic!("no timeline") };
        assert!(timeline.runs <= runs + 1, "one request makes one run");
        runs = timeline.runs;
        if timeline.is_complete {
            assert_eq!(timeline.settled, timeline.total);
            return timeline;
        }
    }
}

/// A line for each stretch, after a line for each of its causes.
fn track(scenario: &Scenario, subject: &str) -> String {
    let timeline = timeline(scenario);
    let track = timeline.tracks.iter().find(|track| track.subject == subject).unwrap();
    let lines = track.stretches.iter().flat_map(|stretch| {
        let current = if stretch.is_current { " (current)" } else { "" };
        let causes = stretch.causes.iter().map(|cause| format!("  {cause}\n"));
        causes.chain([format!("{}: {}{current}\n", stretch.label, stretch.outcome.summary)])
    });
    lines.collect()
}

const GUARDED_NULL: &str = r#"
variable "limits" { default = null }
output "is_capped" { value = var.limits != null && var.limits.cap > 0 }
"#;

#[test]
fn names_the_one_behaviour_behind_a_change() {
    let scenario = scenario(&[GUARDED_NULL]);
    insta::assert_snapshot!(track(&scenario, "Terraform") + &track(&scenario, "OpenTofu"), @"
    0.6 to 0.11: Not comparable
      From 0.12.0: The language is HCL 2, with typed values and expressions outside strings.
    0.12 to 1.11: Plan fails
      From 1.12.0: `&&` and `||` ignore errors on one side when the other side decides the result.
    1.12 to 1.15: No problem found (current)
    1.6 to 1.9: Plan fails
      From 1.10.0: `&&` and `||` ignore errors on one side when the other side decides the result.
    1.10 to 1.11: No problem found
    ");
}

#[test]
fn a_scenario_that_upgrades_on_its_way_is_on_no_stretch() {
    let mut scenario = scenario(&[GUARDED_NULL, GUARDED_NULL]);
    scenario.revisions[0].terraform = Terraform::new(1, 13, 5);
    assert!(!track(&scenario, "Terraform").contains("(current)"));
}

#[test]
fn one_run_stands_for_the_releases_that_answer_alike() {
    let timeline = timeline(&scenario(&[GUARDED_NULL]));
    assert!(timeline.runs * 3 < timeline.total, "{} runs for {} versions", timeline.runs, timeline.total);
}

#[test]
fn missing_syntax_is_not_comparable_and_required_version_is_set_aside() {
    let main = r#"
        terraform { required_version = "~> 1.15.0" }
        output "a" { value = startswith("ab", "a") }
    "#;
    insta::assert_snapshot!(track(&scenario(&[main]), "Terraform"), @"
    0.6 to 1.2: Not comparable
      From 1.3.0: There are the functions `endswith`, `startswith` and `timecmp`.
    1.3 to 1.15: No problem found (current)
    ");
}

#[test]
fn other_values_are_a_change_of_outcome() {
    let main = r#"resource "null_resource" "a" { triggers = { rest = substr("abc", 1, 0) } }"#;
    insta::assert_snapshot!(track(&scenario(&[main]), "Terraform"), @"
    0.6 to 0.11: Not comparable
      From 0.12.0: The language is HCL 2, with typed values and expressions outside strings.
    0.12: No problem found
      From 0.13.0: `substr` with a length of 0 gives an empty string, and not the rest of the string.
    0.13 to 1.15: No problem found (current)
    ");
}

const UNKNOWN_IN_NESTED_SET: &str = r#"
resource "aws_iam_user" "marker" { name = "marker" }
resource "aws_waf_byte_match_set" "probe" {
  name = "probe"
  byte_match_tuples {
    text_transformation   = "NONE"
    positional_constraint = "CONTAINS"
    target_string         = "x"
    field_to_match {
      type = "HEADER"
      data = "${aws_iam_user.marker.unique_id}"
    }
  }
}
"#;

#[test]
fn an_unknown_in_a_nested_set_fails_until_0_8() {
    insta::assert_snapshot!(track(&on("0.7.13", &[UNKNOWN_IN_NESTED_SET]), "Terraform"), @"
    0.6: Not comparable
      From 0.7.0: The providers built into Terraform have the resources and arguments of 0.7.
    0.7: Apply fails (current)
      From 0.8.0: A set element's code is marked `~`, as provisional, when an unknown is anywhere inside it, and not only in its own fields.
    0.8 to 1.15: No problem found
    ");
}

#[test]
fn a_map_used_as_a_block_is_never_called_fixed() {
    let main = r#"
resource "aws_sqs_queue" "dead" { name = "dead" }
locals {
  letters = { target_arn = "${aws_sqs_queue.dead.arn}" }
}
resource "aws_lambda_function" "worker" {
  function_name      = "worker"
  role               = "arn:aws:iam::123456789012:role/worker"
  handler            = "main.run"
  runtime            = "python3.6"
  s3_bucket          = "code"
  s3_key             = "worker.zip"
  dead_letter_config = ["${local.letters}"]
}
"#;
    insta::assert_snapshot!(track(&on("0.11.14", &[main]), "Terraform"), @"
    0.6 to 0.10.2: Not comparable
      From 0.10.3: There are local values.
    0.10.3 to 0.11: Validate fails (current)
      From 0.12.0: The language is HCL 2, with typed values and expressions outside strings.
      The provider changes with it, from aws 2.30.0 to 6.46.0.
    0.12 to 1.15: Not comparable
    ");
}

#[test]
fn a_splat_goes_wrong_between_two_boundaries() {
    let main = r#"
resource "aws_iam_user" "member" {
  count = 11
  name  = "member-${count.index}"
}
resource "aws_iam_access_key" "member" {
  count = 11
  user  = "${element(aws_iam_user.member.*.id, count.index)}"
}
"#;
    insta::assert_snapshot!(track(&on("0.7.8", &[main]), "Terraform"), @"
    0.6 to 0.7.6: No problem found
      From 0.7.7: During an apply, a splat lists instances in the text order of their indexes: 0, 1, 10, 11, 2.
    0.7.7 to 0.7.9: The diff returns (current)
      Only before 0.7.10: During an apply, a splat lists instances in the text order of their indexes: 0, 1, 10, 11, 2.
    0.7.10 to 1.15: No problem found
    ");
}

/// The two revisions of a recorded case.
fn recorded(name: &str, terraform: &str) -> Scenario {
    let texts = ["config", "edit"].map(|folder| {
        let cases = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/cases/versions");
        std::fs::read_to_string(format!("{cases}/{name}/{folder}/main.tf")).unwrap()
    });
    on(terraform, &[&texts[0], &texts[1]])
}

#[test]
fn an_untouched_rule_with_an_empty_block_fails_until_1_4() {
    insta::assert_snapshot!(track(&recorded("rule-group-edit-1.3.9", "1.3.9"), "Terraform"), @"
    0.6 to 0.11: Not comparable
      From 0.12.0: The language is HCL 2, with typed values and expressions outside strings.
      The provider changes with it, from aws 2.30.0 to 6.46.0.
    0.12 to 1.3: Step 2: Apply fails (current)
      From 1.4.0: After a refresh, a null list or set of blocks becomes an empty one.
    1.4 to 1.15: No problem found
    ");
}

#[test]
fn an_element_behind_a_deferred_data_source_fails_on_every_release() {
    let mut scenario = recorded("origin-behind-deferred-data-1.15.5", "1.15.5");
    insta::assert_snapshot!(track(&scenario, "Terraform"), @"
    0.6 to 0.11: Not comparable
      From 0.12.0: The language is HCL 2, with typed values and expressions outside strings.
    0.12: Step 2: Apply fails
      From 0.13.0: A data source with `depends_on` is put off until apply only if what it names has changes, and not in every plan.
    0.13 to 1.15: Step 2: Apply fails (current)
    ");
    for text in scenario.revisions.iter_mut().flat_map(|revision| revision.files.values_mut()) {
        *text = text.replace("depends_on = [aws_sqs_queue.events]", "");
    }
    assert!(run(scenario).1.steps.iter().all(|step| step.status != Status::Error));
}

#[test]
fn names_the_attributes_behind_a_change_between_packs() {
    let main = include_str!("../../../../examples/04-headers-kept-as-a-list/config/main.tf");
    let mut scenario = on("0.11.14", &[main]);
    Choice::Provider("aws".into(), "2.0.0".parse().unwrap()).apply(&mut scenario);
    insta::assert_snapshot!(track(&scenario, "aws"), @"
    1.29.0 to 1.60.0: No problem found
      From 2.0.0: `default_cache_behavior` is a list, so its order counts (in `aws_cloudfront_distribution`).
      From 2.0.0: `forwarded_values` is a list, so its order counts (in `aws_cloudfront_distribution.default_cache_behavior`).
    2.0.0: The diff returns (current)
      From 2.5.0: `whitelisted_names` is a set, so its order no longer counts (in `aws_cloudfront_distribution.default_cache_behavior.forwarded_values.cookies`).
      From 2.5.0: `headers` is a set, so its order no longer counts (in `aws_cloudfront_distribution.default_cache_behavior.forwarded_values`).
    2.5.0 to 2.30.0: No problem found
    ");
}

#[test]
fn the_quiet_comparison_needs_nothing_that_the_run_did_not() {
    for scenario in [on("1.15.5", &[UNKNOWN_IN_NESTED_SET]), on("0.7.13", &[UNKNOWN_IN_NESTED_SET])] {
        let (mut session, _) = run(scenario.clone());
        let request = Request::Compare(scenario, Reach::AtHand);
        let answers = std::iter::repeat_with(|| match session.handle(request.clone()) {
            Response::Timeline(timeline) => timeline,
            other => panic!("{other:?}"),
        });
        let timeline = answers.take(100).find(|timeline| timeline.is_complete).unwrap();
        assert!(timeline.tracks[0].stretches.iter().any(|stretch| stretch.is_current));
    }
}

#[test]
fn two_runs_open_where_they_part() {
    let choices = [Terraform::new(1, 11, 2), Terraform::new(1, 12, 0)].map(Choice::Terraform);
    let request = Request::Contrast(scenario(&[GUARDED_NULL]), choices);
    let Response::Contrast(contrast) = ask(&mut Session::default(), &request) else { panic!("no contrast") };
    let step = &contrast.steps[contrast.parting];
    assert_eq!(step.title, "Plan");
    assert_eq!(step.sides.each_ref().map(|side| side.status), [Some(Status::Error), Some(Status::Changes)]);
    assert!(step.sides[0].lines.contains(&(true, "Error: Attempt to get attribute from null value".into())));
    assert_eq!(contrast.steps[contrast.parting + 1].sides[0].status, None);
}

#[test]
fn offers_a_release_that_fits() {
    let requires = |constraint: &str| format!("terraform {{ required_version = \"{constraint}\" }}\n");
    for (chosen, main, expected) in [
        ("1.15.5", requires("~> 1.3.0"), Some("1.3.9")),
        ("1.15.5", requires("= 1.6.2"), Some("1.6.2")),
        ("1.15.5", requires("< 0.12"), Some("0.11.14")),
        ("1.3.9", requires(">= 1.5") + "check \"a\" {}", Some("1.15.5")),
        ("opentofu-1.11.5", requires("< 1.10"), Some("opentofu-1.9.1")),
        ("1.15.5", requires("> 2, < 1"), None),
        ("1.15.5", "variable \"a\" { type = \"list\" }".into(), Some("0.11.14")),
        (
            "1.15.5",
            requires(">= 0.10") + "resource \"a_b\" \"c\" { tags { \"d\" = \"${var.e}\" } }",
            Some("0.11.14"),
        ),
        ("1.15.5", "output \"a\" { value = \"${var.b}\" }\noutput \"c\" { value = var.d }".into(), None),
        ("1.15.5", "output \"a\" { valeu = 1 }".into(), None),
        ("0.11.14", "output \"a\" { value = var.b }".into(), Some("1.15.5")),
        ("0.11.14", "output \"a\" { value = \"${list(var.b[c])}\" }".into(), None),
    ] {
        let (mut session, _) = run(on(chosen, &[&main]));
        let Response::Offer(offer) = session.handle(Request::Offer(0)) else { panic!("no answer") };
        assert_eq!(offer.map(|offer| offer.terraform.to_string()).as_deref(), expected, "{main}");
    }
}
