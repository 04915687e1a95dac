//! What a `<planscope-embed>` element says.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Revision, Scenario};

pub type Attributes = BTreeMap<String, String>;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Embed {
    pub attributes: Attributes,
    /// The attributes and the text of each `<pre>` in it.
    pub sources: Vec<(Attributes, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EmbedView {
    Plan,
    Output,
    Stepper,
    Editor,
}

impl Embed {
    pub fn view(&self) -> Result<EmbedView, String> {
        match self.attributes.get("view").map(String::as_str) {
            None | Some("plan") => Ok(EmbedView::Plan),
            Some("output") => Ok(EmbedView::Output),
            Some("stepper") => Ok(EmbedView::Stepper),
            Some("editor") => Ok(EmbedView::Editor),
            Some(other) => Err(format!("The view is plan, output, stepper or editor, and not “{other}”.")),
        }
    }

    /// With a link, the sources only serve readers without JavaScript.
    pub fn link(&self) -> Option<&String> {
        self.attributes.get("link")
    }

    /// The scenario of its sources. A step keeps the files of the one before that it does not give again.
    pub fn scenario(&self) -> Result<Scenario, String> {
        let mut revisions = vec![Revision::default()];
        set_versions(&mut revisions[0], &self.attributes, "")?;
        for (attributes, text) in &self.sources {
            let step = attributes.get("data-step").map_or(Ok(revisions.len()), |step| step.parse());
            if step == Ok(revisions.len() + 1) {
                revisions.extend_from_within(revisions.len() - 1..);
            } else if step != Ok(revisions.len()) {
                return Err("Steps are numbered from 1, in order.".into());
            }
            let revision = revisions.last_mut().expect("there is a first");
            set_versions(revision, attributes, "data-")?;
            revision
                .files
                .insert(attributes.get("data-file").map_or("main.tf", String::as_str).into(), text.clone());
        }
        if self.sources.is_empty() {
            return Err("Give it a link, or a configuration in a <pre>.".into());
        }
        Ok(Scenario { revisions, ..Scenario::default() })
    }
}

fn set_versions(revision: &mut Revision, attributes: &Attributes, prefix: &str) -> Result<(), String> {
    if let Some(terraform) = attributes.get(&format!("{prefix}terraform")) {
        revision.terraform = terraform.parse()?;
    }
    let providers = attributes.get(&format!("{prefix}providers")).map_or("", String::as_str);
    for provider in providers.split([' ', ',']).filter(|provider| !provider.is_empty()) {
        let (name, version) = provider.split_once('=').ok_or("Write each provider as in aws=6.46.0.")?;
        revision.providers.insert(name.into(), version.parse()?);
    }
    Ok(())
}
