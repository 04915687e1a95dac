//! Notices a configuration that is written for another release than the one that it was run with.

use planscope_core::config::{Config, VersionConstraint};
use planscope_scenario::report::Offer;
use planscope_scenario::{Behaviour, Revision, Scenario, Terraform};
use planscope_syntax::lexer::{Kind, Mode, Pair, Token, tokens};

/// For a revision that was refused. It reads the text alone, so it needs no pack and no other engine.
pub fn offer(scenario: &Scenario, index: usize) -> Option<Offer> {
    let revision = scenario.revisions.get(index)?;
    let chosen = revision.terraform;
    let config = Config::load(&Revision { terraform: Terraform::LATEST, ..revision.clone() }, revision);
    let constraints: Vec<_> = config.modules.iter().flat_map(|node| &node.module.required_versions).collect();
    let refusing =
        |release: Terraform| constraints.iter().find(|constraint| !constraint.allows(release.version));
    let style = revision.files.iter().filter(|(path, _)| is_native(path)).map(|(_, text)| style(text)).max();
    let wants_hcl2 = match style {
        Some(Style::Hcl1) => Some(false),
        Some(Style::Hcl2) => Some(true),
        _ => None,
    };
    let other_language = wants_hcl2.filter(|wanted| *wanted != chosen.has(Behaviour::Hcl2));
    let reason = match (refusing(chosen), other_language) {
        (Some(constraint), _) => {
            format!("`required_version = {:?}` rules out {}.", constraint.text, chosen.title())
        }
        (None, Some(false)) => "This looks like the syntax of Terraform 0.11 and earlier.".to_owned(),
        (None, Some(true)) => "This uses syntax that came with Terraform 0.12.".to_owned(),
        (None, None) => return None,
    };
    let allowed: Vec<_> =
        candidates(chosen, &constraints).filter(|release| refusing(*release).is_none()).collect();
    let speaks =
        |release: &&Terraform| wants_hcl2.is_none_or(|wanted| wanted == release.has(Behaviour::Hcl2));
    let terraform =
        *allowed.iter().find(speaks).or(allowed.first().filter(|_| refusing(chosen).is_some()))?;
    Some(Offer { revision: index, terraform, reason })
}

/// The best first: the listed releases of the same product, then of Terraform, then any that a constraint names.
fn candidates(chosen: Terraform, constraints: &[&VersionConstraint]) -> impl Iterator<Item = Terraform> {
    let listed =
        [chosen.product, Terraform::LATEST.product].into_iter().flat_map(|product| product.releases().rev());
    let words =
        constraints.iter().flat_map(|constraint| constraint.text.split([',', ' ', '=', '>', '<', '~']));
    listed.chain(words.filter_map(move |word| Some(chosen.product.release(word.parse().ok()?))))
}

fn is_native(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, extension)| extension == "tf")
}

/// From the weakest evidence to the strongest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Style {
    Either,
    /// It has the habits of HCL 1, such as `"${var.a}"`, a quoted type or `tags {`.
    Hcl1,
    /// It computes outside a string, which HCL 1 cannot.
    Hcl2,
}

fn style(text: &str) -> Style {
    let mut code = tokens(text, Mode::Code(0));
    code.retain(|token| token.kind != Kind::Newline);
    let word = |token: &Token| &text[token.start..token.end];
    let (mut style, mut depth) = (Style::Either, 0_usize);
    for window in code.windows(3) {
        let kinds = [0, 1, 2].map(|index| window[index].kind);
        depth += usize::from(kinds[0] == Kind::Open(Pair::Sequence));
        depth = depth.saturating_sub(usize::from(kinds[0] == Kind::Close(Pair::Sequence)));
        style = style.max(match (kinds, [0, 1, 2].map(|index| word(&window[index]))) {
            (_, [_, next, _]) if depth > 0 || matches!(next, "true" | "false") => Style::Either,
            ([Kind::Equals | Kind::Open(Pair::Bracket), Kind::Name, _], _) => Style::Hcl2,
            ([Kind::Open(Pair::Quote), Kind::Open(Pair::Sequence), _], _)
            | (_, ["=", "\"", "string" | "list" | "map"] | ["tags", "{", _]) => Style::Hcl1,
            _ => Style::Either,
        });
    }
    style
}
