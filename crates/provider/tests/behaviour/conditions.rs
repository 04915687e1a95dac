//! Rules that hold under a condition, and made-up values that other resources go on to use.

use serde_json::json;

use crate::support::{check, output, scenario};

#[test]
fn only_a_downgrade_replaces_a_cache() {
    let cache = |version| {
        format!(
            r#"resource "aws_elasticache_replication_group" "c" {{
                replication_group_id = "c"
                description          = "c"
                engine_version       = "{version}"
            }}"#
        )
    };
    check(
        &scenario(&[&cache("7.0"), &cache("7.1"), &cache("7.0")]),
        &[
            "edit-plan: update aws_elasticache_replication_group.c engine_version",
            "edit2-plan: delete-create aws_elasticache_replication_group.c .engine_version",
        ],
    );
}

#[test]
fn a_listener_that_forwards_nowhere_fails_in_the_plan() {
    let text = r#"resource "aws_lb_listener" "l" {
        load_balancer_arn = "arn:aws:elasticloadbalancing:us-east-1:123456789012:loadbalancer/app/a/1"
        default_action { type = "forward" }
    }"#;
    let error = "plan: Invalid Attribute Combination\n\nEither \"default_action[0].target_group_arn\" or \
                 \"default_action[0].forward\" must be specified when \"default_action[0].type\" is \"forward\".\
                 \n\nPath: default_action[0].type";
    check(&scenario(&[text]), &[error]);
}

#[test]
fn the_providers_own_checks_read_an_unknown_as_empty() {
    let text = r#"resource "terraform_data" "late" { input = "index.handler" }
        resource "aws_lambda_function" "f" {
            function_name = "f"
            role          = "arn:aws:iam::123456789012:role/r"
            filename      = "f.zip"
            runtime       = "python3.12"
            handler       = terraform_data.late.output
        }"#;
    check(&scenario(&[text]), &["plan: handler and runtime must be set when PackageType is Zip"]);
}

#[test]
fn an_alarm_is_checked_only_once_its_metric_and_statistic_are_known() {
    let alarm = |metric: &str| {
        scenario(&[&format!(
            r#"resource "terraform_data" "late" {{ input = "GreaterThanThreshold" }}
            resource "aws_cloudwatch_metric_alarm" "a" {{
                alarm_name          = "a"
                metric_name         = {metric}
                statistic           = "Sum"
                evaluation_periods  = 1
                comparison_operator = terraform_data.late.output
            }}"#
        )])
    };
    check(&alarm("terraform_data.late.id"), &[]);
    check(&alarm(r#""m""#), &["plan: comparison_operator is required for traditional metric alarms"]);
}

#[test]
fn a_block_that_is_left_out_stays_and_loses_its_settings() {
    let repository = |body| format!("resource \"aws_ecr_repository\" \"r\" {{\nname = \"rr\"\n{body}\n}}");
    let [off, on] =
        [false, true].map(|flag| format!("image_scanning_configuration {{ scan_on_push = {flag} }}"));
    check(&scenario(&[&repository(off.as_str()), &repository("")]), &[]);
    check(
        &scenario(&[&repository(on.as_str()), &repository("")]),
        &["edit-plan: update aws_ecr_repository.r image_scanning_configuration"],
    );
}

#[test]
fn of_two_elements_with_one_code_the_last_is_planned() {
    let text = r#"resource "aws_instance" "i" {
            ami           = "ami-1"
            instance_type = "t3.micro"
            dynamic "ebs_block_device" {
                for_each = [10, 20]
                content {
                    device_name = "/dev/sdb"
                    volume_size = ebs_block_device.value
                }
            }
        }
        output "it" { value = aws_instance.i.ebs_block_device[*].volume_size }"#;
    assert_eq!(output(&scenario(&[text])), json!([20]));
}

#[test]
fn a_guessed_id_is_not_held_against_the_configuration_but_a_known_shape_is() {
    let shared = |source, argument| {
        format!(
            r#"resource "{source}" "s" {{ {argument} = "ss" }}
            resource "aws_sns_topic_policy" "p" {{
                arn    = {source}.s.id
                policy = "{{}}"
            }}"#
        )
    };
    check(&scenario(&[&shared("aws_glue_registry", "registry_name")]), &[]);
    check(
        &scenario(&[&shared("aws_ecr_repository", "name")]),
        &["apply: \"arn\" (ss) is an invalid ARN: arn: invalid prefix"],
    );
}

#[test]
fn one_formula_serves_types_with_different_attributes() {
    let text = r#"resource "aws_iam_user_policy_attachment" "a" {
            user       = "ann"
            policy_arn = "arn:aws:iam::aws:policy/Read"
        }
        resource "aws_glue_registry" "r" { registry_name = "r" }
        output "it" { value = [aws_iam_user_policy_attachment.a.id, substr(aws_glue_registry.r.arn, 0, 13)] }"#;
    assert_eq!(output(&scenario(&[text])), json!(["ann/arn:aws:iam::aws:policy/Read", "arn:aws:glue:"]));
}

#[test]
fn two_versions_of_one_layer_get_numbers_of_their_own() {
    let text = r#"resource "aws_lambda_layer_version" "l" {
            count      = 2
            layer_name = "l"
            filename   = "${count.index}.zip"
        }
        output "it" { value = aws_lambda_layer_version.l[*].version }"#;
    assert_eq!(output(&scenario(&[text])), json!(["1", "2"]));
}
