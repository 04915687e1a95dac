//! What CI systems and wrappers put before each line.

/// Text that Terraform prints at the start of a line. What stands before it is a prefix.
const ANCHORS: [&str; 7] = [
    "╷",
    "│ ",
    "Error: Provider ",
    "Terraform will perform the following",
    "OpenTofu will perform the following",
    "Error applying plan:",
    "Plan: ",
];
const LONGEST_PREFIX: usize = 200;
const LEVELS: [&str; 8] = ["STDOUT", "STDERR", "ERROR", "WARN", "INFO", "DEBUG", "TRACE", "terragrunt"];

pub fn without_known_prefixes(line: &str) -> &str {
    split(line).1
}

/// The unit that the prefixes name, and the line without them.
pub fn split(mut line: &str) -> (Option<&str>, &str) {
    let mut unit = None;
    while !line.starts_with(' ') {
        if let Some(rest) = timestamp(line).or_else(|| marker(line)) {
            line = rest;
        } else if let Some((name, rest)) = bracketed(line).or_else(|| key_values(line)) {
            unit = Some(name)
                .filter(|name| !LEVELS.contains(name) && !matches!(*name, "Pipeline" | ""))
                .or(unit);
            line = rest;
        } else {
            break;
        }
    }
    (unit, line)
}

/// `9` in a shape stands for a digit.
fn without_shape<'a>(text: &'a str, shape: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(shape.len())?;
    let fits = |(byte, wanted): (u8, u8)| if wanted == b'9' { byte.is_ascii_digit() } else { byte == wanted };
    start.bytes().zip(shape.bytes()).all(fits).then_some(rest)
}

/// One space parts a prefix from the line. Editors trim it from an empty line.
fn after_space(rest: &str) -> Option<&str> {
    rest.strip_prefix([' ', '\t']).or(rest.is_empty().then_some(rest))
}

fn timestamp(line: &str) -> Option<&str> {
    let text = line.strip_prefix('[').unwrap_or(line);
    let dates = ["9999-99-99T", "9999-99-99 ", "9999/99/99 "];
    let time = dates.iter().find_map(|date| without_shape(text, date)).unwrap_or(text);
    let rest = without_shape(time, "99:99:99")?;
    after_space(rest.trim_start_matches(|c: char| c.is_ascii_digit() || ".,:+-Z]".contains(c)))
}

fn marker(line: &str) -> Option<&str> {
    let level = || {
        let rest = LEVELS.iter().find_map(|level| line.strip_prefix(level))?;
        // Terragrunt pads its levels to one width.
        let padding =
            (7 - (line.len() - rest.len()).min(6)).min(rest.len() - rest.trim_start_matches(' ').len());
        (padding > 0).then(|| &rest[padding..])
    };
    // `gh run view --log` names the job and the step.
    let job_and_step = || {
        let (job, rest) = line[..line.floor_char_boundary(LONGEST_PREFIX)].split_once('\t')?;
        let rest = &line[job.len() + rest.find('\t')? + 2..];
        timestamp(rest)
    };
    let spaced = [">", "terraform:", "tofu:", "99O", "99E"];
    let unspaced = ["##[error]", "##[group]", "::error::", "99O+", "99E+"];
    (spaced.iter().find_map(|shape| after_space(without_shape(line, shape)?)))
        .or_else(|| unspaced.iter().find_map(|shape| without_shape(line, shape)))
        .or_else(level)
        .or_else(job_and_step)
}

/// Such as `[prod/network] `.
fn bracketed(line: &str) -> Option<(&str, &str)> {
    let inside = line.strip_prefix('[')?;
    let end =
        inside.find(|c: char| !(c.is_alphanumeric() || "_-./\\:".contains(c))).filter(|end| *end > 0)?;
    Some((&inside[..end], after_space(inside[end..].strip_prefix(']')?)?))
}

/// Terragrunt's `time=… level=stdout prefix=… msg=`.
fn key_values(line: &str) -> Option<(&str, &str)> {
    let (keys, message) = line.strip_prefix("time=")?.split_once(" msg=")?;
    Some((keys.split(' ').find_map(|pair| pair.strip_prefix("prefix=")).unwrap_or_default(), message))
}

/// The prefix of a system that we don't know: what stands before a well-known line, and before its neighbour.
pub fn learned(text: &str) -> Option<&str> {
    let at = ANCHORS.iter().find_map(|anchor| crate::scan::find(text, anchor))?;
    let start = text[..at].rfind('\n').map_or(0, |end| end + 1);
    let prefix = without_known_prefixes(&text[start..at]);
    // A garbled rule is Terraform's own. A plain bar is more often a runner's.
    let before_rule = |rule: &&str| prefix.trim_end().strip_suffix(*rule).filter(|_| *rule != "|");
    let prefix = super::RULES.iter().find_map(before_rule).unwrap_or(prefix);
    let mut neighbours = text[at..].lines().nth(1).into_iter().chain(text[..start].lines().next_back());
    let is_shared = neighbours.any(|line| without_like(without_known_prefixes(line), prefix).is_some());
    // A quote means that the line is JSON.
    (is_shared && !prefix.contains('"') && !prefix.trim().is_empty() && prefix.len() <= LONGEST_PREFIX)
        .then_some(prefix)
}

/// The line without a prefix that differs from the example only in its numbers.
pub fn without_like<'a>(mut line: &'a str, example: &str) -> Option<&'a str> {
    let is_digit = |c: char| c.is_ascii_digit();
    let mut wanted = example.trim_end();
    while let Some(character) = wanted.chars().next() {
        if is_digit(character) {
            line = line.strip_prefix(is_digit)?.trim_start_matches(is_digit);
            wanted = wanted.trim_start_matches(is_digit);
        } else {
            line = line.strip_prefix(character)?;
            wanted = &wanted[character.len_utf8()..];
        }
    }
    Some(line.strip_prefix(&example[example.trim_end().len()..]).unwrap_or(line))
}
