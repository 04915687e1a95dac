//! Help in the editor. It reads the text as it is being typed, and takes values from the last good run.

mod complete;
mod expression;
mod hover;
mod outline;
mod references;
mod schemas;
mod values;

use planscope_core::Run;
use planscope_scenario::report::{Completions, Cursor, Hover, PackFile};
use planscope_scenario::{Revision, Scenario, join_path};

use crate::library::Library;
use crate::utf16::{byte_offset, units_before};
use outline::{Form, Item, Outline};

/// Help may have to wait for a pack that no run has needed yet.
type Answer<T> = Result<T, PackFile>;

#[derive(Clone, Copy)]
pub struct Workspace<'a> {
    pub library: &'a Library,
    pub scenario: &'a Scenario,
    /// The last run that got as far as a plan.
    pub run: &'a Run,
}

impl Workspace<'_> {
    pub fn complete(self, cursor: &Cursor) -> Answer<Completions> {
        let Some(site) = Site::new(self, cursor) else { return Ok(Completions::default()) };
        let (from, items) = site.completions()?;
        Ok(Completions { from: units_before(&cursor.text, from), items })
    }

    pub fn hover(self, cursor: &Cursor) -> Answer<Option<Hover>> {
        let Some(site) = Site::new(self, cursor) else { return Ok(None) };
        let in_units = |byte| units_before(&cursor.text, byte);
        Ok(site.hover()?.map(|hover| Hover { from: in_units(hover.from), to: in_units(hover.to), ..hover }))
    }
}

/// The cursor and what surrounds it. Offsets are in bytes.
struct Site<'a> {
    workspace: Workspace<'a>,
    cursor: &'a Cursor,
    revision: &'a Revision,
    offset: usize,
    /// The folder of the cursor's module.
    folder: String,
    /// The module's files, the cursor's first.
    files: Vec<Outline<'a>>,
    /// The blocks whose bodies hold the cursor, outermost first, as indexes into the file's items.
    blocks: Vec<usize>,
    /// The argument, or the header, that the cursor is on.
    item: Option<usize>,
}

/// A top-level block in one of a module's files.
#[derive(Clone, Copy)]
struct Declaration<'a> {
    file: &'a Outline<'a>,
    index: usize,
    item: &'a Item<'a>,
}

impl<'a> Site<'a> {
    fn new(workspace: Workspace<'a>, cursor: &'a Cursor) -> Option<Self> {
        let revision = workspace.scenario.revisions.get(cursor.revision)?;
        if !matches!(extension(&cursor.file), "tf" | "tfvars") {
            return None;
        }
        let (offset, folder) = (byte_offset(&cursor.text, cursor.offset), join_path(&cursor.file, ".."));
        let file = Outline::of(&cursor.text);
        let mut blocks = file.around(offset);
        let item =
            blocks.pop_if(|last| file.items[*last].form != Form::Block || offset < file.items[*last].inside);
        let files = [file].into_iter().chain(module_files(revision, &folder, &cursor.file)).collect();
        Some(Self { workspace, cursor, revision, offset, folder, files, blocks, item })
    }

    fn file(&self) -> &Outline<'a> {
        &self.files[0]
    }

    fn is_variables_file(&self) -> bool {
        extension(&self.cursor.file) == "tfvars"
    }

    fn enclosing(&self) -> impl DoubleEndedIterator<Item = Declaration<'_>> {
        self.blocks.iter().map(|index| Declaration {
            file: self.file(),
            index: *index,
            item: &self.file().items[*index],
        })
    }

    fn declared(&self, kind: &str) -> impl Iterator<Item = Declaration<'_>> {
        declarations(&self.files, kind)
    }

    /// The files of the local module that a `module` block calls.
    fn called_files(&self, call: Declaration) -> Vec<Outline<'a>> {
        let source = call.text("source").filter(|source| source.starts_with('.'));
        source.map_or_else(Vec::new, |source| {
            module_files(self.revision, &join_path(&self.folder, source), "").collect()
        })
    }
}

impl<'a> Declaration<'a> {
    fn argument(self, name: &str) -> Option<&'a str> {
        self.file.argument(self.index, name)
    }

    /// An argument that is a plain string, without its quotes.
    fn text(self, name: &str) -> Option<&'a str> {
        self.argument(name)?.strip_prefix('"')?.strip_suffix('"')
    }
}

fn declarations<'a>(files: &'a [Outline<'a>], kind: &str) -> impl Iterator<Item = Declaration<'a>> {
    let all = files
        .iter()
        .flat_map(|file| file.children(None).map(move |(index, item)| Declaration { file, index, item }));
    all.filter(move |declared| declared.item.name == kind && declared.item.form == Form::Block)
}

fn module_files<'a>(revision: &'a Revision, folder: &str, except: &str) -> impl Iterator<Item = Outline<'a>> {
    let belongs =
        move |path: &str| path != except && extension(path) == "tf" && join_path(path, "..") == folder;
    revision.files.iter().filter(move |(path, _)| belongs(path)).map(|(_, text)| Outline::of(text))
}

fn extension(path: &str) -> &str {
    path.rsplit('.').next().unwrap_or_default()
}
