//! What valid configurations load as, and the limits of loading.

use planscope_core::ProviderSource;
use planscope_core::config::{Config, ROOT};
use planscope_scenario::{AssumptionKind, Revision, Version};

fn load(files: &[(&str, &str)]) -> Config {
    load_revision(&Revision::from_files(files.iter().copied()))
}

fn load_revision(revision: &Revision) -> Config {
    Config::load(revision, revision)
}

fn summaries(config: &Config) -> Vec<&str> {
    config.diagnostics.iter().map(|diagnostic| diagnostic.summary.as_str()).collect()
}

fn folders(config: &Config) -> Vec<String> {
    assert_eq!(summaries(config), [""; 0]);
    config.modules[1..].iter().map(|node| format!("{} {}", node.address, node.module.folder)).collect()
}

#[test]
fn overrides_merge_arguments_and_replace_blocks() {
    let base = "resource \"a_b\" \"c\" {\n kept = 1\n changed = 1\n rule {}\n rule {}\n other {}\n\
                lifecycle {\n prevent_destroy = true\n ignore_changes = [kept]\n}\n}";
    let change = "resource \"a_b\" \"c\" {\n changed = 2\n dynamic \"rule\" {}\n\
                  lifecycle { create_before_destroy = true }\n}";
    let config = load(&[("main.tf", base), ("a_override.tf", change)]);
    let resource = config.modules[ROOT].module.resources.values().next().unwrap();
    let content = resource.body.read_without_schema();
    let attributes: Vec<_> =
        content.attributes.iter().map(|found| config.sources.snippet(found.span())).collect();
    assert_eq!(attributes, ["kept = 1", "changed = 2"]);
    assert_eq!(
        content.blocks.iter().map(|block| block.kind.as_str()).collect::<Vec<_>>(),
        ["other", "dynamic"]
    );
    let lifecycle = &resource.lifecycle;
    assert!(
        lifecycle.prevent_destroy && lifecycle.create_before_destroy && lifecycle.ignore_changes.len() == 1
    );
}

#[test]
fn later_sources_of_a_value_win() {
    let declarations: Vec<_> = "abcde".chars().map(|name| format!("variable \"{name}\" {{}}\n")).collect();
    let mut revision = Revision::from_files([
        ("main.tf", declarations.concat().as_str()),
        ("terraform.tfvars", "b = \"tfvars\"\nc = \"tfvars\""),
        ("x.auto.tfvars.json", r#"{"c": "${auto}", "d": "auto"}"#),
        ("named.tfvars", "d = \"named\"\ne = \"named\""),
    ]);
    revision.environment_variables =
        [("a", "[environment]"), ("b", "environment")].map(|(k, v)| (k.into(), v.into())).into();
    revision.variable_files.push("named.tfvars".into());
    revision.variables.insert("e".into(), "argument".into());
    let config = load_revision(&revision);
    let values: Vec<_> = config.inputs.values().map(|input| input.value.as_str().unwrap()).collect();
    assert_eq!(values, ["[environment]", "tfvars", "${auto}", "named", "argument"]);
}

const INSTALLED: &str = r#"{"Modules": [
    {"Key": "vpc", "Source": "registry.terraform.io/acme/vpc/aws", "Version": "5.1.0", "Dir": ".terraform/modules/vpc"},
    {"Key": "git", "Source": "git::https://github.com/acme/git.git?ref=v1", "Dir": ".terraform\\modules\\git"}
]}"#;

fn load_with_installed(main: &str) -> Config {
    load(&[
        ("main.tf", main),
        (".terraform/modules/modules.json", INSTALLED),
        (".terraform/modules/vpc/main.tf", "module \"inner\" { source = \"./inner\" }"),
        (".terraform/modules/vpc/inner/main.tf", ""),
        (".terraform/modules/git/main.tf", ""),
    ])
}

#[test]
fn installed_modules_are_used() {
    let config = load_with_installed(
        "module \"vpc\" {\n source = \"acme/vpc/aws\"\n version = \"~> 5.0\"\n}\n\
         module \"git\" { source = \"github.com/acme/git?ref=v1\" }",
    );
    let expected = [
        "module.git .terraform/modules/git",
        "module.vpc .terraform/modules/vpc",
        "module.vpc.module.inner .terraform/modules/vpc/inner",
    ];
    assert_eq!(folders(&config), expected);
}

#[test]
fn absent_and_stale_modules_are_named() {
    for (main, reason) in [
        ("module \"new\" { source = \"acme/new/aws\" }", "acme/new/aws is not among the files"),
        ("module \"vpc\" { source = \"other/vpc/aws\" }", "not other/vpc/aws"),
        ("module \"vpc\" {\n source = \"acme/vpc/aws\"\n version = \"6.0.0\"\n}", "is version 5.1.0"),
        ("module \"git\" { source = \"github.com/acme/git?ref=v2\" }", "not github.com/acme/git?ref=v2"),
    ] {
        let config = load_with_installed(main);
        assert_eq!(folders(&config), [""; 0]);
        assert_eq!(config.assumptions[0].kind, AssumptionKind::MissingModule);
        assert!(config.assumptions[0].message.contains(reason), "{:?}", config.assumptions);
    }
}

#[test]
fn providers_follow_every_constraint_and_the_lock_file() {
    let requires = |version| {
        format!("terraform {{\n required_providers {{\n aws = {{ version = {version:?} }}\n}}\n}}\n")
    };
    let config = load(&[
        ("main.tf", &(requires(">= 5.10") + "module \"m\" { source = \"./m\" }")),
        ("m/main.tf", &requires("~> 5")),
        (".terraform.lock.hcl", "provider \"registry.terraform.io/hashicorp/aws\" { version = \"5.63.0\" }"),
    ]);
    let aws = &config.providers[&ProviderSource::implied_by("aws")];
    assert_eq!(aws.locked, Some(Version::new(5, 63, 0)));
    assert_eq!(
        [(5, 9), (5, 100), (6, 0)].map(|(major, minor)| aws.allows(Version::new(major, minor, 0))),
        [false, true, false]
    );
}

#[test]
fn what_is_never_run_is_labelled() {
    let main = "terraform {\n backend \"s3\" {}\n}\naction \"a_b\" \"c\" {}\n\
                resource \"a_b\" \"c\" {\n provisioner \"file\" {}\n}";
    let subjects: Vec<_> =
        load(&[("main.tf", main)]).assumptions.into_iter().map(|found| found.subject).collect();
    assert_eq!(subjects, ["backend \"s3\"", "action.a_b.c", "a_b.c"]);
}

#[test]
fn files_are_read_as_editors_save_them() {
    let mut revision = Revision::from_files([("a.tf", "\u{feff}locals {\r\n  a = 1\r\n}\r\n")]);
    // `# café` in Latin-1.
    revision.binary_files.insert("b.tf".into(), "IyBjYWbpCg==".into());
    assert_eq!(summaries(&load_revision(&revision)), [""; 0]);
    assert_eq!(summaries(&load(&[("main.tf", "# a\rlocals {}\r")])), ["Lines end in carriage returns"]);
    // `a = 1` in UTF-16.
    revision.binary_files.insert("c.tf".into(), "//5hACAAPQAgADEA".into());
    assert_eq!(summaries(&load_revision(&revision)), ["Invalid character encoding"]);
}

#[test]
fn an_edit_is_seen_by_the_next_load() {
    assert_eq!(summaries(&load(&[("main.tf", "locals { a = 1 }")])), [""; 0]);
    assert_eq!(summaries(&load(&[("main.tf", "locals { a = + }")])), ["Invalid expression"]);
}

/// Modules in folders `0`, `1` and so on, each calling the next `width` times.
fn chain(depth: usize, width: usize) -> Config {
    let calls = |source: &str| {
        (0..width)
            .map(|index| format!("module \"m{index}\" {{ source = {source:?} }}\n"))
            .collect::<Vec<_>>()
            .concat()
    };
    let mut revision =
        Revision::from_files([("main.tf", calls("./0").as_str()), (&format!("{depth}/main.tf"), "")]);
    revision
        .files
        .extend((0..depth).map(|level| (format!("{level}/main.tf"), calls(&format!("../{}", level + 1)))));
    load_revision(&revision)
}

#[test]
fn module_trees_that_cannot_be_loaded_are_refused() {
    assert_eq!(
        summaries(&load(&[("main.tf", "module \"m\" { source = \"./\" }")])),
        ["Module includes itself"]
    );
    assert_eq!(
        summaries(&load(&[("main.tf", "module \"m\" { source = \"./m\" }")])),
        ["Unreadable module directory"]
    );
    let circle =
        "locals {\n a = [local.b, local.b]\n b = [local.a, local.a]\n}\nmodule \"m\" { source = local.a }";
    assert!(summaries(&load(&[("main.tf", circle)])).contains(&"Unknown module source"));
    assert_eq!(summaries(&chain(100, 1)), ["Modules nested too deeply"]);
    assert_eq!(summaries(&chain(30, 2)), ["Too many modules"]);
}
