use planscope_scenario::{Returned, Scenario, Switch, Tweak};

use crate::support::{check, output, scenario};

fn tweaked(texts: &[&str], subject: &str, switches: &[(&str, Switch)]) -> Scenario {
    let tweak = |(path, switch): &(&str, Switch)| Tweak {
        subject: subject.into(),
        path: (*path).into(),
        switch: switch.clone(),
    };
    Scenario { tweaks: switches.iter().map(tweak).collect(), ..scenario(texts) }
}

#[test]
fn making_a_reordered_list_a_set_ends_its_diff() {
    let text = r#"resource "aws_vpc_dhcp_options" "o" { ntp_servers = ["10.0.0.2", "10.0.0.1"] }"#;
    let sorted = ("ntp_servers", Switch::Returned(Returned::Sorted));
    let with = |switches: &[(&str, Switch)]| tweaked(&[text], "aws_vpc_dhcp_options", switches);
    check(&with(&[]), &[]);
    check(
        &with(&[sorted.clone(), ("ntp_servers", Switch::ForceNew(false))]),
        &["replan: update aws_vpc_dhcp_options.o ntp_servers"],
    );
    check(
        &with(&[sorted.clone(), ("ntp_servers", Switch::ForceNew(true))]),
        &["replan: delete-create aws_vpc_dhcp_options.o .ntp_servers"],
    );
    check(&with(&[sorted, ("ntp_servers", Switch::Set)]), &[]);
}

#[test]
fn a_default_or_computed_decides_what_a_left_out_argument_does() {
    let [set, unset] = ["display_name = \"A\"", ""]
        .map(|argument| format!("resource \"aws_sns_topic\" \"t\" {{ {argument} }}\noutput \"it\" {{ value = aws_sns_topic.t.display_name }}"));
    let after = |switch| output(&tweaked(&[&set, &unset], "aws_sns_topic", &[("display_name", switch)]));
    assert_eq!(after(Switch::Computed(false)), "");
    assert_eq!(after(Switch::Computed(true)), "A");
    assert_eq!(after(Switch::Default("\"B\"".into())), "B");
}

#[test]
fn a_field_that_the_hash_leaves_out_cannot_be_changed() {
    let [first, second] = ["a", "b"].map(|text| {
        format!("resource \"aws_security_group\" \"g\" {{\ningress {{\nfrom_port = 1\nto_port = 1\nprotocol = \"tcp\"\ndescription = {text:?}\n}}\n}}")
    });
    let hashing = |fields: &[&str]| {
        let fields = fields.iter().map(ToString::to_string).collect();
        tweaked(&[&first, &second], "aws_security_group", &[("ingress", Switch::HashedFields(fields))])
    };
    check(&hashing(&["from_port"]), &[]);
    check(&hashing(&["description"]), &["edit-plan: update aws_security_group.g ingress"]);
}

#[test]
fn a_nested_value_can_come_back_in_another_case() {
    let text = "resource \"aws_ecs_cluster\" \"c\" {\nname = \"c\"\nservice_connect_defaults { namespace = \"arn:aws:x:::A\" }\n}";
    let lower = ("service_connect_defaults.namespace", Switch::Returned(Returned::Lowercase));
    check(
        &tweaked(&[text], "aws_ecs_cluster", &[lower]),
        &["replan: update aws_ecs_cluster.c service_connect_defaults"],
    );
}

#[test]
fn switches_work_on_a_type_with_no_schema() {
    let [first, second] =
        ["A", "B"].map(|name| format!("resource \"acme_widget\" \"w\" {{ name = {name:?} }}"));
    let replacing = tweaked(&[&first, &second], "acme_widget", &[("name", Switch::ForceNew(true))]);
    check(&replacing, &["edit-plan: delete-create acme_widget.w .name"]);
}
