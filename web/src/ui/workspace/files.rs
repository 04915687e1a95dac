//! The tabs of the open files, and the menu of all of them.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::engine::Run;
use crate::state::{Naming, Page, State, value_of};
use crate::ui::parts::{count, icon, icon_button, menu, menu_item, select, span, toggle, use_window};
use crate::upload::module_folders;

const MENU: &str = "files";
/// With more files than this, only the root module's get tabs.
const MAX_TABS: usize = 12;

pub fn files(state: &State, page: &Page) -> Html {
    let (revision, open) = (state.revision(), &state.view.file);
    let is_small = revision.files.len() <= MAX_TABS;
    let is_hidden = |path: &str| path.starts_with('.') || path.contains("/.");
    let paths = revision.files.keys().filter(|path| !is_hidden(path) && (is_small || state.is_in_root(path)));
    let mut tabs: Vec<&String> = paths.take(MAX_TABS).collect();
    if !tabs.contains(&open) {
        tabs.push(open);
    }
    let tab = |path: &String| {
        if path == open && state.view.naming == Some(Naming::OpenFile) {
            return html! { <NameField page={page.clone()} name={path.clone()} /> };
        }
        let has_error =
            state.results.latest.as_ref().is_some_and(|run| has_error(run, state.view.revision, path));
        let label = state.below_root(path).unwrap_or(path);
        let face = html! {
            <>{ label }if has_error { <span class="error" role="img" aria-label="has errors">{ icon("alert") }</span> }</>
        };
        let chosen = path.clone();
        toggle("file-tab", path == open, face, page.click(move |state| state.select_file(chosen.clone())))
    };
    let new_name = if revision.root.is_empty() { String::new() } else { format!("{}/", revision.root) };
    html! {
        <div class="files" role="group" aria-label="Files">
            { menu(MENU, "File menu", icon("files"), file_menu(state, page)) }
            <div class="file-tabs">
                { for tabs.into_iter().map(tab) }
                if state.view.naming == Some(Naming::NewFile) { <NameField page={page.clone()} name={new_name} /> }
            </div>
            { icon_button("plus", "Add a file", page.click(|state| state.view.naming = Some(Naming::NewFile))) }
        </div>
    }
}

fn has_error(run: &Run, revision: usize, path: &str) -> bool {
    let diagnostics = run.failed_step(revision).into_iter().flat_map(|step| &step.diagnostics);
    let mut errors =
        diagnostics.filter(|diagnostic| diagnostic.severity == planscope_scenario::Severity::Error);
    errors.any(|error| error.range.as_ref().is_some_and(|range| range.filename == path))
}

fn file_menu(state: &State, page: &Page) -> Html {
    let (revision, open) = (state.revision(), &state.view.file);
    let label = |folder: &str| if folder.is_empty() { "(top folder)".to_owned() } else { folder.to_owned() };
    let mut roots = module_folders(revision);
    if !roots.contains(&revision.root.as_str()) {
        roots.push(&revision.root);
    }
    let roots: Vec<_> = roots.into_iter().map(|folder| (folder.to_owned(), label(folder))).collect();
    let choose_root = page.input(|state, root| {
        state.edit_revision(|revision| revision.root = root);
        state.view.file.clear();
        state.files_changed(state.view.revision);
    });
    let rename = page.click(|state| state.view.naming = Some(Naming::OpenFile));
    html! {
        <>
            <section>
                { menu_item(MENU, &format!("Rename {open}"), "", rename) }
                { menu_item(MENU, &format!("Delete {open}"), "", page.click(State::delete_file)) }
            </section>
            if roots.len() > 1 { <section>{ select("Root module", &roots, &revision.root, choose_root) }</section> }
            <FileList page={page.clone()} paths={revision.files.keys().cloned().collect::<Vec<_>>()} />
            if !revision.binary_files.is_empty() {
                { span("hint", &format!("And {} that cannot be edited here.", count(revision.binary_files.len(), "binary file"))) }
            }
        </>
    }
}

#[derive(Properties, PartialEq)]
struct ListProps {
    page: Page,
    paths: Vec<String>,
}

#[component]
fn FileList(ListProps { page, paths }: &ListProps) -> Html {
    let (filter, window) = (use_state(String::new), use_window(100));
    let set_filter = filter.setter();
    let oninput = move |event: InputEvent| set_filter.set(value_of(&event));
    let matching = paths.iter().filter(|path| path.contains(&*filter));
    let (installed, mut listed): (Vec<_>, Vec<_>) = matching.partition(|path| path.contains(".terraform/"));
    listed.extend(installed);
    let item = |path: &&String| {
        let chosen = (*path).clone();
        menu_item(MENU, path, "", page.click(move |state| state.select_file(chosen.clone())))
    };
    html! {
        <section class="file-list">
            <h2>{ count(paths.len(), "file") }</h2>
            if paths.len() > MAX_TABS {
                <input type="search" aria-label="Find a file" placeholder="Find a file" {oninput} />
            }
            { for listed.iter().take(window.size).map(item) }
            { window.more(listed.len()) }
        </section>
    }
}

#[derive(Properties, PartialEq)]
struct NameProps {
    page: Page,
    name: String,
}

#[component]
fn NameField(NameProps { page, name }: &NameProps) -> Html {
    let node = use_node_ref();
    let field = node.clone();
    use_effect_with(name.clone(), move |name| {
        if let Some(input) = field.cast::<HtmlInputElement>() {
            input.set_value(name);
            drop(input.focus());
        }
    });
    let (on_key, on_leave) = (page.clone(), page.clone());
    let commit = |page: &Page, event: &Event| {
        let name = value_of(event);
        page.update(move |state| state.name_file(&name));
    };
    let onkeydown = move |event: KeyboardEvent| match event.key().as_str() {
        "Enter" => {
            event.prevent_default();
            commit(&on_key, &event);
        }
        "Escape" => on_key.update(|state| state.view.naming = None),
        _ => {}
    };
    let onblur = move |event: FocusEvent| commit(&on_leave, &event);
    html! {
        <input ref={node} class="file-name" aria-label="File name" placeholder="variables.tf" spellcheck="false"
            {onkeydown} {onblur} />
    }
}
