use planscope_scenario::Terraform;
use planscope_scenario::report::ProviderChoice;
use yew::prelude::*;

use super::open_menu::OpenMenu;
use super::parts::{icon, menu, menu_item, select};
use crate::examples::{self, Example};
use crate::state::{Page, State};

/// The versions that the engine was compared with, newest first.
const TERRAFORM_VERSIONS: [Terraform; 4] =
    [Terraform::LATEST, Terraform::new(1, 9, 2), Terraform::new(1, 5, 7), Terraform::new(1, 3, 9)];

pub fn header(state: &State, page: &Page) -> Html {
    html! {
        <header class="header">
            <h1><span class="logo" />{ "Planscope" }</h1>
            <nav aria-label="Configurations">
                <ExamplesMenu page={page.clone()} />
                <OpenMenu page={page.clone()} open={state.draft.clone()} unsaved={state.unsaved.clone()} />
            </nav>
            <div class="versions" role="group" aria-label="Versions">
                { terraform_picker(state, page) }
                { for state.providers().filter_map(|provider| provider_picker(state, page, provider)) }
            </div>
        </header>
    }
}

#[derive(Properties, PartialEq)]
struct Props {
    page: Page,
}

#[component]
fn ExamplesMenu(Props { page }: &Props) -> Html {
    let item = |example: &Example| {
        let opened = example.clone();
        let open = page.click(move |state| state.open_example(&opened));
        menu_item("examples", &example.title, &example.summary, open)
    };
    let examples = examples::all();
    let groups = examples.chunk_by(|a, b| a.group == b.group).map(|group| {
        html! { <section><h2>{ &group[0].group }</h2>{ for group.iter().map(item) }</section> }
    });
    menu("examples", "Examples", html! { <>{ "Examples" }{ icon("down") }</> }, groups.collect())
}

/// The known versions, and the chosen one even if it is not among them.
fn version_options<V: Copy + PartialEq + ToString>(known: &[V], chosen: Option<V>) -> Vec<(String, String)> {
    let other = chosen.filter(|chosen| !known.contains(chosen));
    other.iter().chain(known).map(|version| (version.to_string(), version.to_string())).collect()
}

fn terraform_picker(state: &State, page: &Page) -> Html {
    let chosen = state.revision().terraform;
    let choose = page.input(|state, value| {
        state.edit_revision(|revision| revision.terraform = value.parse().unwrap_or_default());
    });
    select("Terraform", &version_options(&TERRAFORM_VERSIONS, Some(chosen)), &chosen.to_string(), choose)
}

fn provider_picker(state: &State, page: &Page, provider: &ProviderChoice) -> Option<Html> {
    provider.available.first()?;
    let chosen = state.revision().providers.get(&provider.name).copied();
    let automatic = match provider.version.filter(|_| chosen.is_none()) {
        Some(version) => format!("{version} (auto)"),
        None => "auto".to_owned(),
    };
    let mut options = version_options(&provider.available, chosen);
    options.insert(0, (String::new(), automatic));
    let name = provider.name.clone();
    let choose = page.input(move |state, value| {
        state.edit_revision(|revision| match value.parse() {
            Ok(version) => drop(revision.providers.insert(name.clone(), version)),
            Err(_) => drop(revision.providers.remove(&name)),
        });
    });
    Some(select(&provider.name, &options, &chosen.map(String::from).unwrap_or_default(), choose))
}
