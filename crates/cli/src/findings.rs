//! Findings as text.

use planscope_render::{Ink, Page};
use planscope_scenario::report::{Finding, FindingLevel, Source};

pub fn write_finding(page: &mut Page, finding: &Finding) {
    let (ink, label) = match finding.level {
        FindingLevel::Error => (Ink::BoldRed, "Planscope found an error: "),
        FindingLevel::Warning => (Ink::BoldYellow, "Planscope warns: "),
        FindingLevel::Note => (Ink::BoldCyan, "Planscope notes: "),
    };
    page.push("\n")
        .paint(ink, label)
        .paint(Ink::Bold, &finding.title)
        .push(&format!("\n  with {}\n", finding.address));
    if let Some(range) = &finding.range {
        page.push(&format!("  on {} line {}\n", range.filename, range.start.line));
    }
    write_links(page, "Why:", &finding.why);
    write_links(page, "Traced back:", &finding.chain);
    if !finding.advice.is_empty() {
        page.push("\n  ")
            .paint(Ink::Bold, "What to do:")
            .push("\n")
            .prose("    ", &finding.advice.join("\n\n"));
    }
}

pub fn write_links(page: &mut Page, title: &str, links: &[Source]) {
    if !links.is_empty() {
        page.push("\n  ").paint(Ink::Bold, title).push("\n");
    }
    for (number, link) in (1..).zip(links) {
        let place = link.range.as_ref().map(|range| format!(" ({}:{})", range.filename, range.start.line));
        page.prose("    ", &format!("{number}. {}{}", link.label, place.unwrap_or_default()));
    }
}
