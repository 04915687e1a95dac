//! Keeps the code editor and the state in step.

use js_sys::Promise;
use planscope_scenario::report::{Cursor, FindingLevel, Request};
use planscope_scenario::{Diagnostic, Range, Scenario, Severity};
use wasm_bindgen::closure::Closure;
use web_sys::Element;
use yew::prelude::*;

use crate::engine::Run;
use crate::host::{self, to_js};
use crate::same::Same;
use crate::state::{Page, State};

pub fn editor(state: &State, page: &Page) -> Html {
    let scenario = state.draft.scenario.clone();
    // The underlines of an earlier run move with the text, so they stay until this text has its own.
    let run = state.results.latest.clone().filter(|run| run.scenario == scenario);
    let file = File {
        key: state.editor_key(),
        changes: state.file_changes,
        revision: state.view.revision,
        path: state.view.file.clone(),
    };
    html! { <Editor page={page.clone()} {file} {scenario} {run} revealed={state.view.revealed.clone()} /> }
}

/// Changes whenever the editor must be given a text; never for what is typed in it.
#[derive(Clone, Default, PartialEq)]
struct File {
    key: String,
    changes: u32,
    revision: usize,
    path: String,
}

#[derive(Properties, PartialEq)]
struct Props {
    page: Page,
    file: File,
    scenario: Same<Scenario>,
    run: Option<Same<Run>>,
    revealed: Option<Same<Range>>,
}

#[component]
fn Editor(Props { page, file, scenario, run, revealed }: &Props) -> Html {
    let parent = use_node_ref();
    let shown = use_mut_ref(File::default);
    let editor = use_mut_ref(|| None);
    {
        let (page, parent, editor, scenario) =
            (page.clone(), parent.clone(), editor.clone(), scenario.clone());
        use_effect_with(file.clone(), move |file| {
            let Some(parent) = parent.cast::<Element>() else { return };
            shown.replace(file.clone());
            let text = scenario.revisions[file.revision].files.get(&file.path).map_or("", String::as_str);
            let mut editor = editor.borrow_mut();
            let editor = editor.get_or_insert_with(|| create(&parent, page, move || shown.borrow().clone()));
            editor.show(&file.key, &file.path, text);
        });
    }
    {
        let editor = editor.clone();
        use_effect_with((run.clone(), file.clone()), move |(run, file)| {
            if let (Some(editor), Some(run)) = (&*editor.borrow(), run) {
                editor.underline(&to_js(&underlines(run, file)));
            }
        });
    }
    use_effect_with(revealed.clone(), move |revealed| {
        if let (Some(editor), Some(range)) = (&*editor.borrow(), revealed) {
            editor.reveal(&to_js(&**range));
        }
    });
    html! { <div class="editor" ref={parent} /> }
}

fn create(parent: &Element, page: Page, shown: impl Fn() -> File + 'static) -> host::Editor {
    let (typed, moved) = (page.clone(), page.clone());
    let on_edit = move |key: String, text: String| typed.update(move |state| state.type_text(&key, text));
    let on_line = move |line: u32| moved.update(move |state| state.view.line = Some(line));
    let assistant = move |wants_hover: bool, text: String, offset: usize| {
        let File { revision, path: file, .. } = shown();
        let cursor = Cursor { revision, file, text, offset };
        page.engine.ask_untyped(&if wants_hover { Request::Hover(cursor) } else { Request::Complete(cursor) })
    };
    host::Editor::new(
        parent,
        &Closure::<dyn Fn(String, String)>::new(on_edit).into_js_value(),
        &Closure::<dyn Fn(u32)>::new(on_line).into_js_value(),
        &Closure::<dyn Fn(bool, String, usize) -> Promise>::new(assistant).into_js_value(),
    )
}

/// Terraform's diagnostics, and the first place of each finding.
fn underlines(run: &Run, file: &File) -> Vec<Diagnostic> {
    let diagnostics = run.steps(file.revision).flat_map(|(_, step)| step.diagnostics.iter().cloned());
    let findings = run.report.findings.iter().filter(|finding| {
        finding.level != FindingLevel::Note && run.report.steps[finding.step].revision == file.revision
    });
    let causes = findings.map(|finding| Diagnostic {
        severity: Severity::Warning,
        summary: finding.title.replace('`', ""),
        detail: finding
            .why
            .iter()
            .map(|link| link.label.as_str())
            .collect::<Vec<_>>()
            .join(" ")
            .replace('`', ""),
        address: None,
        range: finding.range.clone(),
    });
    diagnostics
        .chain(causes)
        .filter(|mark| mark.range.as_ref().is_some_and(|at| at.filename == file.path))
        .collect()
}
