//! Each way in which a paste gets dirty leaves its answer as it was.

use super::*;

fn prefixed(text: &str, prefix: impl Fn(usize) -> String) -> String {
    text.lines()
        .enumerate()
        .flat_map(|(index, line)| [prefix(index), line.to_owned(), "\n".to_owned()])
        .collect()
}

fn coloured(text: &str, escape: &str) -> String {
    let line = |line: &str| {
        format!(
            "{escape}[0m{escape}[1m{}{escape}[0m\n",
            line.replacen('│', &format!("{escape}[31m│{escape}[0m"), 1)
        )
    };
    text.lines().map(line).collect()
}

fn wrapped(text: &str, width: usize) -> String {
    let pieces = |line: &str| {
        let characters: Vec<char> = line.chars().collect();
        characters.chunks(width).map(String::from_iter).collect::<Vec<_>>().join("\n") + "\n"
    };
    text.lines().map(pieces).collect()
}

fn github(text: &str) -> String {
    prefixed(text, |index| format!("2026-03-04T10:15:00.{:07}Z ", index * 137))
}

/// Atlantis moves each symbol to the left edge, so that GitHub colours the diff.
fn atlantis(text: &str) -> String {
    let line = |line: &str| match line.trim_start().split_at_checked(2) {
        Some((symbol @ ("+ " | "- " | "~ "), rest)) => {
            format!("{}{} {rest}\n", symbol[..1].replace('~', "!"), &line[..line.len() - rest.len() - 2])
        }
        _ => format!("{line}\n"),
    };
    format!(
        "Ran Plan for dir: `.` workspace: `default`\n\n```diff\n{}```\n",
        text.lines().map(line).collect::<String>()
    )
}

pub type Dirt = (&'static str, fn(&str) -> String);

pub const DIRT: [Dirt; 22] = [
    ("colour", |text| coloured(text, "\x1b")),
    ("colour without its escape", |text| coloured(text, "")),
    ("colour with a spelt escape", |text| coloured(text, "^[")),
    ("colour with a replaced escape", |text| coloured(text, "\u{fffd}")),
    ("CRLF and a byte order mark", |text| format!("\u{feff}{}", text.replace('\n', "\r\n"))),
    ("a fence", |text| format!("It fails again:\n\n```shell\n{text}\n```\n\nAny idea?\n")),
    ("a quote", |text| prefixed(text, |_| "> ".into())),
    ("indentation", |text| prefixed(text, |_| "    ".into())),
    ("GitHub Actions", github),
    ("gh run view", |text| prefixed(&github(text), |_| "deploy\tRun terraform\t".into())),
    ("GitLab", |text| prefixed(text, |index| format!("2026-03-04T10:15:00.{index:06}Z 01O "))),
    ("Jenkins", |text| prefixed(text, |index| format!("[2026-03-04T10:15:{:02}.123Z] ", index % 60))),
    ("Jenkins' clock", |text| prefixed(text, |index| format!("10:15:{:02}  ", index % 60))),
    ("Terragrunt", |text| prefixed(text, |_| "10:15:00.123 STDOUT terraform: ".into())),
    ("an unknown prefix", |text| prefixed(text, |index| format!("runner-1 #{index} | "))),
    ("Atlantis", atlantis),
    ("code page 437", |text| text.replace('│', "Γöé").replace('╷', "Γò╖").replace('╵', "Γò╡")),
    ("80 columns", |text| wrapped(text, 80)),
    ("53 columns", |text| wrapped(text, 53)),
    ("120 columns, stamped", |text| wrapped(&github(text), 120)),
    ("stamped after wrapping", |text| github(&wrapped(text, 100))),
    ("wrapped, with colour codes as text", |text| wrapped(&coloured(text, ""), 100)),
];

/// As it is without colour.
pub fn plain(name: &str) -> String {
    let text = recorded(name);
    let mut pieces = text.split('\x1b');
    pieces.next().into_iter().chain(pieces.map(|piece| piece.split_once('m').unwrap().1)).collect()
}

#[test]
fn every_kind_of_dirt_leaves_the_answer_as_it_was() {
    let names = [
        "acl-error.txt",
        "acl-plan.txt",
        "diffs-did-not-match.txt",
        "flat-plan-0.11.txt",
        "ingress-length-error.txt",
        "origins-plan.json",
        "origins-plan.txt",
        "secret-plan.txt",
        "stream.txt",
        "tags-all-error.txt",
        "waf-plan.txt",
    ];
    let mut faults = vec![];
    for name in names {
        let (clean, answer) = (plain(name), text(&recorded(name)));
        for (kind, dirty) in DIRT {
            let got = text(&dirty(&clean));
            let difference =
                got.lines().chain([""]).zip(answer.lines().chain(["?"])).find(|(got, wanted)| got != wanted);
            faults.extend(
                difference.filter(|_| got != answer).map(|lines| format!("{name} with {kind}: {lines:?}")),
            );
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_plan_needs_no_indentation() {
    for name in ["origins-plan.txt", "flat-plan-0.11.txt"] {
        let flush: String = recorded(name).lines().flat_map(|line| [line.trim_start(), "\n"]).collect();
        assert_eq!(text(&flush), text(&recorded(name)), "{name}");
    }
}

#[test]
fn the_mixed_lines_of_two_units_make_two_plans() {
    let (one, two) = (recorded("origins-plan.txt"), recorded("waf-plan.txt"));
    let mut lines = [("cdn", one.lines()), ("edge/waf", two.lines())];
    let mut log = String::new();
    for _ in 0..400 {
        for (unit, lines) in &mut lines {
            log.extend(lines.next().map(|line| format!("10:15:00.123 STDOUT [{unit}] terraform: {line}\n")));
        }
    }
    assert_eq!(text(&log), format!("[cdn] {}\n[edge/waf] {}", text(&one), text(&two)));
}

#[test]
fn an_error_inside_a_string_of_a_structured_log_is_read() {
    let error = "\nError: Provider produced inconsistent result after apply\n\nWhen applying changes to a_b.c, \
                 provider \"a\" produced an unexpected new value: .size: was cty.NumberIntVal(1), but now cty.NumberIntVal(2).\n";
    assert_eq!(text(&serde_json::json!({ "level": "error", "msg": error }).to_string()), text(error));
}

#[test]
fn a_duration_is_no_colour_code() {
    let plan = "[0m  # a_b.c will be updated in-place[0m\n  [33m~[0m resource \"a_b\" \"c\" {\n      ~ query = \"rate(x[1m])\" -> \"rate(x[5m:1m])\"\n    }\n";
    check(plan, &["\"rate(x[1m])\" -> \"rate(x[5m:1m])\"", "![0m"]);
}

#[test]
fn a_cut_anywhere_is_said_or_changes_nothing() {
    for name in [
        "acl-error.txt",
        "origins-plan.txt",
        "flat-plan-0.11.txt",
        "diffs-did-not-match.txt",
        "origins-plan.json",
    ] {
        let whole = recorded(name);
        let answer = text(&whole);
        for part in 1..24 {
            let at = whole.floor_char_boundary(whole.len() * part / 24);
            let got = text(&whole[..at]).replace('\n', " ");
            let is_said =
                ["cut off", "missing", "lacks", "found nothing"].iter().any(|words| got.contains(words));
            assert!(is_said || got == answer.replace('\n', " "), "{name} cut at {at}:\n{got}");
            // Without its start or its middle, it must at least not pass for harmless.
            let later = whole.ceil_char_boundary(at + 300);
            for rest in [&whole[at..], &format!("{}\n...\n{}", &whole[..at], &whole[later..])] {
                check(rest, &["!Nothing really changes", "!cty."]);
            }
        }
    }
}
