//! Input that asks for absurd amounts of work is refused with one error that names the limit.

use planscope_scenario::{Revision, Scenario};

use crate::{CLEAN, assert_prints, assert_statuses, run, run_one};

#[track_caller]
fn refused(text: &str, limit: &str) {
    let run = run_one("0.11.14", text);
    let last = run.steps.last().unwrap();
    assert_prints(last, limit);
    assert_eq!(last.diagnostics.len(), 1);
}

/// Locals up to `l{count}`, each of which is `next` with the one before in place of `P`.
fn chain(count: usize, first: &str, next: &str) -> String {
    let locals =
        (0..count).map(|at| format!("l{} = {}\n", at + 1, next.replace('P', &format!("local.l{at}"))));
    format!("locals {{ l0 = {first}\n{} }}\n", locals.collect::<Vec<_>>().concat())
}

fn counted(name: &str, count: usize, value: &str) -> String {
    format!("resource \"a_b\" \"{name}\" {{ count = {count}\n value = \"${{{value}}}\" }}\n")
}

#[test]
fn file_size() {
    refused(&" ".repeat(17 << 20), "files of up to 16 MB");
}

#[test]
fn nesting() {
    for deep in [
        "[".repeat(100_000),
        format!("{{ {} {{}} }}", "b ".repeat(100_000)),
        format!("\"${{{}}}\"", "(".repeat(100_000)),
        format!("\"${{{}1}}\"", "1+".repeat(100_000)),
    ] {
        refused(&format!("locals {{ a = {deep} }}"), "Planscope reads");
    }
}

#[test]
fn modules() {
    refused("module \"m\" { source = \"./\" }", "it includes itself");
    let calls: Vec<_> = (0..1000).map(|at| format!("module \"m{at}\" {{ source = \"./m\" }}\n")).collect();
    let files = [("main.tf", &*calls.concat()), ("m/main.tf", &*chain(1000, "1", "1"))];
    let revision = Revision { terraform: "0.11.14".parse().unwrap(), ..Revision::from_files(files) };
    let run = run(&Scenario { revisions: vec![revision], ..Scenario::default() });
    assert_prints(&run.steps[0], "500000 declarations");
}

#[test]
fn instances() {
    refused(&counted("a", 1_000_000_000, "1"), "100000 instances");
    refused(&(counted("a", 2, "1") + &counted("b", 99_999, "a_b.a.0.id")), "100000 instances");
}

#[test]
fn the_size_of_one_value() {
    refused(&chain(40, "[\"a\"]", r#"["${P}", "${P}"]"#), "Planscope allows");
    refused(&chain(40, "\"a\"", r#""${format("%[1]s%[1]s", P)}""#), "Planscope allows");
}

#[test]
fn the_size_of_all_values() {
    let copies: Vec<_> = (0..50).map(|at| format!("locals {{ c{at} = \"${{local.l17}}\" }}\n")).collect();
    refused(&(chain(17, "[\"a\"]", "\"${concat(P, P)}\"") + &copies.concat()), "5000000 elements");
}

#[test]
fn evaluation_steps() {
    let text = chain(22, "\"aa\"", "\"${P}${P}\"");
    refused(&(text + &counted("a", 1000, "substr(local.l22, 0, 1)")), "20000000 steps");
}

#[test]
fn lookups_in_a_long_list_stay_within_the_limits() {
    let lookups = counted("a", 200, "element(local.l17, count.index % length(local.l17))");
    assert_statuses(&run_one("0.11.14", &(chain(17, "[\"a\"]", "\"${concat(P, P)}\"") + &lookups)), CLEAN);
}
