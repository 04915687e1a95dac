use std::fmt::Write;

use planscope_scenario::report::{DependencyGraph, GraphQuery, Request, Response};

use crate::{ask, run, scenario};

const FLOWS: &str = r#"
variable "size" {
  default = 2
  validation {
    condition     = var.size > 0
    error_message = "Too small."
  }
}
resource "terraform_data" "base" {
  count = var.size
  input = "known"
}
locals {
  ids = terraform_data.base[*].id
}
resource "terraform_data" "by_id" {
  input = local.ids[0]
}
resource "terraform_data" "by_input" {
  count = 2
  input = terraform_data.base[count.index].input
}
resource "terraform_data" "after" {
  depends_on = [terraform_data.by_id]
}
resource "terraform_data" "alone" {}
"#;

fn graph(text: &str, query: GraphQuery) -> DependencyGraph {
    match ask(&mut run(scenario(&[text])).0, &Request::Graph(query)) {
        Response::Graph(graph) => graph,
        other => panic!("{other:?}"),
    }
}

fn edges(graph: &DependencyGraph) -> Vec<String> {
    let name = |index: usize| graph.nodes[index].address.replace("terraform_data.", "");
    let mut edges: Vec<_> = graph
        .edges
        .iter()
        .map(|edge| format!("{} {:?} {}", name(edge.from), edge.flow, name(edge.to)))
        .collect();
    edges.sort();
    edges
}

fn plan() -> GraphQuery {
    GraphQuery { step: 1, ..GraphQuery::default() }
}

#[test]
fn an_unknown_flows_only_where_the_attribute_read_is_unknown() {
    let graph = graph(FLOWS, plan());
    let expected = [
        "base Known by_input",
        "base Unknown local.ids",
        "by_id Order after",
        "local.ids Unknown by_id",
        "var.size Known base",
    ];
    assert_eq!(edges(&graph), expected);
    assert!(graph.edges.iter().any(|edge| edge.reference.as_deref() == Some("terraform_data.base[*].id")));
    assert_eq!(graph.nodes.iter().find(|node| node.address == "terraform_data.base").unwrap().instances, 2);
}

#[test]
fn narrows_to_resources_to_unknowns_and_to_one_node() {
    let resources = graph(FLOWS, GraphQuery { with_values: Some(false), ..plan() });
    assert_eq!(edges(&resources), ["base Known by_input", "base Unknown by_id", "by_id Order after"]);
    assert_eq!(graph(FLOWS, GraphQuery { only_unknowns: true, ..plan() }).nodes.len(), 3);
    let around = graph(FLOWS, GraphQuery { around: Some("terraform_data.by_input".into()), ..plan() });
    assert_eq!(edges(&around), ["base Known by_input", "var.size Known base"]);
}

#[test]
fn follows_values_and_order_through_a_module() {
    let root = r#"
resource "terraform_data" "gate" {}
module "app" {
  source     = "./app"
  id         = terraform_data.gate.id
  depends_on = [terraform_data.gate]
}
resource "terraform_data" "last" {
  depends_on = [module.app]
}
"#;
    let app = "variable \"id\" {}\nresource \"terraform_data\" \"inner\" {\n  input = var.id\n}\n";
    let (mut session, _) =
        run(planscope_scenario::Scenario::from_files([("main.tf", root), ("app/main.tf", app)]));
    let Response::Graph(graph) = ask(&mut session, &Request::Graph(plan())) else { panic!() };
    let expected = [
        "gate Order module.app",
        "gate Unknown module.app.var.id",
        "module.app (as a whole) Order last",
        "module.app Order module.app.inner",
        "module.app.inner Order module.app (as a whole)",
        "module.app.var.id Unknown module.app.inner",
    ];
    assert_eq!(edges(&graph), expected);
}

#[test]
fn a_cycle_has_a_graph_though_it_has_no_plan() {
    let graph = graph("locals {\n  a = local.b\n  b = local.a\n}\n", GraphQuery::default());
    assert_eq!(edges(&graph), ["local.a Known local.b", "local.b Known local.a"]);
}

#[test]
fn a_huge_graph_is_cut_but_any_part_can_be_reached() {
    let mut text = "resource \"terraform_data\" \"r0\" {}\n".to_owned();
    for index in 1..1000 {
        writeln!(
            text,
            "resource \"terraform_data\" \"r{index}\" {{ input = terraform_data.r{}.id }}",
            index / 2
        )
        .unwrap();
    }
    let whole = graph(&text, plan());
    assert_eq!((whole.nodes.len(), whole.omitted, whole.addresses.len()), (800, 200, 1000));
    let part = graph(&text, GraphQuery { around: Some("terraform_data.r999".into()), ..plan() });
    assert_eq!((part.nodes.len(), part.omitted), (11, 0));
}
