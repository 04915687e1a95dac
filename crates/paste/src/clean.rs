//! From a paste as it arrives to the lines that Terraform printed.

mod colours;
mod escapes;
mod prefixes;
mod wrapping;

use rustc_hash::FxHashMap;

use crate::scan;
use colours::{without_bare_codes, without_escapes};

/// What one Terraform process printed. Terragrunt runs several, and mixes their lines.
pub struct Output {
    pub label: String,
    pub text: String,
}

pub fn outputs(paste: &str) -> Vec<Output> {
    let text = escapes::undone(paste);
    let shown = without_escapes(&text);
    let plain = without_bare_codes(&shown);
    let learned = prefixes::learned(&plain);
    // A terminal wraps what it shows, but other tools count the colour codes too.
    let unwrapped = |text: &str| wrapping::unwrapped(text, learned);
    let joined = unwrapped(&text).or_else(|| (shown.len() < text.len()).then(|| unwrapped(&shown))?);
    let joined = joined.map(|joined| without_bare_codes(&without_escapes(&joined)).into_owned());
    let text = joined.as_deref().unwrap_or(&plain);

    let mut outputs: Vec<Output> = vec![];
    let (mut positions, mut position) = (FxHashMap::default(), 0);
    for line in scan::lines(text) {
        let (label, line) = prefixes::split(line);
        if label.is_some() || outputs.is_empty() {
            let label = label.unwrap_or_default();
            position = *positions.entry(label).or_insert_with(|| {
                outputs.push(Output { label: label.to_owned(), text: String::new() });
                outputs.len() - 1
            });
        }
        let line = learned.and_then(|prefix| prefixes::without_like(line, prefix)).unwrap_or(line);
        outputs[position].text.extend([without_own_fence(line), "\n"]);
    }
    outputs
}

/// People put a fence around a single line, too.
fn without_own_fence(line: &str) -> &str {
    line.strip_prefix("```").and_then(|inside| inside.trim_end().strip_suffix("```")).unwrap_or(line)
}

/// The rule that Terraform draws beside a diagnostic: as it is, as Windows code pages 437, 850 and 1252
/// garble it, and as other encodings lose it.
const RULES: [&str; 7] = ["│", "Γöé", "Ôöé", "â”‚", "|", "???", "\u{fffd}\u{fffd}\u{fffd}"];
const CORNERS: [&str; 8] = ["╷", "╵", "Γò╖", "Γò╡", "ÔòÀ", "ÔòÁ", "â•·", "â•µ"];

/// The rest of a line that starts with the rule.
pub fn inside_box(line: &str) -> Option<&str> {
    let line = line.trim_ascii_start();
    RULES.iter().find_map(|rule| line.strip_prefix(rule))
}

pub fn is_box_corner(line: &str) -> bool {
    let line = line.trim_ascii_start();
    line.starts_with(|c: char| !c.is_ascii()) && CORNERS.iter().any(|corner| line.starts_with(corner))
}

/// Whether a line stands for what someone left out: `...`, `[snip]`, `<truncated>`.
pub fn is_cut_mark(line: &str) -> bool {
    let line = line.trim();
    if line.len() >= 80 || line.contains(['"', '=', '{']) {
        return false;
    }
    let words = line.trim_matches(|c: char| !c.is_alphanumeric());
    let says_cut = || {
        let words = words.to_lowercase();
        ["snip", "truncat", "omitted", "skipped", "more lines"].iter().any(|word| words.contains(word))
    };
    (words.is_empty() && (line.contains("..") || line.contains('…'))) || says_cut()
}
