//! Which pack a run uses, and what it says of the pack's gaps.

use planscope_engine::{Session, with_schemas_cut};
use planscope_provider::pack::Pack;
use planscope_scenario::report::{Report, Request, Response};
use planscope_scenario::{AssumptionKind, Scenario, Version};

use crate::{ask, cursor, run, scenario};

const VPC: &str = "resource \"aws_vpc\" \"a\" {\n  cidr_block = \"10.0.0.0/16\"\n}\n";
const QUEUE: &str = "resource \"aws_sqs_queue\" \"a\" {}\n";
const NEWEST_AWS: &str = "aws-6.46.0.pack";

const TOY_SCHEMA: &str = r#"{"format_version": "1.0", "provider_schemas": {"example.org/hashicorp/toy": {
  "provider": {"block": {}},
  "resource_schemas": {
    "toy_box": {"block": {"attributes": {"size": {"type": "number", "required": true}}}},
    "toy_ball": {"block": {"attributes": {"colour": {"type": "string", "required": true}}}}}}}}"#;

fn session_with_aws_cut_for(text: &str) -> Session {
    let whole = Pack::open(planscope_packs::bytes(NEWEST_AWS).unwrap()).unwrap();
    let mut session = Session::default();
    assert_eq!(session.handle(Request::AddPack(whole.cut([text]).unwrap())), Response::PackAdded);
    session
}

fn needed(response: Response) -> Vec<String> {
    let Response::NeedPacks(packs) = response else { return vec![] };
    packs.into_iter().map(|pack| pack.file).collect()
}

fn assumed(report: &Report, kind: AssumptionKind) -> Vec<String> {
    let all = report.steps.iter().flat_map(|step| &step.assumptions);
    all.filter(|each| each.kind == kind).map(|each| format!("{}: {}", each.subject, each.message)).collect()
}

#[test]
fn a_partial_pack_serves_its_own_types_and_knows_the_names_of_the_rest() {
    let mut session = session_with_aws_cut_for(VPC);
    for text in [VPC, "resource \"aws_sqs_quue\" \"a\" {}"] {
        let report = session.handle(Request::Run(scenario(&[text])));
        assert_eq!(report, Response::Report(run(scenario(&[text])).1));
    }
    let Response::Completions(found) = session.handle(Request::Complete(cursor("resource \"aws_sqs_q¦\"")))
    else {
        panic!("completing a name needs no schema")
    };
    assert!(format!("{found:?}").contains("aws_sqs_queue_policy"));
}

#[test]
fn a_type_that_was_cut_out_asks_for_the_whole_pack() {
    let both = Request::Run(scenario(&[VPC, QUEUE]));
    let inside_queue = Request::Complete(cursor("resource \"aws_sqs_queue\" \"a\" {\n  fi¦\n}"));
    for request in [both, inside_queue] {
        let mut session = session_with_aws_cut_for(VPC);
        assert_eq!(needed(session.handle(Request::Run(scenario(&[VPC])))), [""; 0]);
        assert_eq!(needed(session.handle(request.clone())), [NEWEST_AWS]);
        assert_eq!(ask(&mut session, &request), ask(&mut run(scenario(&[VPC])).0, &request));
    }
}

#[test]
fn a_partial_pack_never_displaces_the_whole_one() {
    let (mut session, _) = run(scenario(&[VPC]));
    let whole = Pack::open(planscope_packs::bytes(NEWEST_AWS).unwrap()).unwrap();
    session.handle(Request::AddPack(whole.cut([VPC]).unwrap()));
    assert_eq!(needed(session.handle(Request::Run(scenario(&[QUEUE])))), [""; 0]);
}

#[test]
fn a_carried_schema_is_cut_to_the_types_in_use_and_the_rest_is_labelled() {
    let Response::Schemas(schemas) = Session::default().handle(Request::ReadSchemas(TOY_SCHEMA.into()))
    else {
        panic!("the schema is sound")
    };
    let whole = Scenario { schemas, ..scenario(&["resource \"toy_box\" \"a\" { size = 1 }"]) };
    let cut = with_schemas_cut(whole.clone());
    assert_eq!(run(cut.clone()).1, run(whole).1);
    let (_, report) =
        run(Scenario { schemas: cut.schemas, ..scenario(&["resource \"toy_ball\" \"a\" { any = 1 }"]) });
    let [label] = &assumed(&report, AssumptionKind::MissingSchema)[..] else { panic!("{report:?}") };
    assert!(label.starts_with("toy_ball: The schema at hand was cut down"), "{label}");
}

#[test]
fn constraints_and_the_lock_file_choose_the_pack_and_a_stand_in_is_labelled() {
    for (constraint, locked, chosen, stands_in) in [
        (">= 4.0", None, "6.46.0", false),
        ("~> 4.0", None, "4.57.1", false),
        (">= 4.0", Some("4.57.1"), "4.57.1", false),
        (">= 4.0", Some("4.20.0"), "4.57.1", true),
        ("~> 6.2.0", None, "6.46.0", true),
        ("~> 4.67", None, "4.57.1", true),
    ] {
        let settings =
            format!("terraform {{\n required_providers {{\n aws = {{ version = \"{constraint}\" }}\n }}\n}}");
        let lock = locked.map(|version| {
            format!("provider \"registry.terraform.io/hashicorp/aws\" {{\n  version = \"{version}\"\n}}\n")
        });
        let files = [("main.tf", VPC), ("versions.tf", &settings)];
        let (_, report) = run(Scenario::from_files(
            files.into_iter().chain(lock.as_deref().map(|text| (".terraform.lock.hcl", text))),
        ));
        assert_eq!(report.providers[0].version, chosen.parse::<Version>().ok(), "{constraint} {locked:?}");
        assert_eq!(
            assumed(&report, AssumptionKind::NearestVersion).len(),
            usize::from(stands_in),
            "{constraint} {locked:?}"
        );
    }
}

#[test]
fn only_a_change_to_something_unprobed_is_labelled() {
    let listener = |port: u16, header: &str| {
        format!(
            r#"resource "aws_lb_listener" "a" {{
                 load_balancer_arn = "arn:aws:elasticloadbalancing:us-east-1:123456789012:loadbalancer/app/a/1"
                 port              = {port}
                 protocol          = "HTTPS"
                 routing_http_request_x_amzn_tls_version_header_name = "{header}"
                 default_action {{
                   type             = "forward"
                   target_group_arn = "arn:aws:elasticloadbalancing:us-east-1:123456789012:targetgroup/a/1"
                 }}
               }}"#
        )
    };
    let labels =
        |next: String| assumed(&run(scenario(&[&listener(443, "a"), &next])).1, AssumptionKind::Unprobed);
    assert_eq!(labels(listener(444, "a")), [""; 0]);
    assert_eq!(
        labels(listener(443, "b")),
        ["aws_lb_listener: It is not known for sure whether a change to \
          `routing_http_request_x_amzn_tls_version_header_name` forces a replacement."]
    );
}
