//! Finds and parses the files of a folder.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use planscope_scenario::{Behaviour, Files, join_path};
use planscope_syntax::lexer::{Kind, Mode, tokens};
use planscope_syntax::{Diagnostic, FileId, ParsedFile, Sources, Span};

use super::Config;
use super::read::Folder;

/// The size of the largest configuration or variables file that is read.
const MAX_FILE_BYTES: usize = 16 << 20;

impl Config {
    pub(super) fn parse_folder(&mut self, files: &dyn Files, path: &str) -> Folder {
        let mut folder =
            Folder { path: path.to_owned(), is_root: self.modules.is_empty(), ..Folder::default() };
        let entries = files.list(path);
        let is_tofu = |name: &&str| stem(name, ".tofu").is_some() && self.terraform.has(Behaviour::TofuFiles);
        let tofu_files: BTreeSet<_> =
            entries.iter().map(|entry| entry.name.as_str()).filter(is_tofu).collect();
        for entry in entries.iter().filter(|entry| !entry.is_folder && !entry.name.starts_with('.')) {
            let extension = if tofu_files.contains(entry.name.as_str()) { ".tofu" } else { ".tf" };
            let Some(stem) = stem(&entry.name, extension) else { continue };
            if extension == ".tf" && tofu_files.contains(entry.name.replacen(".tf", ".tofu", 1).as_str()) {
                continue;
            }
            let is_override = stem == "override" || stem.ends_with("_override");
            let group = if is_override { &mut folder.overrides } else { &mut folder.primary };
            group.extend(self.parse(files, &join_path(path, &entry.name)));
        }
        folder
    }

    /// Nothing comes back for a file that is absent, or that could not be read at all.
    pub(super) fn parse(&mut self, files: &dyn Files, path: &str) -> Option<ParsedFile> {
        let bytes = files.read(path)?;
        if bytes.len() > MAX_FILE_BYTES {
            let detail =
                format!("Planscope reads files of up to {} MB, and {path} is larger.", MAX_FILE_BYTES >> 20);
            self.diagnostics.push(Diagnostic::error("File too large", detail));
            return None;
        }
        let text = String::from_utf8_lossy(&bytes);
        let file = self.sources.add(path, &*text);
        if let Cow::Owned(text) = &text
            && let Some(start) = first_undecoded(text)
        {
            let detail =
                "This file is not UTF-8. It may be UTF-16, which PowerShell writes. Save it again as UTF-8.";
            let span = Span { file, start, end: start };
            self.diagnostics.push(Diagnostic::error("Invalid character encoding", detail).at(span));
            return None;
        }
        // Terraform is silent here, though a first comment then swallows the whole file.
        if text.contains('\r') && !text.contains('\n') {
            let detail = "Terraform reads this file as one line. Save it with LF or CRLF line endings.";
            let span = Span { file, ..Span::default() };
            self.diagnostics.push(Diagnostic::warning("Lines end in carriage returns", detail).at(span));
        }
        let parsed = parse_unless_unchanged(&self.sources, file);
        self.diagnostics.extend_from_slice(&parsed.errors);
        Some(parsed)
    }
}

/// What stands before the extension, or before the extension and `.json`.
fn stem<'a>(name: &'a str, extension: &str) -> Option<&'a str> {
    name.strip_suffix(".json").unwrap_or(name).strip_suffix(extension)
}

/// A keystroke changes one file, and a revision seldom more, so the last parse of each is kept.
/// Spans hold the file's id, so that is the key.
fn parse_unless_unchanged(sources: &Sources, file: FileId) -> ParsedFile {
    thread_local! {
        static LAST: RefCell<BTreeMap<FileId, (String, String, ParsedFile)>> = RefCell::default();
    }
    let (name, text) = (sources.name(file), sources.text(file));
    LAST.with_borrow_mut(|last| match last.get(&file) {
        Some((last_name, last_text, parsed)) if last_name == name && last_text == text => parsed.clone(),
        _ => {
            let parsed = ParsedFile::new(sources, file);
            last.insert(file, (name.to_owned(), text.to_owned(), parsed.clone()));
            parsed
        }
    })
}

/// Terraform takes any bytes inside a comment.
fn first_undecoded(text: &str) -> Option<u32> {
    let mut code = tokens(text, Mode::Code(0)).into_iter().filter(|token| token.kind != Kind::Newline);
    let found = code.find_map(|token| {
        Some(token.start + text[token.start..token.end].find(char::REPLACEMENT_CHARACTER)?)
    });
    u32::try_from(found?).ok()
}
