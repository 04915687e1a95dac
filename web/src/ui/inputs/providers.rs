use planscope_scenario::report::ProviderChoice;
use yew::prelude::*;

use crate::state::{Page, State};
use crate::ui::parts::{Pick, file_picker, hint, icon_button, span};
use crate::upload::Expected;

pub fn panel(state: &State, page: &Page) -> Html {
    let schemas = &state.scenario().schemas;
    let built_in = |provider: &ProviderChoice| {
        let about = match provider.version.zip(provider.coverage) {
            Some((version, (probed, total))) => {
                format!("Pack {version}: {probed} of {total} resource types measured from the real provider")
            }
            None => "No schema: planned from what the configuration says".to_owned(),
        };
        html! { <div><code>{ &provider.name }</code>{ span("hint", &about) }</div> }
    };
    let own = |(name, pack): (&String, &String)| {
        let (removed, pack) = (name.clone(), std::rc::Rc::<str>::from(pack.as_str()));
        let remove = page.click(move |state| {
            let (name, pack) = (removed.clone(), pack.clone());
            state.edit(|scenario| drop(scenario.schemas.remove(&name)));
            state.offer_undo(format!("Removed the schema of {name}."), move |state| {
                state.edit(|scenario| drop(scenario.schemas.insert(name.clone(), pack.to_string())));
            });
        });
        let remove = icon_button("trash", &format!("Remove the schema of {name}"), remove);
        html! { <div><code>{ name }</code><span class="actions">{ span("hint", "Your schema") }{ remove }</span></div> }
    };
    html! {
        <>
            <div class="fields">
                { for schemas.iter().map(own) }
                { for state.providers().filter(|provider| !schemas.contains_key(&provider.name)).map(built_in) }
            </div>
            { hint("For any other provider, add the output of `terraform providers schema -json`, or a pack made by `planscope pack`.") }
            <div class="actions">{ file_picker(page, "button", "Add a schema or a pack…", Pick::One(Expected::Schema)) }</div>
        </>
    }
}
