use planscope_scenario::Scenario;

use super::*;

fn redacted(scenario: Scenario) -> (Scenario, Vec<Replacement>) {
    let mut link = Link { scenario, ..Link::default() };
    let is_sensitive =
        |resource_type: &str, name: &str| (resource_type, name) == ("cloud_parameter", "value");
    let replaced = redact(&mut link, &Knowledge { sensitive_values: vec![], is_sensitive: &is_sensitive });
    (link.scenario, replaced)
}

/// Each `«text»` must be replaced by one stand-in, the same for the same text, and nothing else may change.
#[track_caller]
fn check(files: &[(&str, &str)]) {
    for newline in ["\n", "\r\n"] {
        let marked: Vec<_> = files.iter().map(|(path, text)| (*path, text.replace('\n', newline))).collect();
        let plain: Vec<_> = marked.iter().map(|(path, text)| (*path, text.replace(['«', '»'], ""))).collect();
        let (scenario, _) =
            redacted(Scenario::from_files(plain.iter().map(|(path, text)| (*path, text.as_str()))));
        let mut stand_ins = BTreeMap::new();
        for (path, text) in &marked {
            let result = &scenario.revisions[0].files[*path];
            let parts: Vec<&str> = text.split(['«', '»']).collect();
            let kept: Vec<_> = parts.iter().step_by(2).map(|part| regex_lite::escape(part)).collect();
            let pattern = shapes::regex(&format!("^{}$", kept.join(r"(Secret\d+x+|1\d+)")));
            let groups = pattern.captures(result).unwrap_or_else(|| panic!("{path} became:\n{result}"));
            for (secret, stand_in) in parts.iter().skip(1).step_by(2).zip(groups.iter().flatten().skip(1)) {
                assert_ne!(*secret, stand_in.as_str());
                assert_eq!(
                    *stand_ins.entry(*secret).or_insert(stand_in.as_str()),
                    stand_in.as_str(),
                    "{secret}"
                );
            }
        }
    }
}

#[test]
fn replaces_sensitive_variables_wherever_they_are_given_or_repeated() {
    check(&[
        (
            "main.tf",
            r#"variable "phrase" {
  description = "What opens the door"
  default     = "«open sesame»"
  sensitive   = true
}
variable "pin" {
  sensitive = true
  default   = «739201»
}
variable "login" { ephemeral = true }
variable "region" { default = "eu-west-1" }
# The old one was «open sesame».
"#,
        ),
        ("terraform.tfvars", "login = { user = \"«ann»\", keys = [\"«k1»\"] }\nregion = \"planned\"\n"),
        ("more.auto.tfvars.json", "{\"phrase\":\n \"«abra»\", \"region\": \"x\"}"),
        (
            "terraform.tfstate",
            r#"{"resources":[{"instances":[{"attributes":{"input":"say «open sesame»!"}}]}]}"#,
        ),
    ]);
}

#[test]
fn follows_references_from_credentials_and_sensitive_attributes() {
    check(&[(
        "main.tf",
        r#"provider "cloud" {
  access_key = "«plain words»"
  secret_key = var.env == "prod" ? local.keys["live"] : lookup(var.settings, "door", "«fallback»")
}
variable "env" { default = "prod" }
variable "settings" { default = { door = "«back door»", size = "large" } }
locals {
  keys = { live = var.live, label = "public" }
  note = sensitive("«marked by hand»")
}
module "child" {
  source = "./child"
  live   = "«from the caller»"
}
resource "cloud_parameter" "a" {
  name  = "kept"
  value = "«by the schema»"
}
resource "cloud_record" "a" {
  value       = "kept too"
  http_tokens = "required"
  secret_arn  = "arn:aws:secretsmanager:us-east-1:123456789012:secret:db-AbCdEf"
}
"#,
    )]);
}

#[test]
fn replaces_a_common_word_only_where_it_is_a_value() {
    check(&[
        (
            "main.tf",
            "variable \"password\" {\n  default = \"«password»\"\n}\noutput \"a\" {\n  value = \"${var.password}\"\n}\n",
        ),
        (
            "run.sh",
            "export DB_PASSWORD=«abc»\nlogin --api-token «t0p» abc\ncurl https://ann:«hunter2»@host/$TOKEN\n",
        ),
    ]);
}

#[test]
fn reads_files_that_do_not_parse_and_the_syntax_of_old_releases() {
    check(&[(
        "main.tf",
        r#"resource "x" "y" {
  name = "never closed
  ...
  admin_password = "«s3cr\"et»"
  tags {
    joined = "${join(",", var.list)}"
  }
  environment = [{ name = "API_TOKEN", value = "«paired»" }, { name = "MODE", value = "fast" }]
"#,
    )]);
}

#[test]
fn replaces_tokens_by_their_shape() {
    let (aws, github) =
        (["AKIA", "QWERTYUIOPASDFGH"].concat(), ["ghp", "_abcdefghijklmnopqrstuvwxyz0123456789"].concat());
    let text = format!(
        r#"# «{aws}»
locals {{
  header = "Authorization: Bearer «abcdefgh12345678»"
  clone  = "«{github}»"
  other  = "«wJa1rXUtnFEMI/K7MDENG9bPxRfiCY3zAMPL5KEY»"
  etag   = "9e107d9d372bb6826bd81d3542a419d6"
  policy = "AmazonEC2ContainerRegistryReadOnlyAccess2024"
}}
"#
    );
    check(&[("main.tf", &text)]);
}

#[test]
fn keeps_documents_whole_and_equal_to_their_source() {
    check(&[
        (
            "main.tf",
            "resource \"cloud_parameter\" \"a\" {\n  value = jsonencode({ user = \"«ann»\", word = \"«tiger»\" })\n}\n\
             locals {\n  task = <<-EOT\n    {\"image\": \"web\", \"password\": \"«pw»\"}\n  EOT\n}\n",
        ),
        (
            "terraform.tfstate",
            r#"{"resources":[{"type":"other","instances":[{"attributes":{"copy":"{\"user\":\"«ann»\"}",
"listed":["«by the state»","kept"]},"sensitive_attributes":[[{"type":"get_attr","value":"listed"},
{"type":"index","value":{"value":0,"type":"number"}}]]}]}],"outputs":{"o":{"value":"«shown»","sensitive":true}}}"#,
        ),
    ]);
}

#[test]
fn gives_one_private_key_one_stand_in_however_it_is_written() {
    let (begin, end) = (["-----BEGIN RSA PRIVATE", " KEY-----"].concat(), "-----END RSA PRIVATE KEY-----");
    let body = ["MIIEowIBAAKCAQEAx7Yq3mQ9vTzL0pWn4cRb8sKd2fHj6gUe", "1aZo5iNy+tXw/BvCl=="];
    let heredoc = format!(
        "locals {{\n  a = <<-EOT\n    {begin}\n    «{}»\n    {end}\n  EOT\n}}\n",
        body.join("\n    ")
    );
    let json = format!("{{\"pem\": \"{begin}\\n«{}»\\n{end}\\n\"}}", body.join("\\n"));
    let files = [("main.tf", heredoc.as_str()), ("terraform.tfstate", &json)];
    check(&files);
    let plain = files.map(|(path, text)| (path, text.replace(['«', '»'], "")));
    let (_, replaced) =
        redacted(Scenario::from_files(plain.iter().map(|(path, text)| (*path, text.as_str()))));
    assert_eq!(replaced.len(), 1);
    assert_eq!(replaced[0].places, ["main.tf", "terraform.tfstate"]);
}

#[test]
fn reaches_into_base64_files_and_the_other_inputs() {
    let script = BASE64_STANDARD.encode("#!/bin/sh\necho a<b&c-word\n");
    let main = format!(
        "variable \"v\" {{ sensitive = true }}\nlocals {{\n  s = \"{script}\"\n  token = file(\"${{path.module}}/t.txt\")\n}}\n"
    );
    let mut scenario = Scenario::from_files([("main.tf", main.as_str()), ("t.txt", "from a file\n")]);
    scenario.revisions[0].variables.insert("v".into(), "a<b&c-word".into());
    scenario.revisions[0].binary_files.insert("code.zip".into(), "/wA=".into());
    scenario.data.insert("data.cloud_parameter.a[\"a<b&c-word\"]".into(), "{\"value\":\"looked up\"}".into());
    scenario.state = Some(r#"{"a": "x a\u003cb\u0026c-word", "b": "?q=a%3Cb%26c-word"}"#.into());

    let (scenario, replaced) = redacted(scenario);
    let all = format!("{scenario:?}");
    for secret in ["c-word", &script, "from a file", "/wA=", "looked up"] {
        assert!(!all.contains(secret), "{secret} is in {all}");
    }
    let stand_in = &scenario.revisions[0].variables["v"];
    assert!(all.contains(&BASE64_STANDARD.encode(format!("#!/bin/sh\necho {stand_in}\n"))));
    assert_eq!(replaced.len(), 4);
}

#[test]
fn leaves_its_own_stand_ins_alone_and_numbers_new_ones_after_them() {
    let (once, _) = redacted(Scenario::from_files([("a.tfvars", "password = \"first\"\n")]));
    assert_eq!(redacted(once.clone()), (once.clone(), vec![]));
    let mut more = once;
    more.revisions[0].variables.insert("token".into(), "second".into());
    assert_eq!(redacted(more).0.revisions[0].variables["token"], "Secret2xxxxxxxxx");
}
