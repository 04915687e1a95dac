use planscope_scenario::{Replacement, Shared};
use yew::prelude::*;

use crate::ui::parts::{checkbox, count, icon, prose};

/// What was replaced, and whether the result is still the same.
pub fn secrets(shared: &Shared, keeps_secrets: &UseStateHandle<bool>) -> Html {
    let replaced = count(shared.replaced.len(), "secret");
    let (tone, symbol, summary) = match &shared.difference {
        _ if **keeps_secrets => ("warning", "warning", "Every value is in it as you wrote it.".to_owned()),
        _ if shared.replaced.is_empty() => {
            ("ok", "check", "No secret was found. Names and comments are shared as written.".to_owned())
        }
        Some(difference) => (
            "warning",
            "warning",
            format!("Replaced {replaced}, which changes the result. Before, {difference}"),
        ),
        None if shared.has_failure => {
            ("ok", "check", format!("Replaced {replaced}. The failure still reproduces."))
        }
        None => ("ok", "check", format!("Replaced {replaced}. The result is the same.")),
    };
    let (set, is_on) = (keeps_secrets.setter(), **keeps_secrets);
    html! {
        <section aria-label="Secrets">
            <p class="secrets-verdict" role="status"><span class={tone}>{ icon(symbol) }</span><span>{ prose(&summary) }</span></p>
            if !shared.replaced.is_empty() {
                <ul class="replaced" aria-label="Replaced" tabindex="0">{ for shared.replaced.iter().map(replacement) }</ul>
            }
            if is_on || !shared.replaced.is_empty() {
                { checkbox("Share the real values instead", is_on, Callback::from(move |_| set.set(!is_on))) }
            }
        </section>
    }
}

fn replacement(replacement: &Replacement) -> Html {
    html! {
        <li>
            <span>{ prose(&replacement.title()) }<span class="faint">{ " in " }{ replacement.places.join(", ") }</span></span>
            <code>{ &replacement.stand_in }</code>
        </li>
    }
}
