//! Making a stub known or unknown in the plan, by the means that a real configuration would have.
//! The state of a switch is read from the files, so that it survives the user's edits.

use planscope_eval::evaluate_constant;
use planscope_provider::inert_resource_type;
use planscope_scenario::report::{Filled, Stub};
use planscope_scenario::{Revision, Scenario, join_path};
use planscope_syntax::{Attribute, Block, Content, Sources, Span, parse_file};

use super::STUBS_FILE;
use super::declare::module_file;
use crate::edits::Edits;
use crate::literal::{literal, quoted};

/// A root variable is never unknown, so a module in this folder calls the snippet and passes one in.
const CALLER: &str = "stubs-caller";
const CALLER_FILE: &str = "stubs-caller/main.tf";
const CALLER_TEXT: &str = "# Only a module's variables can be unknown, so this calls the snippet as one.\n\nmodule \"snippet\" {\n  source = \"../\"\n}\n";

/// The stubs' files, by their paths from the snippet's folder.
struct Stubs {
    folder: String,
    sources: Sources,
    /// A resource that does not exist yet, such as `terraform_data.pending`.
    pending: String,
}

/// The stubs of a revision, in the order in which they are written.
pub fn stubs(revision: &Revision) -> Vec<Stub> {
    let stubs = Stubs::of(revision);
    let entries = stubs.entries().into_iter();
    entries
        .map(|(name, entry)| Stub { is_known: stubs.switch(&entry, &mut Edits::new(&stubs.sources)), name })
        .collect()
}

pub fn switch_stub(scenario: &Scenario, index: usize, name: &str) -> Option<Filled> {
    let mut scenario = scenario.clone();
    let revision = scenario.revisions.get_mut(index)?;
    let stubs = Stubs::of(revision);
    let (_, entry) = stubs.entries().into_iter().find(|(other, _)| other == name)?;
    let mut edits = Edits::new(&stubs.sources);
    let was_known = stubs.switch(&entry, &mut edits);
    for file in edits.finish() {
        let (declaration, mut text) = (
            format!("\nresource {} \"pending\" {{}}\n", quoted(inert_resource_type(revision.terraform))),
            file.text,
        );
        text = text.replace(&declaration, "");
        if text.contains(&stubs.pending) {
            text.push_str(&declaration);
        }
        let path = join_path(&stubs.folder, &file.name);
        if text == CALLER_TEXT {
            revision.files.remove(&path);
            revision.root.clone_from(&stubs.folder);
            continue;
        }
        if file.name == CALLER_FILE {
            revision.root = join_path(&stubs.folder, CALLER);
        }
        revision.files.insert(path, text);
    }
    Some(Filled {
        scenario,
        notes: vec![format!("`{name}` is now {} in the plan", if was_known { "unknown" } else { "known" })],
    })
}

enum Entry {
    Variable(Block),
    Local(Attribute),
    Module(String),
    Data(Block),
    Resource(Block),
}

impl Stubs {
    fn of(revision: &Revision) -> Self {
        let folder = revision
            .root
            .strip_suffix(CALLER)
            .map_or(&*revision.root, |folder| folder.trim_end_matches('/'))
            .to_owned();
        let mut sources = Sources::default();
        for (path, text) in &revision.files {
            let name = path.strip_prefix(&folder).unwrap_or_default().trim_start_matches('/');
            if name.starts_with("stubs") {
                sources.add(name, text.as_str());
            }
        }
        if sources.find(CALLER_FILE).is_none() {
            sources.add(CALLER_FILE, CALLER_TEXT);
        }
        Self { folder, sources, pending: format!("{}.pending", inert_resource_type(revision.terraform)) }
    }

    fn content(&self, name: &str) -> Content {
        self.sources
            .find(name)
            .map(|file| parse_file(&self.sources, file, &mut vec![]).read_without_schema())
            .unwrap_or_default()
    }

    fn entries(&self) -> Vec<(String, Entry)> {
        let blocks =
            self.content(STUBS_FILE).blocks.into_iter().chain(self.content("stubs_override.tf").blocks);
        let entries = blocks.flat_map(|block| {
            let name = address(&block);
            match block.kind.as_str() {
                "variable" => vec![(format!("var.{name}"), Entry::Variable(block))],
                "locals" => {
                    let locals = block.body.read_without_schema().attributes.into_iter();
                    locals.map(|local| (format!("local.{}", local.name), Entry::Local(local))).collect()
                }
                "module" => vec![(format!("module.{name}"), Entry::Module(name))],
                "data" => vec![(format!("data.{name}"), Entry::Data(block))],
                "resource" if name != self.pending => vec![(name, Entry::Resource(block))],
                _ => vec![],
            }
        });
        entries.collect()
    }

    /// Makes the edits that switch a stub over, and returns whether it was known.
    fn switch(&self, entry: &Entry, edits: &mut Edits) -> bool {
        // An unknown condition makes the result unknown, and leaves it its type.
        let veil = format!("{}.id == \"\" ? null : ", self.pending);
        let switch_veils = |edits: &mut Edits, spans: &[Span]| {
            let is_known = spans.iter().all(|span| !edits.text(*span).starts_with(&veil));
            for span in spans {
                let text = edits.text(*span);
                edits.replace(
                    *span,
                    if is_known {
                        format!("{veil}{text}")
                    } else {
                        text.trim_start_matches(&veil).to_owned()
                    },
                );
            }
            is_known
        };
        match entry {
            Entry::Local(local) => switch_veils(edits, &[local.expr.span]),
            Entry::Module(name) => {
                let outputs = self.content(&module_file(name)).blocks;
                let values: Vec<_> = outputs
                    .iter()
                    .filter_map(|output| Some(output.body.read_without_schema().expr("value")?.span))
                    .collect();
                switch_veils(edits, &values)
            }
            Entry::Data(block) => switch_argument(edits, block, "depends_on", &format!("[{}]", self.pending)),
            Entry::Variable(block) => {
                self.content(CALLER_FILE).blocks_of("module").next().is_none_or(|call| {
                    let default = block
                        .body
                        .read_without_schema()
                        .expr("default")
                        .map_or("null", |default| edits.text(default.span));
                    switch_argument(edits, call, &address(block), &format!("{veil}{default}"))
                })
            }
            Entry::Resource(block) => self.switch_import(edits, block),
        }
    }

    /// An object is known once it exists, and an import is how it comes to exist without an apply.
    fn switch_import(&self, edits: &mut Edits, block: &Block) -> bool {
        let (name, content, file) =
            (address(block), block.body.read_without_schema(), self.content(STUBS_FILE));
        let is_ours = |import: &&Block| {
            import
                .body
                .read_without_schema()
                .expr("to")
                .is_some_and(|to| edits.text(to.span).split('[').next() == Some(&name))
        };
        let imports: Vec<_> = file.blocks_of("import").filter(is_ours).collect();
        for written in
            imports.iter().copied().chain(content.blocks_of("lifecycle").filter(|_| !imports.is_empty()))
        {
            let before = edits.sources.text(written.header.file)[..written.header.start as usize].trim_end();
            let start = u32::try_from(before.len()).unwrap_or(written.header.start);
            edits.replace(Span { start, ..written.body.span }, "");
        }
        if imports.is_empty() {
            let constant = |expr: &planscope_syntax::Expr| evaluate_constant(expr, &mut vec![]);
            let count = content.expr("count").and_then(|count| constant(count).as_number()?.to_usize());
            let keys =
                content.expr("for_each").and_then(|for_each| Some(constant(for_each.as_call()?.1.first()?)));
            let suffixes = match (count, keys) {
                (Some(count), _) => (0..count.min(100)).map(|index| format!("[{index}]")).collect(),
                (_, Some(keys)) => keys.values().map(|key| format!("[{}]", literal(key, ""))).collect(),
                _ => vec![String::new()],
            };
            let import = |(number, suffix): (usize, &String)| {
                format!("\n\nimport {{\n  to = {name}{suffix}\n  id = \"existing-{number}\"\n}}")
            };
            edits.add_to_body(block.body.span, "lifecycle {\n  ignore_changes = all\n}\n");
            edits.insert_after(block.body.span, (1..).zip(&suffixes).map(import).collect::<String>());
        }
        !imports.is_empty()
    }
}

fn address(block: &Block) -> String {
    block.labels.iter().map(|label| label.text.as_str()).collect::<Vec<_>>().join(".")
}

/// Adds an argument or takes it away, and returns whether it was absent.
fn switch_argument(edits: &mut Edits, block: &Block, name: &str, value: &str) -> bool {
    let content = block.body.read_without_schema();
    match content.attribute(name) {
        Some(argument) => edits.replace(argument.span(), ""),
        None => edits.add_to_body(block.body.span, &format!("{name} = {value}\n")),
    }
    content.attribute(name).is_none()
}
