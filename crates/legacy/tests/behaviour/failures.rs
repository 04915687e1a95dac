//! The famous failures, on other resources than those that they were reported on.

use planscope_core::legacy::MismatchReason;
use planscope_scenario::{Behaviour, Returned, Switch, Tweak};

use crate::{CLEAN, assert_prints, assert_statuses, run, run_one, scenario};

const NESTED_UNKNOWN: &str = r#"
resource "aws_sqs_queue" "tokens" { name = "tokens" }

resource "aws_waf_byte_match_set" "tokens" {
  name = "tokens"

  byte_match_tuples {
    positional_constraint = "EXACTLY"
    text_transformation   = "NONE"

    field_to_match {
      type = "HEADER"
      data = "x-${aws_sqs_queue.tokens.id}"
    }
  }
}"#;

#[test]
fn an_unknown_in_a_set_inside_a_set_fails_until_0_8() {
    for version in ["0.7.0", "0.7.7", "0.7.13"] {
        let run = run_one(version, NESTED_UNKNOWN);
        assert_statuses(&run, "Ok Changes Error");
        // The CRC-32 of `data:x-${aws_sqs_queue.tokens.id};type:HEADER;`, and of the element around it.
        assert_prints(&run.steps[1], "byte_match_tuples.2191610113.field_to_match.~2000727699.data");
        assert_prints(
            &run.steps[2],
            "attribute mismatch: byte_match_tuples.2191610113.positional_constraint",
        );
        let mismatches = &run.steps[2].legacy.as_ref().unwrap().mismatches;
        assert!(matches!(mismatches[0].reason, MismatchReason::Missing(_)));
    }
    for version in ["0.8.0", "0.9.11"] {
        let run = run_one(version, NESTED_UNKNOWN);
        assert_statuses(&run, CLEAN);
        assert_prints(&run.steps[1], "byte_match_tuples.~2191610113.field_to_match.~2000727699.data");
    }
}

#[test]
fn one_row_of_the_table_decides_it() {
    let mut scenario = scenario("0.7.13", &[NESTED_UNKNOWN]);
    scenario.revisions[0].terraform.switched = Some(Behaviour::NestedUnknownsMarkSetElements);
    assert_statuses(&run(&scenario), CLEAN);
}

#[test]
fn applying_again_gets_past_it() {
    assert_statuses(&run(&scenario("0.7.13", &[NESTED_UNKNOWN; 2])), &format!("Ok Changes Error {CLEAN}"));
}

#[test]
fn a_list_that_the_api_reorders_never_settles_but_a_set_does() {
    let text = r#"
      resource "aws_iam_openid_connect_provider" "login" {
        url             = "https://login.example.com"
        client_id_list  = ["web", "cli"]
        thumbprint_list = ["b", "c", "a"]
      }"#;
    let tweak = |switch| Tweak {
        subject: "aws_iam_openid_connect_provider".into(),
        path: "thumbprint_list".into(),
        switch,
    };
    let mut scenario = scenario("0.11.14", &[text; 2]);
    scenario.tweaks = vec![tweak(Switch::Returned(Returned::Sorted))];
    let as_list = run(&scenario);
    assert_statuses(&as_list, "Ok Changes Ok Changes Ok Changes Ok Changes");
    assert_prints(&as_list.steps[7], r#"thumbprint_list.0: "a" => "b" thumbprint_list.1: "b" => "c""#);
    scenario.tweaks.push(tweak(Switch::Set));
    assert_statuses(&run(&scenario), &format!("{CLEAN} Ok Empty Ok Empty"));
}

#[test]
fn cookie_names_settle_on_either_side_of_aws_2_0_to_2_4() {
    let text = include_str!("../../../../tests/cases/legacy/headers-presorted-aws-2.1.0/config/main.tf");
    let text =
        text.replace(r#"forward = "none""#, r#"forward = "whitelist" whitelisted_names = ["sid", "cart"]"#);
    for (aws, last) in [("1.60.0", "Empty"), ("2.0.0", "Changes"), ("2.4.0", "Changes"), ("2.5.0", "Empty")] {
        let mut scenario = scenario("0.11.14", &[&text]);
        scenario.revisions[0].providers.insert("aws".into(), aws.parse().unwrap());
        let run = run(&scenario);
        assert_statuses(&run, &format!("Ok Changes Ok {last}"));
        let is_derived =
            run.steps[0].assumptions.iter().any(|assumption| assumption.message.contains("derived"));
        assert_eq!(is_derived, aws != "1.60.0");
    }
}

fn bucket_logging(target: &str, block: &str) -> String {
    format!(
        r#"
        resource "aws_s3_bucket" "logs" {{}}
        locals {{
          logging = {{ target_bucket = "{target}" }}
        }}
        resource "aws_s3_bucket" "site" {{
          {block}
        }}"#
    )
}

#[test]
fn a_local_map_with_an_unknown_is_no_block_until_dynamic() {
    let (unknown, assigned) = ("${aws_s3_bucket.logs.id}", r#"logging = ["${local.logging}"]"#);
    for version in ["0.10.3", "0.11.0", "0.11.15"] {
        let run = run_one(version, &bucket_logging(unknown, assigned));
        assert_statuses(&run, "Error");
        assert_prints(
            &run.steps[0],
            r#"aws_s3_bucket.site: "logging.0.target_bucket": required field is not set"#,
        );
        let block = &run.steps[0].legacy.as_ref().unwrap().unknown_blocks[0];
        assert_eq!(
            (&*block.text, block.unknown.origin().unwrap().root().to_string()),
            ("${local.logging}", "aws_s3_bucket.logs.id".into())
        );
        assert_statuses(&run_one(version, &bucket_logging("logs", assigned)), CLEAN);
    }
    let dynamic = "dynamic \"logging\" {\nfor_each = [local.logging]\ncontent {\ntarget_bucket = logging.value.target_bucket\n}\n}";
    let mut scenario = scenario("0.12.31", &[&bucket_logging(unknown, dynamic)]);
    scenario.revisions[0].providers.insert("aws".into(), "2.30.0".parse().unwrap());
    assert_statuses(&run(&scenario), CLEAN);
}

fn alarms(count: usize) -> String {
    format!(
        r#"
        resource "aws_iam_group" "shift" {{
          count = {count}
          name  = "shift-${{count.index}}"
        }}
        resource "aws_sns_topic" "shift" {{
          count        = {count}
          name         = "topic-${{count.index}}"
          display_name = "${{element(aws_iam_group.shift.*.name, count.index)}}"
        }}"#
    )
}

#[test]
fn a_splat_is_sorted_as_text_from_0_7_7_to_0_7_9() {
    for version in ["0.7.7", "0.7.9"] {
        let run = run_one(version, &alarms(11));
        assert_statuses(&run, "Ok Changes Ok Changes");
        assert_prints(&run.steps[3], r#"~ aws_sns_topic.shift.2 display_name: "shift-10" => "shift-2""#);
        assert_prints(&run.steps[3], "0 to add, 9 to change");
        assert_eq!(run.steps[2].legacy.as_ref().unwrap().sorted_splats[0].order[..4], [0, 1, 10, 2]);
        assert_statuses(&run_one(version, &alarms(10)), CLEAN);
    }
    for version in ["0.6.16", "0.7.6", "0.7.10", "0.11.14"] {
        assert_statuses(&run_one(version, &alarms(11)), CLEAN);
    }
}
