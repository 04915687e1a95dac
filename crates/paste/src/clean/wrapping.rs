//! Lines that a terminal broke at its right edge, wherever in a word or a string that fell.
//!
//! Terraform also wraps prose itself, but only at spaces, and those breaks must stay. So a width counts
//! as the terminal's only if some line of that width breaks as Terraform never would.

use super::colours::{without_bare_codes, without_escapes};
use super::prefixes::{without_known_prefixes, without_like};
use super::{inside_box, is_box_corner, is_cut_mark};
use crate::cursor::ends_in_string;
use crate::scan;

const WIDTHS: std::ops::Range<usize> = 40..1000;
/// Where Terraform wraps prose when it does not write to a terminal.
const PROSE_WIDTH: usize = 78;
/// How many full lines are searched for a break that is not Terraform's.
const SAMPLE: usize = 2000;
const LONG_LINE: usize = 4000;
/// How lines start at the left edge.
const LINE_STARTS: [&str; 17] = [
    "+ ",
    "- ",
    "~ ",
    "! ",
    "-/+ ",
    "+/- ",
    "<= ",
    "# ",
    "* ",
    "```",
    "Plan: ",
    "Error: ",
    "Warning: ",
    "Changes to",
    "Terraform ",
    "OpenTofu ",
    "{\"@",
];

/// `None` if the text is not wrapped.
pub fn unwrapped(text: &str, prefix: Option<&str>) -> Option<String> {
    let bare = |line: &str| {
        let line = without_bare_codes(&without_escapes(line)).into_owned();
        let line = without_known_prefixes(&line);
        prefix.and_then(|prefix| without_like(line, prefix)).unwrap_or(line).to_owned()
    };
    let width = edge(text)?;
    let lines: Vec<&str> = scan::lines(text).collect();
    let widths: Vec<usize> = lines.iter().map(|line| columns(line)).collect();
    let shown = |index: usize| bare(lines.get(index).copied().unwrap_or_default());
    let is_full = |index: usize| widths.get(index) == Some(&width);
    let proves_wrapping = |index: usize| {
        let (line, next) = (shown(index), shown(index + 1));
        let is_prose = inside_box(&line).is_none() && !starts_line(&line);
        continues(&line, &next)
            && (!is_prose
                || (width > PROSE_WIDTH && breaks_word(&line, &next, &shown(index + 2), is_full(index + 1))))
    };
    (0..lines.len()).filter(|index| is_full(*index)).take(SAMPLE).find(|index| proves_wrapping(*index))?;

    let mut joined = String::with_capacity(text.len());
    let mut start = 0;
    // A log may have stamped the pieces after they were wrapped.
    let stamps_pieces = lines.iter().all(|line| line.is_empty() || without_known_prefixes(line) != *line);
    for (index, line) in lines.iter().enumerate() {
        let stamp = |line: &str| line.len() - without_known_prefixes(line).len();
        // Only as much as the first piece has: this one may go on with what looks like a prefix.
        let is_stamped = stamps_pieces && start < joined.len();
        let own = if is_stamped { stamp(line).min(stamp(&joined[start..])) } else { 0 };
        joined.push_str(line.get(own..).unwrap_or(line));
        // Copying from a terminal drops the spaces at the edge.
        let lost_spaces = width.saturating_sub(widths[index]);
        let goes_on = widths[index] <= width && lost_spaces <= 1 && {
            let next = shown(index + 1);
            // The start of a very long line tells nothing, and reading it again would take long.
            if joined.len() - start > LONG_LINE {
                (is_full(index) || !next.starts_with(' '))
                    && !next.is_empty()
                    && !next.starts_with("  ")
                    && !is_ruled(&next)
                    && !is_box_corner(&next)
            } else {
                let line = bare(&joined[start..]);
                continues(&line, &next)
                    && (is_full(index) || inside_box(&line).is_some() || starts_line(&line))
            }
        };
        if goes_on {
            joined.extend(std::iter::repeat_n(' ', lost_spaces));
        } else {
            joined.push('\n');
            start = joined.len();
        }
    }
    Some(joined)
}

fn columns(line: &str) -> usize {
    if line.is_ascii() { line.len() } else { line.chars().count() }
}

/// The width at which lines pile up, with few beyond it.
fn edge(text: &str) -> Option<usize> {
    let mut counts = vec![0_i64; WIDTHS.end + 1];
    for line in scan::lines(text).filter(|line| line.len() >= WIDTHS.start) {
        counts[WIDTHS.end.min(columns(line))] += 1;
    }
    let mut wider = counts[WIDTHS.end];
    let scored = WIDTHS.rev().map(|width| {
        let score = counts[width] - 2 * wider;
        wider += counts[width];
        (score, width)
    });
    scored.max().filter(|(score, _)| *score > 0).map(|(_, width)| width)
}

fn starts_line(line: &str) -> bool {
    line.starts_with("  ") || LINE_STARTS.iter().any(|start| line.trim_start().starts_with(start))
}

/// A plain `|` may be any text.
fn is_ruled(line: &str) -> bool {
    inside_box(line).is_some() && !line.trim_start().starts_with(['|', '?'])
}

fn continues(line: &str, next: &str) -> bool {
    if line.ends_with("```") || next.is_empty() || is_ruled(next) || is_box_corner(next) || is_cut_mark(next)
    {
        return false;
    }
    if inside_box(line).is_some() {
        return is_ruled(line) || inside_box(next).is_none();
    }
    let (end, start) = (line.trim_end(), next.trim_start());
    let is_unfinished = starts_line(line)
        && (ends_in_string(line) || ["=", "=>", "->", ":"].iter().any(|sign| end.ends_with(sign)));
    let is_tail =
        ["= ", "=> ", "-> ", "# forces", "(forces", "(known"].iter().any(|tail| start.starts_with(tail));
    // A paste that lost its indentation has these at the left edge.
    let is_entry = || {
        let name = start.split(' ').next().unwrap_or_default();
        !line.starts_with(' ') && (name.ends_with(':') || start[name.len()..].trim_start().starts_with("= "))
    };
    is_tail
        || (is_unfinished && !end.ends_with("actions:") && !end.ends_with("symbols:"))
        || !(starts_line(next) || is_entry())
}

/// Whether a break in prose is one that wrapping at spaces cannot have made.
fn breaks_word(line: &str, next: &str, after: &str, next_is_full: bool) -> bool {
    let first_word = after.split(' ').next().unwrap_or_default();
    let had_room = !first_word.is_empty() && next.len() + first_word.len() + 2 < PROSE_WIDTH;
    let starts_outside_string = line.starts_with("cty.") || line.contains("\":cty.");
    let is_one_word =
        starts_outside_string && !line.contains(' ') && !ends_in_string(line) && !line.ends_with([',', ')']);
    next_is_full || had_room || is_one_word
}
