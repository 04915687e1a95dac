//! A fenced block of Markdown that stands for an embed.

use std::collections::BTreeMap;
use std::fmt::Write;

use anyhow::{Context, bail, ensure};
use planscope_scenario::Embed;
use planscope_scenario::report::{Report, Status, StepKind};

const MARKER: &str = "# --- ";
const OUTCOMES: [&str; 5] = ["passes", "validate-fails", "plan-fails", "apply-fails", "diff-returns"];

pub struct Fence {
    pub embed: Embed,
    expect: String,
    /// Text that Terraform's output must hold.
    shows: Option<String>,
}

impl Fence {
    /// `None` unless the word `planscope` is among those after the opening backticks.
    pub fn read(info: &str, body: &str) -> anyhow::Result<Option<Self>> {
        if !info.split([' ', ',']).any(|word| word == "planscope") {
            return Ok(None);
        }
        let mut attributes =
            settings(info, &["view", "terraform", "providers", "link", "theme", "expect", "shows"])?;
        let (expect, shows) =
            (attributes.remove("expect").unwrap_or(OUTCOMES[0].into()), attributes.remove("shows"));
        ensure!(OUTCOMES.contains(&expect.as_str()), "expect is one of {}", OUTCOMES.join(", "));
        let mut sources = vec![(BTreeMap::new(), String::new())];
        for line in body.lines() {
            if let Some(rest) = line.strip_prefix(MARKER).filter(|rest| rest.contains('=')) {
                let own = settings(rest, &["file", "step", "terraform", "providers"])?;
                sources.push((
                    own.into_iter().map(|(name, value)| (format!("data-{name}"), value)).collect(),
                    String::new(),
                ));
            } else if let Some((_, text)) = sources.last_mut() {
                *text += line;
                text.push('\n');
            }
        }
        sources.retain(|(own, text)| !own.is_empty() || !text.trim().is_empty());
        Ok(Some(Self { embed: Embed { attributes, sources }, expect, shows }))
    }

    pub fn check(&self, report: &Report) -> anyhow::Result<()> {
        let last = report.steps.last().context("nothing ran")?;
        let outcome = OUTCOMES[match (last.status, last.kind) {
            (Status::Error, StepKind::Validate) => 1,
            (Status::Error, StepKind::Plan | StepKind::Replan) => 2,
            (Status::Error, StepKind::Apply) => 3,
            (Status::Changes, _) => 4,
            _ => 0,
        }];
        ensure!(
            outcome == self.expect,
            "it says expect={}, but the outcome is {outcome}:\n{}",
            self.expect,
            last.text
        );
        // Terraform wraps its messages.
        let unwrapped =
            |text: &str| text.split_whitespace().filter(|word| *word != "│").collect::<Vec<_>>().join(" ");
        if let Some(shows) = &self.shows {
            let is_shown = report.steps.iter().any(|step| unwrapped(&step.text).contains(&unwrapped(shows)));
            ensure!(is_shown, "Terraform's output no longer shows {shows:?}");
        }
        Ok(())
    }

    /// On one line, so that Markdown takes all of it as HTML, inside a list or a quote too.
    pub fn html(&self) -> String {
        let escaped = |text: &str| html_escape::encode_double_quoted_attribute(text).replace('\n', "&#10;");
        let attributes = |all: &BTreeMap<String, String>| {
            all.iter()
                .fold(String::new(), |tag, (name, value)| format!("{tag} {name}=\"{}\"", escaped(value)))
        };
        let mut html = format!("<div><planscope-embed{}>", attributes(&self.embed.attributes));
        for (own, text) in &self.embed.sources {
            let _ = write!(
                html,
                "<pre{}><code class=\"nohighlight\">{}</code></pre>",
                attributes(own),
                escaped(text)
            );
        }
        html + "</planscope-embed></div>"
    }
}

/// The `name=value` words of a line. A value with spaces stands in quotes.
fn settings(line: &str, known: &[&str]) -> anyhow::Result<BTreeMap<String, String>> {
    let mut settings = BTreeMap::new();
    for word in shlex::split(line).context("a quote is not closed")? {
        match word.split_once('=') {
            Some((name, value)) if known.contains(&name) => drop(settings.insert(name.into(), value.into())),
            Some((name, _)) => bail!("{name} is not one of {}", known.join(", ")),
            None => {}
        }
    }
    Ok(settings)
}
