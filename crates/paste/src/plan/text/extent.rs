//! Finds where a resource ends. A large plan is mostly values that nobody looks at, so they stay unread.

use planscope_scenario::report::ChangeAction::{self, Create, Delete, Update};

use super::heredoc;
use super::lines::ends_resource;
use crate::clean::is_cut_mark;
use crate::plan::balance::Balance;
use crate::plan::symbol;
use crate::scan::Lines;

#[derive(Default)]
pub struct Extent<'a> {
    /// From after the opening brace, with the closing one.
    pub body: &'a str,
    pub is_cut: bool,
    pub balance: Balance,
}

impl<'a> Extent<'a> {
    pub fn take(lines: &mut Lines<'a>) -> Self {
        let (start, mut extent, mut depth) = (*lines, Self::default(), 1);
        while depth > 0 {
            let mut ahead = *lines;
            let Some(line) = ahead.next() else { break };
            let (action, words) = symbol(line);
            if ends_resource(action, words) {
                break;
            }
            *lines = ahead;
            let code = without_comment(words).trim_end_matches(',');
            let closes = code.starts_with(['}', ']', ')']);
            depth -= usize::from(closes);
            if code.ends_with(['{', '[', '(']) {
                depth += 1;
            } else if heredoc::opens(code) {
                heredoc::take(lines);
            } else if !closes && !code.is_empty() {
                extent.weigh(action, code);
            }
        }
        Self { body: lines.since(start), is_cut: extent.is_cut || depth > 0, ..extent }
    }

    fn weigh(&mut self, action: ChangeAction, code: &str) {
        let value = || {
            let start = memchr::memchr(b'=', code.as_bytes()).map_or(0, |sign| sign + 1);
            code[start..].trim_ascii_start()
        };
        match action {
            Create => self.balance.add(value()),
            Delete => self.balance.remove(value().strip_suffix(" -> null").unwrap_or_else(value)),
            Update => {
                let (before, after) = value().split_once(" -> ").unwrap_or(("null", value()));
                self.balance.remove(before);
                self.balance.add(after);
            }
            _ => self.is_cut |= is_cut_mark(code),
        }
    }
}

fn without_comment(words: &str) -> &str {
    // A `#` with a quote after it is inside a string.
    match memchr::memrchr2(b'#', b'"', words.as_bytes()) {
        Some(at) if words.as_bytes()[at] == b'#' => words[..at].trim_ascii_end(),
        _ => words,
    }
}
