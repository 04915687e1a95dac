//! The configuration in a bug report, whether that is Markdown or text copied from its page.

use planscope_explain::words::listed;
use planscope_scenario::report::BugReport;
use planscope_scenario::{Revision, Scenario, Terraform};
use rustc_hash::FxHashMap;

use crate::cursor::{Cursor, is_name};
use crate::versions::Versions;

/// Each top-level block type, with how many labels it takes.
const BLOCK_TYPES: [(&str, usize); 13] = [
    ("resource", 2),
    ("data", 2),
    ("ephemeral", 2),
    ("variable", 1),
    ("output", 1),
    ("module", 1),
    ("provider", 1),
    ("check", 1),
    ("locals", 0),
    ("terraform", 0),
    ("moved", 0),
    ("import", 0),
    ("removed", 0),
];
/// The headings of the usual issue templates. They end a block that lacks its closing brace.
const HEADINGS: [&str; 8] = [
    "### ",
    "```",
    "Debug Output",
    "Expected Behavio",
    "Actual Behavio",
    "Steps to Reproduce",
    "Relevant Error",
    "Panic Output",
];
/// The last Terraform that can run a configuration whose output is of the old kind.
const LAST_LEGACY: Terraform = Terraform::new(0, 11, 14);

struct Block {
    /// Its type and labels, if a module may have it only once.
    name: Option<String>,
    text: String,
}

pub fn read(text: &str, versions: &Versions, is_legacy: bool) -> Option<BugReport> {
    let blocks = blocks(text);
    (!blocks.is_empty()).then_some(())?;
    // A report that shows a block twice shows an edit.
    let (mut first, mut edits, mut ignored) = (Vec::<&Block>::new(), FxHashMap::default(), vec![]);
    let mut positions = FxHashMap::default();
    for block in &blocks {
        let key = block.name.as_ref().unwrap_or(&block.text);
        match positions.get(key).map(|position: &usize| (*position, first[*position])) {
            None => {
                positions.insert(key, first.len());
                first.push(block);
            }
            Some((_, earlier)) if earlier.text == block.text => {}
            Some((position, _)) if edits.contains_key(&position) => ignored.push(format!("`{key}`")),
            Some((position, _)) => drop(edits.insert(position, block)),
        }
    }
    let terraform = versions.terraform.unwrap_or(if is_legacy { LAST_LEGACY } else { Terraform::LATEST });
    let revision = |edits: &FxHashMap<usize, &Block>| {
        let texts = first
            .iter()
            .enumerate()
            .map(|(position, block)| edits.get(&position).unwrap_or(block).text.as_str());
        let main = texts.collect::<Vec<_>>().join("\n");
        Revision {
            terraform,
            providers: versions.providers.clone(),
            ..Revision::from_files([("main.tf", main.as_str())])
        }
    };
    let mut revisions = vec![revision(&FxHashMap::default())];
    revisions.extend((!edits.is_empty()).then(|| revision(&edits)));
    let notes = [
        versions
            .terraform
            .is_none()
            .then(|| format!("The report names no version, so {} is assumed.", terraform.title())),
        (!edits.is_empty())
            .then(|| "The report shows some blocks twice. Their second versions make step 2.".to_owned()),
        (!ignored.is_empty()).then(|| format!("Further versions of {} are left out.", listed(&ignored))),
    ];
    Some(BugReport {
        scenario: Scenario { revisions, ..Scenario::default() },
        notes: notes.into_iter().flatten().collect(),
        symptoms: vec![],
    })
}

fn blocks(text: &str) -> Vec<Block> {
    let (mut blocks, mut lines) = (vec![], text.lines().peekable());
    while let Some(line) = lines.next() {
        let Some(name) = header(line) else { continue };
        let margin = &line[..line.len() - line.trim_start().len()];
        let mut braces = Braces::default();
        let mut text = String::new();
        let mut next = Some(line);
        while let Some(line) = next {
            text.extend([line.strip_prefix(margin).unwrap_or(line), "\n"]);
            braces.read(line);
            let is_outside = |line: &str| {
                let is_sibling =
                    header(line).is_some_and(|name| name.contains(' ')) && braces.heredoc.is_none();
                is_sibling || HEADINGS.iter().any(|heading| line.starts_with(heading))
            };
            next = lines.next_if(|line| braces.depth > 0 && !is_outside(line));
        }
        let is_unique = name.contains(' ') && !name.starts_with("provider ");
        blocks.push(Block { name: is_unique.then_some(name), text: text.trim_end().to_owned() + "\n" });
    }
    blocks
}

/// Such as `resource a b` for `resource "a" "b" {`.
fn header(line: &str) -> Option<String> {
    let mut cursor = Cursor::new(line.trim_ascii_start());
    let mut name = cursor.take_while(is_name).to_owned();
    let (_, labels) = BLOCK_TYPES.iter().find(|(kind, _)| *kind == name)?;
    for _ in 0..*labels {
        cursor.skip_spaces();
        let label = cursor.string().map_or_else(|| cursor.take_while(is_name).to_owned(), String::from);
        name.extend([" ", Some(label.as_str()).filter(|label| !label.is_empty())?]);
    }
    cursor.eat("{").then_some(name)
}

/// Counts braces outside comments and heredocs. Those of an interpolation balance by themselves.
#[derive(Default)]
struct Braces {
    depth: usize,
    heredoc: Option<String>,
}

impl Braces {
    fn read(&mut self, line: &str) {
        if let Some(end) = &self.heredoc {
            self.heredoc = (line.trim() != end).then(|| end.clone());
            return;
        }
        let mut cursor = Cursor::new(line);
        while let Some(character) = cursor.rest.chars().next() {
            if character == '#'
                || cursor.rest.starts_with("//")
                || (character == '"' && cursor.string().is_none())
            {
                return;
            } else if let Some(marker) = cursor.rest.strip_prefix("<<") {
                let marker = marker.trim_start_matches('-').trim();
                self.heredoc = planscope_syntax::is_identifier(marker).then(|| marker.to_owned());
                return;
            } else if character != '"' {
                self.depth = (self.depth + usize::from(character == '{'))
                    .saturating_sub(usize::from(character == '}'));
                cursor.rest = &cursor.rest[character.len_utf8()..];
            }
        }
    }
}
