//! Where errors point, and what their details add.

use planscope_syntax::{ParsedFile, Sources};

/// The line, column and detail of the first error.
fn check(name: &str, text: &str, place: (u32, u32), detail: &str) {
    let mut sources = Sources::default();
    let file = sources.add(name, text);
    let error = sources.resolve(&ParsedFile::new(&sources, file).errors[0]);
    let start = error.range.unwrap().start;
    assert_eq!((start.line, start.column), place, "{text:?}");
    assert!(error.detail.contains(detail), "{}", error.detail);
}

#[test]
fn columns_count_what_a_reader_sees() {
    check("main.tf", "a = \"e\u{301}👩‍💻\" 1\n", (1, 10), "the line should end");
    check("main.tf", "\u{feff}a = 1,\n", (1, 6), "no commas");
    check("main.tf", "a = 1\r\nb = \"\\d\"\r\n", (2, 6), "write two");
}

#[test]
fn details_name_the_cause() {
    check("main.tf", "```hcl\na = 1\n```\n", (1, 1), "Markdown fence");
    check("main.tf", "a =\u{a0}1\n", (1, 4), "no-break space");
    check("main.tf.json", "// note\n{}", (1, 1), "no comments");
    check("main.tf.json", "{\"a\": {\n\"b\": 1\n\"c\": 2\n}\n}", (5, 1), "line 2 needs a comma");
}
