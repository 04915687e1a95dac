//! Parts a paste, and puts what each part tells at the service of the others.

use crate::explanation::NOT_UNDERSTOOD;
use crate::log::{self, Log};
use crate::plan::json::{self, Document};
use crate::plan::{self, Change, Plan};
use crate::schemas::{OpenPack, Schemas};
use crate::secrets::Secrets;
use crate::versions::Versions;
use crate::{MAX_BYTES, clean};

/// The largest paste that a draft or a link keeps.
const MAX_KEPT_BYTES: usize = 1 << 20;

pub struct Context<'a> {
    pub documents: &'a [Document<'a>],
    logs: &'a [Log],
    /// Of each log, what is not a plan.
    pub texts: Vec<String>,
    pub plans: Vec<Plan<'a>>,
    pub versions: &'a Versions,
    pub schemas: &'a Schemas<'a>,
    pub secrets: &'a Secrets,
    pub late_reads: Vec<String>,
}

/// Reads a paste, to answer one question about it.
pub fn with<T>(
    paste: &str,
    packs: OpenPack,
    answer: impl FnOnce(&Context) -> Result<T, String>,
) -> Result<T, String> {
    if paste.len() > MAX_BYTES {
        return Err(format!("The paste is larger than {} MB, which is the limit.", MAX_BYTES >> 20));
    }
    if paste.trim().is_empty() {
        return Err(format!("The paste is empty. {NOT_UNDERSTOOD}"));
    }
    // Plan JSON and nothing else needs no cleaning.
    let whole = json::whole(paste.trim_start_matches('\u{feff}'));
    let (mut json, mut logs) = (vec![], vec![]);
    for output in if whole.is_none() { clean::outputs(paste) } else { vec![] } {
        let (found, text) = json::split(output.text);
        json.extend(found);
        logs.push(Log::new(output.label, text));
    }
    let documents: Vec<_> =
        whole.into_iter().chain(json.iter().filter_map(|json| json::whole(json))).collect();

    let mut secrets = Secrets::default();
    for document in &documents {
        document.learn_secrets(&mut secrets);
    }
    for log in &mut logs {
        secrets.mask(&mut log.text);
    }
    let (printed, texts): (Vec<_>, Vec<_>) =
        logs.iter().map(Log::take_plans).map(|it| (it.plans, it.rest)).unzip();

    let mut versions = Versions::default();
    for text in &texts {
        versions.learn(text);
    }
    let stated = || documents.iter().find_map(|document| document.terraform_version.as_ref()?.parse().ok());
    versions.terraform = versions.terraform.or_else(stated);
    let schemas = Schemas::new(packs, versions.providers.clone());
    let plans = documents.iter().map(|document| document.plan(&secrets, &schemas));
    answer(&Context {
        documents: &documents,
        logs: &logs,
        late_reads: texts.iter().flat_map(|text| log::late_reads(text)).collect(),
        texts,
        plans: plans.chain(printed.into_iter().flatten()).collect(),
        versions: &versions,
        schemas: &schemas,
        secrets: &secrets,
    })
}

impl Context<'_> {
    /// The change to a resource, from the plan that tells the most.
    pub fn change(&self, address: &str) -> Option<&Change<'_>> {
        let with_values = self.plans.iter().filter(|plan| plan.form != plan::Form::Stream);
        with_values.flat_map(|plan| &plan.changes).find(|change| change.address == address)
    }

    /// The paste as a draft or a link may keep it.
    pub fn kept(&self, paste: &str) -> Option<String> {
        if self.documents.is_empty() {
            return (paste.len() <= MAX_KEPT_BYTES && !json::may_hold_secrets(paste))
                .then(|| paste.to_owned());
        }
        let mut kept = String::new();
        for document in self.documents {
            kept.extend([&document.redacted(self.secrets, self.schemas, MAX_KEPT_BYTES)?, "\n"]);
        }
        for line in self.logs.iter().flat_map(|log| log.text.lines()) {
            kept.extend([if json::may_hold_secrets(line) { "..." } else { line }, "\n"]);
        }
        (kept.len() <= MAX_KEPT_BYTES).then_some(kept)
    }
}
