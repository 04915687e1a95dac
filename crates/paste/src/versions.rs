//! The versions that a log or a bug report names.

use std::collections::BTreeMap;

use planscope_scenario::{Product, Terraform, Version};

#[derive(Default)]
pub struct Versions {
    pub terraform: Option<Terraform>,
    pub providers: BTreeMap<String, Version>,
}

/// Only short lines name a version.
const LONGEST_LINE: usize = 200;
/// Words that may stand between a program's name and its version.
const FILLERS: [&str; 9] = ["version", "versions", "core", "cli", "and", "s", "is", "plugin", "provider"];

impl Versions {
    /// The first mention of each counts.
    pub fn learn(&mut self, text: &str) {
        // What the last heading announced, for a version on a line of its own.
        let mut announced: Option<String> = None;
        for line in text.lines().filter(|line| line.len() <= LONGEST_LINE) {
            let names = |word| line.contains(word);
            let is_relevant = announced.is_some()
                || (!line.contains('=') && ["erraform", "ofu", "rovider", "nstall"].into_iter().any(names));
            if !is_relevant || line.trim().is_empty() || line.trim_start().starts_with("```") {
                continue;
            }
            let line = line.to_lowercase();
            if line.contains(['=', '{']) || line.contains("latest version") {
                announced = None;
                continue;
            }
            let words: Vec<&str> = line
                .split(|c: char| c.is_whitespace() || "#*`:|()\",[]".contains(c))
                .filter(|word| !word.is_empty())
                .collect();
            let found = words.iter().enumerate().filter_map(|(at, word)| Some((at, version(word)?)));
            for (at, version) in found.clone() {
                if let Some(name) = subject(&words[..at])
                    .or_else(|| announced.clone().filter(|_| words[..at].iter().all(|word| word.len() < 2)))
                {
                    self.add(&name, version);
                }
            }
            let is_heading =
                found.count() == 0 && words.len() < 8 && words.iter().any(|word| word.starts_with("version"));
            announced = is_heading.then(|| subject(&words)).flatten();
        }
    }

    fn add(&mut self, name: &str, version: Version) {
        match name {
            "terraform" => self.terraform = self.terraform.or(Some(Product::Terraform.release(version))),
            "opentofu" | "tofu" => {
                self.terraform = self.terraform.or(Some(Product::OpenTofu.release(version)));
            }
            _ => drop(self.providers.entry(name.to_owned()).or_insert(version)),
        }
    }
}

fn version(word: &str) -> Option<Version> {
    let word = word.trim_end_matches('.');
    word.contains('.').then(|| word.parse().ok()).flatten()
}

/// The program or provider that these words end with: `terraform`, `provider.aws`, `hashicorp/aws`, `aws provider`.
fn subject(words: &[&str]) -> Option<String> {
    let last = words.iter().rposition(|word| !FILLERS.contains(word))?;
    let name = words[last]
        .rsplit('/')
        .next()?
        .trim_start_matches("provider.")
        .trim_start_matches("terraform-provider-");
    let is_program = matches!(words[last], "terraform" | "opentofu" | "tofu");
    let says_provider = words.iter().any(|word| word.contains("provider") || word.contains("install"));
    let is_name = name.len() > 1
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
        && name.starts_with(char::is_alphabetic);
    let is_near =
        words[last].contains(['/', '.', '-']) || words[last.saturating_sub(1)..].contains(&"provider");
    (is_program || (says_provider && is_name && is_near && !matches!(name, "the" | "affected" | "of")))
        .then(|| name.to_owned())
}
