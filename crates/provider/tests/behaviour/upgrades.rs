//! A later revision with a later version of the provider.

use planscope_scenario::{AssumptionKind, Scenario, Version};

use crate::support::{check, run, scenario};

const RESOURCES: &str = r#"
    resource "aws_vpc" "v" { cidr_block = "10.0.0.0/16" }
    resource "aws_security_group" "g" { vpc_id = aws_vpc.v.id }
    resource "aws_vpc_security_group_egress_rule" "r" {
        security_group_id = aws_security_group.g.id
        ip_protocol       = "-1"
        cidr_ipv4         = "0.0.0.0/0"
    }
    resource "aws_lb_target_group" "t" {
        port     = 80
        protocol = "HTTP"
        vpc_id   = aws_vpc.v.id
    }
    resource "aws_instance" "i" {
        ami           = "ami-1"
        instance_type = "t3.micro"
        user_data     = "hello"
    }"#;

fn upgraded(text: &str) -> Scenario {
    let mut scenario = scenario(&[text, text]);
    scenario.revisions[0].providers.insert("aws".into(), Version::new(4, 57, 1));
    scenario.revisions[1].providers.insert("aws".into(), Version::new(6, 46, 0));
    scenario
}

#[test]
fn a_refresh_fills_in_what_the_new_version_adds() {
    check(&upgraded(RESOURCES), &[]);
}

#[test]
fn without_a_refresh_the_new_region_shows_as_a_change() {
    let mut scenario = upgraded(r#"resource "aws_sns_topic" "t" {}"#);
    scenario.revisions[1].options.refresh = false;
    check(&scenario, &["edit-plan: update aws_sns_topic.t region"]);
}

#[test]
fn a_migration_of_the_providers_own_is_labelled() {
    let run = run(&upgraded(RESOURCES));
    let assumptions = run.steps.iter().flat_map(|step| &step.assumptions);
    let migrated = assumptions.filter(|each| each.kind == AssumptionKind::NotModelled);
    assert_eq!(migrated.map(|each| each.subject.as_str()).collect::<Vec<_>>(), ["aws_instance.i"]);
}
