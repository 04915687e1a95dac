//! Takes the secrets out of a link. It reads tokens and not syntax, so a file with errors is as safe as any.

mod find;
mod found;
mod rewrite;
mod scan;
mod shapes;
mod state;
#[cfg(test)]
mod tests;
mod texts;

use std::collections::BTreeMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use planscope_scenario::{Link, Replacement, SecretKind};

use found::Secret;
use rewrite::Rewriter;

/// How deep JSON and Base64 inside each other, and references inside values, are followed.
const MAX_NESTING: usize = 8;

/// What only a run and the providers know.
pub struct Knowledge<'a> {
    /// The texts that the run marked as sensitive, each after the name of its attribute.
    pub sensitive_values: Vec<(String, String)>,
    /// Whether a resource type, or a provider's own block, has a sensitive attribute of this name.
    pub is_sensitive: &'a dyn Fn(&str, &str) -> bool,
}

/// Replaces each secret with a stand-in, and lists them.
pub fn redact(link: &mut Link, knowledge: &Knowledge) -> Vec<Replacement> {
    let texts = texts::texts(&mut link.scenario);
    let numbers = texts.iter().flat_map(|text| shapes::STAND_IN.captures_iter(text.content));
    let taken = numbers.filter_map(|groups| groups[1].parse().ok()).max().unwrap_or(0);
    let mut rewriter = Rewriter::new(find::find(&texts, knowledge), taken);
    for text in texts {
        rewriter.place = text.place;
        *text.content = rewriter.rewrite(text.content);
    }

    rewriter.place = "an address".into();
    rewrite_keys(&mut link.scenario.data, &mut rewriter);
    let set = link.view.set.iter_mut().flat_map(|set| [&mut set.address, &mut set.path]);
    for address in set.chain(&mut link.view.node) {
        *address = rewriter.rewrite(address);
    }
    for revision in &mut link.scenario.revisions {
        rewrite_keys(&mut revision.drift, &mut rewriter);
    }

    // Nothing can tell what an archive or a key store holds.
    for (path, content) in link.scenario.revisions.iter_mut().flat_map(|revision| &mut revision.binary_files)
    {
        rewriter.place.clone_from(path);
        let secret = Secret { kind: SecretKind::BinaryFile, name: String::new() };
        *content = BASE64_STANDARD.encode(rewriter.stand_in(content, &secret));
    }
    rewriter.replacements
}

fn rewrite_keys<T>(map: &mut BTreeMap<String, T>, rewriter: &mut Rewriter) {
    *map =
        std::mem::take(map).into_iter().map(|(address, value)| (rewriter.rewrite(&address), value)).collect();
}
