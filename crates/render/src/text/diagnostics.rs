//! Errors and warnings, each with the source that it points at.

use planscope_core::Step;
use planscope_scenario::Behaviour;
use planscope_syntax::{Diagnostic, Sources};
use rustc_hash::FxHashMap;

use super::page::{Ink, Page};
use crate::snippet::Snippets;

/// Each failed check has a message of its own, so none stands for another.
fn is_grouped(diagnostic: &Diagnostic) -> bool {
    !diagnostic.is_error() && diagnostic.span.is_some() && !diagnostic.summary.starts_with("Check block")
}

impl Page {
    /// Warnings come first, and of those with one headline only the first is shown.
    pub fn diagnostics(&mut self, step: &Step) {
        // Such a step has them in its text.
        if step.legacy.is_some() {
            return;
        }
        self.terraform = step.terraform;
        let sources = &step.config.sources;
        let mut sorted: Vec<&Diagnostic> = step.diagnostics.iter().collect();
        sorted.sort_by_key(|diagnostic| {
            let place = diagnostic.span.map(|span| (sources.name(span.file), span.start));
            (diagnostic.is_error(), place.map(|(name, start)| (name.matches('/').count(), name, start)))
        });

        let mut similar: FxHashMap<&str, usize> = FxHashMap::default();
        for warning in sorted.iter().filter(|diagnostic| is_grouped(diagnostic)) {
            *similar.entry(&warning.summary).or_default() += 1;
        }
        let mut snippets = Snippets::new(step);
        for diagnostic in sorted {
            let count =
                if is_grouped(diagnostic) { similar.remove(diagnostic.summary.as_str()) } else { Some(1) };
            let Some(count) = count else { continue };
            self.framed(if diagnostic.is_error() { Ink::Red } else { Ink::Yellow }, &mut |page| {
                page.diagnostic(sources, &mut snippets, diagnostic);
                match count - 1 {
                    0 => page,
                    1 => page.push("\n(and one more similar warning elsewhere)\n"),
                    more => page.push(&format!("\n(and {more} more similar warnings elsewhere)\n")),
                };
            });
        }
    }

    fn diagnostic(&mut self, sources: &Sources, snippets: &mut Snippets, diagnostic: &Diagnostic) {
        let (ink, label) =
            if diagnostic.is_error() { (Ink::BoldRed, "Error: ") } else { (Ink::BoldYellow, "Warning: ") };
        self.paint(ink, label).paint(Ink::Bold, &diagnostic.summary).push("\n\n");
        if let Some(address) =
            diagnostic.address.as_ref().filter(|_| self.has(Behaviour::DiagnosticsNameResource))
        {
            self.push(&format!("  with {address},\n"));
        }
        if let Some(span) = diagnostic.span {
            let mut snippet = snippets.around(span);
            // Terraform gives this error no expression to describe.
            if diagnostic.summary == "Invalid count argument" {
                snippet.values.clear();
            }
            let context = snippet.context.map(|context| format!(", in {context}")).unwrap_or_default();
            self.push(&format!("  on {}{context}:\n", sources.place(span)));
            let mut offset = 0;
            for (number, whole) in (sources.range(span).start.line..).zip(snippet.code.split('\n')) {
                let line = whole.trim_end_matches('\r');
                let within = |byte: usize| byte.saturating_sub(offset).min(line.len());
                let (start, end) = (within(snippet.highlight.start), within(snippet.highlight.end));
                self.push(&format!("{number:4}: ")).push(&line[..start]);
                self.paint(Ink::Underline, &line[start..end]).push(&line[end..]).push("\n");
                offset += whole.len() + 1;
            }
            let (rule, bar) = if self.has(Behaviour::BoxedDiagnostics) {
                ("├────────────────", "│ ")
            } else {
                ("|----------------", "| ")
            };
            if !snippet.values.is_empty() {
                self.push("    ").paint(Ink::Grey, rule).push("\n");
            }
            for (reference, phrase) in &snippet.values {
                self.push("    ")
                    .paint(Ink::Grey, bar)
                    .paint(Ink::Bold, reference)
                    .push(&format!(" {phrase}\n"));
            }
            self.push("\n");
        }
        if !diagnostic.detail.is_empty() {
            self.prose("", &diagnostic.detail);
        }
    }
}
