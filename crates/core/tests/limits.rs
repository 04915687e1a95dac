//! Input that asks for absurd amounts of work is refused with an error that names the limit.

mod support;

use std::fmt::Write;

use planscope_scenario::Scenario;
use planscope_scenario::report::Status;

/// WebAssembly gets 1 MB. Unoptimised code takes several times the stack of what the page runs.
const STACK_BYTES: usize = if cfg!(debug_assertions) { 4 << 20 } else { 1 << 20 };

/// A list of 100,000 strings, and a string of 8 MB.
const LARGE: &str = r#"locals {
  list = flatten([for i in range(100) : [for j in range(1000) : "a"]])
  text = replace(format("%8000s", ""), " ", format("%1000s", ""))
}
"#;

/// The last step's status and errors. A line such as `--- m/main.tf` starts another file.
fn run(text: &str) -> (Status, Vec<String>) {
    let text = format!("main.tf\n{text}");
    let run = move || {
        let files = text.split("\n--- ").map(|file| file.split_once('\n').unwrap_or((file, "")));
        let run = support::run(&Scenario::from_files(files));
        let last = run.steps.last().unwrap();
        (
            last.status(),
            last.diagnostics.iter().map(|error| format!("{}: {}", error.summary, error.detail)).collect(),
        )
    };
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(run).unwrap().join().unwrap()
}

#[track_caller]
fn refused(text: &str, limit: &str) {
    let (status, errors) = run(text);
    assert!(status == Status::Error && errors.last().unwrap().contains(limit), "{:?}", errors.last());
}

/// The text over and over, with `#` as the number of the copy and `@` as that of the next.
fn repeat(count: usize, text: &str) -> String {
    (0..count).fold(String::new(), |mut all, index| {
        writeln!(all, "{}", text.replace('#', &index.to_string()).replace('@', &(index + 1).to_string()))
            .unwrap();
        all
    })
}

fn counted_module(count: usize, arguments: &str, inside: &str) -> String {
    format!("module \"m\" {{\nsource = \"./m\"\ncount = {count}\n{arguments}\n}}\n--- m/main.tf\n{inside}")
}

#[test]
fn file_size() {
    refused(&" ".repeat(17 << 20), "files of up to 16 MB");
}

#[test]
fn modules() {
    refused("module \"m\" { source = \"./\" }", "Module includes itself");
    let call = |name| format!("module \"{name}\" {{ source = \"../m@\" }}\n");
    let nested = |depth, calls| {
        format!(
            "module \"m\" {{ source = \"./m0\" }}\n{}--- m{depth}/main.tf\n",
            repeat(depth, &format!("--- m#/main.tf\n{calls}"))
        )
    };
    refused(&nested(40, call("a")), "32 levels");
    refused(&nested(25, call("a") + &call("b")), "10000 module calls");
    let calls = repeat(1000, "module \"m#\" { source = \"./m\" }");
    refused(&format!("{calls}--- m/main.tf\n{}", repeat(1000, "locals { l# = 1 }")), "128 MB of modules");
}

#[test]
fn instances() {
    refused("resource \"terraform_data\" \"a\" { count = 1e9 }", "100000 instances");
    refused(
        &counted_module(2000, "", &repeat(100, "resource \"terraform_data\" \"r#\" {}")),
        "100000 instances",
    );
    refused(&counted_module(5000, "", &repeat(500, "locals { l# = 1 }")), "2000000 declarations");
}

#[test]
fn the_size_of_one_value() {
    for (first, next, limit) in [
        ("\"aa\"", "\"${local.l#}${local.l#}\"", "16 MB of text"),
        ("[1]", "[local.l#, local.l#]", "1048576 elements"),
        ("range(9)", "setproduct(local.l#, local.l#)", "1048576 elements"),
        ("1", "[local.l#]", "200 levels"),
        ("2", "local.l# * local.l#", "12,000 digits"),
    ] {
        refused(
            &format!("locals {{ l0 = {first} }}\n{}", repeat(300, &format!("locals {{ l@ = {next} }}"))),
            limit,
        );
    }
    refused("locals { a = 1e999999999 }", "12,000 digits");
}

#[test]
fn the_size_of_all_values() {
    for text in [
        "resource \"terraform_data\" \"a\" {\ncount = 90000\ninput = local.text\n}".to_owned(),
        "resource \"terraform_data\" \"a\" { for_each = { for i in range(3) : \"${i}${local.text}\" => i } }"
            .to_owned(),
        repeat(100, "output \"o#\" { value = local.text }"),
        counted_module(1000, "v = [local.text]", "variable \"v\" { type = list(string) }"),
    ] {
        refused(&format!("{LARGE}{text}"), "5000000 elements");
    }
}

#[test]
fn the_size_of_all_revisions() {
    let text = repeat(16, "locals { l@ = [local.l#, local.l#] }")
        + "locals { l0 = 1 }\nresource \"terraform_data\" \"a\" {\ncount = 26\ntriggers_replace = local.l16\n}";
    let mut scenario = Scenario::from_files([("main.tf", &*text)]);
    scenario.revisions.resize(100, scenario.revisions[0].clone());
    let last = support::run(&scenario).steps.pop().unwrap();
    assert!(last.revision == 3 && last.diagnostics[0].detail.contains("10000000 elements in all"));
}

#[test]
fn evaluation_steps() {
    for costly in
        ["local.list == local.list", "length(true ? local.list : [])", "length(local.text)", "1e-11000 > 1"]
    {
        let looped = format!("[for i in range(1000) : length([for j in range(1000) : {costly}])]");
        let (_, errors) = run(&format!("{LARGE}{}", repeat(5, &format!("locals {{ l# = {looped} }}"))));
        assert!(errors.len() == 1 && errors[0].contains("20000000 steps"), "{costly}: {errors:?}");
    }
}

#[test]
fn errors() {
    refused(&repeat(2000, "locals { l# = [][0] }"), "1000 errors");
    let in_one_expression = format!("locals {{ a = [{}] }}", "nope(1),".repeat(2000));
    refused(&in_one_expression, "1000 errors");
    assert_eq!(run(&in_one_expression).1.len(), 1002);
}

#[test]
fn a_template_that_includes_itself() {
    refused(
        "locals { a = templatefile(\"t\", {}) }\n--- t\n${templatefile(\"t\", {})}",
        "can't render another",
    );
}

#[test]
fn lookups_in_a_large_collection_stay_within_the_limits() {
    let looped = "[for i in range(1000) : [element(local.list, i), length(local.list), lookup({ a = local.list }, \"b\", i)]]";
    assert_eq!(run(&format!("{LARGE}locals {{ a = {looped} }}")), (Status::Empty, vec![]));
}

#[test]
fn long_chains_and_deep_values_fit_the_stack() {
    let chain = repeat(5000, "resource \"terraform_data\" \"r@\" { input = terraform_data.r#.output }");
    assert_eq!(
        run(&format!("resource \"terraform_data\" \"r0\" {{ input = 1 }}\n{chain}")),
        (Status::Empty, vec![])
    );
    let deep = repeat(190, "locals { l@ = { a = local.l# } }");
    let uses = "resource \"terraform_data\" \"a\" { input = [local.l190, jsonencode(local.l190), yamlencode(local.l190)] }";
    assert_eq!(
        run(&format!(
            "resource \"terraform_data\" \"u\" {{}}\nlocals {{ l0 = terraform_data.u.id }}\n{deep}{uses}"
        )),
        (Status::Empty, vec![])
    );
}
