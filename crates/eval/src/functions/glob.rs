//! The patterns of `fileset`.

use std::collections::BTreeSet;

use planscope_scenario::join_path;
use regex_lite::Regex;

use super::Failure;
use crate::Environment;

const BAD_PATTERN: &str = "the pattern has a [ or { that does not close before the next /";
/// What listing a folder costs, in evaluation steps.
const STEPS_PER_FOLDER: usize = 200;

/// The files that match a clean path with wildcards.
pub(super) fn find(environment: &Environment, pattern: &str) -> Result<Vec<String>, Failure> {
    let list = |folder: &str| environment.spend(STEPS_PER_FOLDER).map(|()| environment.files.list(folder));
    let mut parts: Vec<_> = pattern.split('/').collect();
    if parts.last() == Some(&"**") {
        parts.push("*");
    }
    let (mut folders, mut files) =
        (BTreeSet::from([if pattern.starts_with('/') { "/" } else { "." }.to_owned()]), vec![]);
    for (index, part) in parts.iter().enumerate() {
        let is_last = index + 1 == parts.len();
        let mut waiting: Vec<_> = std::mem::take(&mut folders).into_iter().collect();
        if *part == "**" {
            while let Some(folder) = waiting.pop() {
                if folders.insert(folder.clone()) {
                    let inner = list(&folder)?.into_iter().filter(|entry| entry.is_folder);
                    waiting.extend(inner.map(|entry| join_path(&folder, &entry.name)));
                }
            }
        } else if !is_last && !part.contains(['*', '?', '[', '{', '\\']) {
            folders.extend(waiting.iter().map(|folder| join_path(folder, part)));
        } else {
            let matcher = matcher(part);
            for folder in waiting {
                for entry in list(&folder)? {
                    match (matcher.as_ref().ok_or(BAD_PATTERN)?.is_match(&entry.name), entry.is_folder) {
                        (true, true) => drop(folders.insert(join_path(&folder, &entry.name))),
                        (true, false) if is_last => files.push(join_path(&folder, &entry.name)),
                        _ => {}
                    }
                }
            }
        }
    }
    Ok(files)
}

/// For one part of a path.
fn matcher(part: &str) -> Option<Regex> {
    let (mut pattern, mut characters) = (String::from("(?s)^(?:"), part.chars());
    let (mut in_class, mut in_choice) = (false, false);
    while let Some(character) = characters.next() {
        pattern += &match (character, in_class) {
            ('\\', _) => regex_lite::escape(&characters.next()?.to_string()),
            ('[', false) | (']', true) => {
                in_class = !in_class;
                character.to_string()
            }
            ('^' | '-', true) => character.to_string(),
            ('*', false) => ".*".into(),
            ('?', false) => ".".into(),
            ('{' | '}', false) if in_choice == (character == '}') => {
                in_choice = !in_choice;
                if in_choice { "(?:" } else { ")" }.into()
            }
            (',', false) if in_choice => "|".into(),
            _ => regex_lite::escape(&character.to_string()),
        };
    }
    Regex::new(&(pattern + ")$")).ok()
}
