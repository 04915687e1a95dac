//! Finds the errors in a log.

use crate::clean::{inside_box, is_box_corner, is_cut_mark};
use crate::go_syntax::CUT;
use crate::scan;

/// An error, or a stretch of text outside any error, which may be one whose start was cut off.
#[derive(Default)]
pub struct Message {
    pub headline: Option<String>,
    /// On one line: Terraform wraps it at spaces.
    pub detail: String,
    is_warning: bool,
}

/// In the warnings that Terraform logs in place of an error.
pub const TOLERATING: &str = "but we are tolerating it";

pub fn messages(text: &str) -> Vec<Message> {
    let mut messages = vec![Message::default()];
    let mut lists_errors = false;
    for line in scan::lines(text) {
        let is_corner = is_box_corner(line);
        let mut words = inside_box(line).unwrap_or(line);
        // A wrapper may draw its own box around Terraform's.
        while let Some(inner) = words.trim_ascii_start().strip_prefix('│') {
            words = inner;
        }
        let words = words.trim();
        // Up to 0.11 errors are the items of a list, and such lists nest.
        let starts_list =
            words.ends_with(" occurred:") || words.starts_with("Error applying plan") || words == "Errors:";
        lists_errors |= starts_list;
        // In a debug log, other lines follow the list of problems.
        if messages.last().is_some_and(|last| {
            last.is_warning && !words.starts_with("- ") && !words.starts_with("The following")
        }) {
            messages.push(Message::default());
        }
        let item = words.strip_prefix("* ").filter(|_| lists_errors);
        let headline = words.strip_prefix("Error: ").map(|rest| rest.trim_start_matches("Error: ")).or(item);
        if headline.is_some()
            || words.contains(TOLERATING)
            || is_corner
            || starts_list
            || words.starts_with("Warning: ")
            || words.starts_with("```")
        {
            let is_own = |headline: &&str| !starts_list && !headline.starts_with("Error applying plan");
            messages.push(Message {
                headline: headline.filter(is_own).map(str::to_owned),
                detail: String::new(),
                is_warning: words.contains(TOLERATING),
            });
        }
        if let Some(message) = messages.last_mut().filter(|_| !words.is_empty() && !is_corner) {
            message.detail.extend([if is_cut_mark(words) { CUT } else { words }, " "]);
        }
    }
    messages
}
