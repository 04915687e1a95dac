//! Input past a limit gets an error, never a crash.

use planscope_syntax::{ParsedFile, Sources};

/// WebAssembly gets 1 MB. Unoptimised code takes several times the stack of what the page runs.
const STACK_BYTES: usize = if cfg!(debug_assertions) { 4 << 20 } else { 1 << 20 };

fn summaries(name: &'static str, text: String) -> Vec<String> {
    let parse = move || {
        let mut sources = Sources::default();
        let file = sources.add(name, text);
        ParsedFile::new(&sources, file).errors.into_iter().map(|error| error.summary).collect()
    };
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(parse).unwrap().join().unwrap()
}

const NESTINGS: [(&str, &str); 11] = [
    ("[", "]"),
    ("(", ")"),
    ("{a=", "}"),
    ("f(", ")"),
    ("a[", "]"),
    ("!", ""),
    ("a ? b : ", ""),
    ("[for a in b : ", "]"),
    ("\"${", "}\""),
    ("\"%{if a}${", "}%{endif}\""),
    ("", "[*]"),
];

fn nested((open, close): (&str, &str), depth: usize) -> String {
    format!("a = {}x{}\n", open.repeat(depth), close.repeat(depth))
}

#[test]
fn deep_nesting_is_refused() {
    for pair in NESTINGS.into_iter().chain([("1 + ", "")]) {
        assert_eq!(summaries("main.tf", nested(pair, 10_000)), ["Nested too deeply"], "{pair:?}");
    }
    let directives = format!("a = \"{}{}\"\n", "%{if a}".repeat(10_000), "%{endif}".repeat(10_000));
    assert_eq!(summaries("main.tf", directives), ["Nested too deeply"]);
    assert_eq!(summaries("main.tf", "a {\n".repeat(10_000)), ["Nested too deeply"]);
    assert_eq!(summaries("main.tf.json", "[".repeat(10_000))[0], "Nested too deeply");
}

#[test]
fn nesting_within_the_limit_is_read() {
    for pair in NESTINGS {
        assert_eq!(summaries("main.tf", nested(pair, 30)), [""; 0], "{pair:?}");
    }
}

#[test]
fn errors_are_capped() {
    assert_eq!(summaries("main.tf", "a = @\n".repeat(100_000)).len(), 1000);
}
