//! "Diffs didn't match during apply", the consistency error of Terraform 0.11 and older.

mod causes;
mod dump;
mod pairing;

use planscope_scenario::Terraform;
use planscope_scenario::report::{Excerpt, Failure, Symptom};

use crate::cursor::{Cursor, shortened};
use crate::flatmap::is_index;
use dump::Dump;
use pairing::Pairing;

pub const HEADLINE: &str = "diffs didn't match during apply";
/// The debug log says no more than this.
const SHORT_HEADLINE: &str = "diffs didn't match";

pub struct Mismatch {
    address: String,
    reason: String,
    terraform: Option<Terraform>,
    planned: Dump,
    applied: Dump,
}

pub fn read(text: &str) -> Vec<Mismatch> {
    let text = text.replace("didn’t", "didn't");
    let mut parts: Vec<&str> = text.split(SHORT_HEADLINE).collect();
    if parts.len() == 1 && (text.contains("Mismatch reason: ") || text.contains("Diff Two (usually")) {
        parts.insert(0, "");
    }
    parts.windows(2).map(|pair| Mismatch::read(pair[0], pair[1])).collect()
}

/// A debug log tells each twice, and the oldest versions give the details only there.
pub fn distinct(all: Vec<Mismatch>) -> Vec<Mismatch> {
    let mut found: Vec<Mismatch> = vec![];
    for mismatch in all {
        match found.iter_mut().take(crate::MAX_FAILURES).find(|other| other.address == mismatch.address) {
            Some(twin) if mismatch.applied.is_whole || twin.reason.is_empty() => *twin = mismatch,
            Some(_) => {}
            None => found.push(mismatch),
        }
    }
    found
}

impl Mismatch {
    fn read(before: &str, after: &str) -> Self {
        let following = |labels: &[&str]| {
            let mut cursor = Cursor::new(after);
            labels.iter().find_map(|label| cursor.until(label)).map(|_| cursor.rest.trim_start())
        };
        let word = |label| following(&[label]).and_then(|rest| rest.split_whitespace().next());
        let named = before.trim_end().strip_suffix(':').and_then(|line| line.split_whitespace().next_back());
        let reason = following(&["Mismatch reason:", "reason:"]).unwrap_or_default();
        let reason =
            ["Diff One", " diff one"].iter().find_map(|end| Cursor::new(reason).until(end)).unwrap_or(reason);
        // In a debug log, the prefix of the next line follows.
        let reason = reason.split(" [ERROR]").next().unwrap_or_default();
        let reason = reason.strip_suffix(&format!(" {}:", named.unwrap_or_default())).unwrap_or(reason);
        let dump = |labels| following(labels).map(Dump::read).unwrap_or_default();
        Self {
            address: word("Resource ID:").or(named).unwrap_or_default().to_owned(),
            reason: shortened(reason.trim(), 200),
            terraform: word("Terraform Version:").and_then(|version| version.parse().ok()),
            planned: dump(&["Diff One (usually from plan):", "diff one:"]),
            applied: dump(&["Diff Two (usually from apply):", "diff two:"]),
        }
    }

    /// The key that Terraform blames, or the first of them.
    fn blamed_key(&self) -> &str {
        let keys = ["attribute mismatch:", "extra attributes:"]
            .iter()
            .find_map(|start| self.reason.strip_prefix(start));
        keys.and_then(|keys| keys.trim().split([',', ' ']).next()).unwrap_or_default()
    }

    pub fn symptom(&self) -> Symptom {
        let names = self.blamed_key().split('.').filter(|step| !is_index(step) && !step.is_empty());
        let kind = self.reason.split([':', ';']).next().filter(|kind| !kind.is_empty());
        let fragments = [HEADLINE, &self.address].into_iter().chain(kind).chain(names.take(1));
        Symptom::Error { fragments: fragments.filter(|text| !text.is_empty()).map(str::to_owned).collect() }
    }

    pub fn failure(&self, terraform: Option<Terraform>) -> Failure {
        let has_both =
            [&self.planned, &self.applied].iter().all(|dump| dump.is_whole || !dump.keys.children.is_empty());
        let is_whole = self.planned.is_whole && self.applied.is_whole;
        let pairing = if has_both {
            Pairing::of(&self.planned.keys, &self.applied.keys, is_whole)
        } else {
            Pairing::default()
        };
        let key = self.blamed_key();
        let field = key.split('.').next().unwrap_or_default();
        let culprit = pairing.culprit(field);

        let mut notes = vec![];
        if !self.reason.is_empty() {
            let is_innocent =
                culprit.is_some_and(|culprit| !key.is_empty() && !key.contains(culprit.name.as_str()));
            let verdict =
                if is_innocent { " That is only the first key of the element in text order." } else { "" };
            notes.push(format!("Terraform's reason is `{}`.{verdict}", self.reason));
        }
        if !has_both {
            notes.push("The paste lacks one or both diffs, so the field that changed can't be named. Paste the whole error. Early 0.6 versions put the diffs only in the log that `TF_LOG=DEBUG` writes.".to_owned());
        } else if !is_whole {
            notes.push(
                "Part of a diff is cut off, so only the keys that both still hold were compared.".to_owned(),
            );
        }
        let title = match culprit {
            Some(culprit) => {
                format!("Apply fails: `{}` differs between the plan and the apply", culprit.name)
            }
            None => "Apply fails: the diff made during apply is not the one that was planned".to_owned(),
        };
        let code = pairing.excerpt();
        Failure {
            headline: HEADLINE.to_owned(),
            address: self.address.clone(),
            path: field.to_owned(),
            title,
            excerpts: (!code.is_empty())
                .then(|| Excerpt { caption: "From the plan to the apply".to_owned(), code })
                .into_iter()
                .collect(),
            comparison: pairing::comparison(
                self.planned.keys.children.get(field),
                self.applied.keys.children.get(field),
            ),
            notes,
            causes: causes::of(self, culprit, self.terraform.or(terraform)),
            ..Failure::default()
        }
    }
}
