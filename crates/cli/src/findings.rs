//! Findings and their fixes.

use planscope_core::Run;
use planscope_explain::Diagnosis;
use planscope_render::{Ink, Page};
use planscope_scenario::report::{Finding, FindingLevel, Fix, Source};

use crate::simulation::Simulation;

/// Each remedy costs a run, so only those of the first findings are tried.
const MAX_FIXED_FINDINGS: usize = 5;

pub fn fixes(simulation: &Simulation, run: &Run, diagnoses: &[Diagnosis]) -> anyhow::Result<Vec<Vec<Fix>>> {
    let simulate = &|scenario: &_| simulation.run(scenario);
    let of_finding = |(rank, diagnosis): (usize, &Diagnosis)| {
        let tried = (0..diagnosis.remedies.len()).map(|remedy| {
            planscope_assist::fix(simulate, &simulation.scenario, run, diagnoses, (rank, remedy))
        });
        tried.filter_map(Result::transpose).collect()
    };
    diagnoses.iter().take(MAX_FIXED_FINDINGS).enumerate().map(of_finding).collect()
}

pub fn write_finding(page: &mut Page, finding: &Finding, fixes: &[Fix]) {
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
    for fix in fixes {
        page.push("\n  ")
            .paint(Ink::BoldGreen, "Fix: ")
            .paint(Ink::Bold, &fix.title)
            .push("\n")
            .prose("    ", &fix.outcome);
        for patch in &fix.patches {
            page.push(&format!("    {}:{}\n", patch.file, patch.line));
            for (ink, sign, lines) in [(Ink::Red, '-', &patch.removed), (Ink::Green, '+', &patch.added)] {
                for line in lines {
                    page.paint(ink, format!("    {sign} {line}").trim_end()).push("\n");
                }
            }
        }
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
