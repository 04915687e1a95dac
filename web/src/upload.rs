//! What to do with the files that the user drops or picks.

use std::collections::{BTreeMap, BTreeSet};

use base64::prelude::{BASE64_STANDARD, Engine};
use js_sys::Promise;
use planscope_scenario::report::{Request, Response};
use planscope_scenario::{Link, Revision, Scenario, join_path};
use serde::Deserialize;
use wasm_bindgen_futures::{JsFuture, spawn_local};

use crate::drafts::Draft;
use crate::host::message_of;
use crate::state::{Input, Page, State, is_configuration, links};

#[derive(Deserialize)]
struct Upload {
    archive: Option<String>,
    files: Vec<File>,
    too_large: Vec<String>,
}

#[derive(Deserialize)]
struct File {
    path: String,
    #[serde(with = "serde_bytes")]
    bytes: Vec<u8>,
}

impl File {
    fn has_extension(&self, extension: &str) -> bool {
        self.path.rsplit('.').next() == Some(extension)
    }

    /// JSON files go by any name, but Terraform writes their telling keys first.
    fn is_json_with(&self, key: &str) -> bool {
        self.has_extension("json")
            && String::from_utf8_lossy(&self.bytes[..self.bytes.len().min(256)]).contains(key)
    }

    fn is_scenario(&self) -> bool {
        !self.path.contains('/') && self.is_json_with("\"planscope\":")
    }

    fn is_schema(&self) -> bool {
        self.has_extension("pack") || self.is_json_with("\"provider_schemas\"")
    }

    /// A state inside a folder stays a file there, as Terraform would find it.
    fn is_loose_state(&self) -> bool {
        !self.path.contains('/') && (self.has_extension("tfstate") || self.is_json_with("\"lineage\""))
    }
}

/// What the user said that the files are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Expected {
    Anything,
    State,
    Schema,
}

/// Takes the promise of one of the host's file readers.
pub fn receive(page: &Page, reading: Promise, expected: Expected) {
    let page = page.clone();
    spawn_local(async move {
        match sort(&page, reading, expected).await {
            Ok(sorted) => page.update(|state| sorted.apply(state)),
            Err(problem) => page.update(move |state| state.say(format!("Nothing was opened. {problem}"))),
        }
    });
}

#[derive(Default)]
struct Sorted {
    link: Option<Link>,
    name: Option<String>,
    revision: Revision,
    state: Option<String>,
    schemas: BTreeMap<String, String>,
    too_large: Vec<String>,
}

async fn sort(page: &Page, reading: Promise, expected: Expected) -> Result<Sorted, String> {
    let upload = JsFuture::from(reading).await.map_err(message_of)?;
    let upload: Upload = serde_wasm_bindgen::from_value(upload).map_err(|error| message_of(error.into()))?;
    if upload.files.is_empty() {
        return Err("There is no file in that which Planscope reads.".into());
    }
    let folder = common_folder(&upload.files);
    let mut sorted = Sorted { too_large: upload.too_large, ..Sorted::default() };
    for file in upload.files {
        if file.is_scenario() {
            let link = links::open(&page.engine, String::from_utf8_lossy(&file.bytes).into_owned()).await;
            sorted.link = Some(link.map_err(|problem| format!("{}: {problem}", file.path))?);
        } else if expected == Expected::Schema || file.is_schema() {
            match page.engine.ask(&Request::ReadSchemas(file.bytes), None).await {
                Some(Response::Schemas(schemas)) => sorted.schemas.extend(schemas),
                Some(Response::Failed(problem)) => return Err(format!("{}: {problem}", file.path)),
                _ => {}
            }
        } else if expected == Expected::State || (file.is_loose_state() && sorted.state.is_none()) {
            let not_text = |_| format!("{} is not UTF-8 text, as a state file must be.", file.path);
            sorted.state = Some(String::from_utf8(file.bytes).map_err(not_text)?);
        } else {
            let path = join_path("", &file.path[folder.as_ref().map_or(0, |folder| folder.len() + 1)..]);
            match String::from_utf8(file.bytes) {
                Ok(text) => sorted.revision.files.insert(path, text),
                Err(binary) => {
                    sorted.revision.binary_files.insert(path, BASE64_STANDARD.encode(binary.as_bytes()))
                }
            };
        }
    }
    sorted.name = folder.or(upload.archive);
    Ok(sorted)
}

fn common_folder(files: &[File]) -> Option<String> {
    let mut folders = files.iter().map(|file| file.path.split_once('/').map(|(folder, _)| folder));
    let first = folders.next()??;
    folders.all(|folder| folder == Some(first)).then(|| first.to_owned())
}

/// The folders that could be the root module, the likeliest first.
pub fn module_folders(revision: &Revision) -> Vec<&str> {
    let paths = revision.files.keys().chain(revision.binary_files.keys());
    let own = paths.filter(|path| is_configuration(path) && !path.contains(".terraform/"));
    let mut ranked = BTreeSet::new();
    for folder in own.map(|path| path.rsplit_once('/').map_or("", |(folder, _)| folder)) {
        let initialised = revision.files.contains_key(&join_path(folder, ".terraform.lock.hcl"));
        let is_shared = folder.split('/').any(|name| name == "modules");
        let depth = folder.split_terminator('/').count();
        ranked.insert((!initialised, is_shared, depth, folder));
    }
    ranked.into_iter().map(|(.., folder)| folder).collect()
}

impl Sorted {
    fn apply(mut self, state: &mut State) {
        if let Some(link) = self.link {
            return state.open_link(Ok(link));
        }
        let too_large = std::mem::take(&mut self.too_large);
        if let Some(root) = module_folders(&self.revision).first().map(|root| (*root).to_owned()) {
            let revisions = vec![Revision { root, ..self.revision }];
            let scenario =
                Scenario { state: self.state, schemas: self.schemas, revisions, ..Scenario::default() };
            state.open(Draft::new(self.name, scenario));
        } else {
            self.add_to_draft(state);
        }
        if let [first, rest @ ..] = too_large.as_slice() {
            let others = if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
            state.say(format!(
                "Left out {first}{others}: files that are not Terraform's may be 4 MB at most."
            ));
        }
    }

    /// With no configuration among them, the files belong to the one that is open.
    fn add_to_draft(self, state: &mut State) {
        let (index, before) = (state.view.revision, state.draft.scenario.clone());
        let folder = join_path(&state.revision().root, self.name.as_deref().unwrap_or_default());
        let place = |files: BTreeMap<String, String>| -> Vec<(String, String)> {
            files.into_iter().map(|(path, content)| (join_path(&folder, &path), content)).collect()
        };
        let (files, binary_files) = (place(self.revision.files), place(self.revision.binary_files));

        let mut added: Vec<String> =
            self.schemas.keys().map(|name| format!("the schema of {name}")).collect();
        added.extend(self.state.iter().map(|_| "the starting state".to_owned()));
        match files.iter().chain(&binary_files).collect::<Vec<_>>().as_slice() {
            [] => state.view.input = Some(if self.state.is_some() { Input::State } else { Input::Providers }),
            [(only, _)] => added.push(only.clone()),
            many => added.push(format!("{} files", many.len())),
        }

        state.edit(|scenario| {
            scenario.state = self.state.or(scenario.state.take());
            scenario.schemas.extend(self.schemas);
            let revision = &mut scenario.revisions[index];
            for (path, _) in &binary_files {
                revision.files.remove(path);
            }
            revision.files.extend(files);
            revision.binary_files.extend(binary_files);
        });
        state.files_changed(index);
        let after = state.draft.scenario.clone();
        state.offer_undo(format!("Added {}.", added.join(", ")), move |state| {
            if state.draft.scenario == after {
                state.edit(|scenario| scenario.clone_from(&before));
                state.files_changed(index);
            } else {
                // Going back would lose what was typed since, so the earlier scenario becomes a draft of its own.
                state.open(Draft::new(state.draft.name.clone(), Scenario::clone(&before)));
            }
        });
    }
}
