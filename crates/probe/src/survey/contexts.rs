//! Some members count only beside others: a `redirect` block needs `type = "redirect"`. When the provider
//! refuses or ignores a member, this looks for such company, guided by names and by the words of the refusal.

use planscope_provider::schema::Check;
use planscope_value::{Type, Value};

use super::Survey;
use super::slots::{Draft, Id};
use crate::samples;

/// How many settings are tried for each refusal, and how many refusals are followed one after another.
const MAX_GUESSES: usize = 6;
const MAX_STEPS: usize = 4;

/// Values of other slots; `None` for a group.
pub type Context = Vec<(Id, Option<Value>)>;

impl Survey<'_> {
    /// Gives `id` the first context in which `works` says yes, and tells whether there was one.
    pub(super) fn find_context(&mut self, id: Id, works: &mut dyn FnMut(&mut Self) -> bool) -> bool {
        let original = self.slots[id].context.clone();
        let found = self.search(&self.draft(&[id], 0), Some(id), &mut |survey, context| {
            survey.slots[id].context = [&original[..], context].concat();
            works(survey)
        });
        if found.is_none() {
            self.slots[id].context = original;
        }
        found.is_some()
    }

    /// Call it right after `draft` was refused or ignored. Adding what the refusals ask for comes first,
    /// since other settings tend to switch parts of the resource off.
    pub(super) fn search(
        &mut self,
        draft: &Draft,
        focus: Option<Id>,
        works: &mut dyn FnMut(&mut Self, &Context) -> bool,
    ) -> Option<Context> {
        let (mut added, mut draft, mut guesses) = (Context::new(), draft.clone(), Vec::new());
        for _ in 0..MAX_STEPS {
            let refusal = std::mem::take(&mut self.refusal);
            let named = self.named_in(&refusal, &draft, focus);
            guesses.extend(
                self.guesses(&refusal, &named, &draft, focus)
                    .into_iter()
                    .map(|guess| [added.clone(), guess].concat()),
            );
            let missing: Context =
                named.into_iter().filter(|&id| !draft.has(id)).map(|id| self.sample(id, 0)).collect();
            if missing.is_empty() {
                break;
            }
            self.apply(&mut draft, &missing);
            added.extend(missing);
            if works(self, &added) {
                return Some(added);
            }
        }
        guesses.into_iter().find(|guess| works(self, guess))
    }

    pub(super) fn apply(&self, draft: &mut Draft, context: &Context) {
        for (id, value) in context {
            self.slots.include(draft, *id, 0);
            self.slots.put(draft, *id, value.clone());
        }
    }

    fn sample(&self, id: Id, variant: usize) -> (Id, Option<Value>) {
        (id, (!self.slots[id].is_group()).then(|| self.slots[id].samples[variant].clone()))
    }

    /// The arguments that could be added to the draft or changed in it, other than the one being probed.
    fn nearby(&self, draft: &Draft, focus: Option<Id>) -> impl Iterator<Item = Id> {
        self.arguments().into_iter().filter(move |&id| {
            Some(id) != focus && self.slots[id].parent.is_none_or(|parent| draft.has(parent))
        })
    }

    fn named_in(&self, refusal: &str, draft: &Draft, focus: Option<Id>) -> Vec<Id> {
        let words: Vec<_> =
            refusal.split(|c: char| !(c.is_alphanumeric() || c == '_')).map(squeezed).collect();
        self.nearby(draft, focus).filter(|&id| words.contains(&squeezed(self.slots[id].name()))).collect()
    }

    /// One setting each, the likeliest first.
    fn guesses(&self, refusal: &str, named: &[Id], draft: &Draft, focus: Option<Id>) -> Vec<Context> {
        let own_names = focus.map(|id| squeezed(&self.slots[id].names.concat())).unwrap_or_default();
        let refusal_text = squeezed(refusal);
        let mut guesses = Vec::new();
        for id in self.nearby(draft, focus) {
            let (slot, is_named) = (&self.slots[id], named.contains(&id));
            let choices = self.choices(id);
            let is_switch = !choices.is_empty() && (slot.ty != Type::Bool || is_named);
            let hinted = samples::hinted(refusal)
                .into_iter()
                .filter(|_| is_named && slot.ty == Type::String && draft.has(id));
            let others = hinted
                .map(|[text, _]| Some(Value::string(text)))
                .chain(is_named.then(|| self.sample(id, usize::from(draft.has(id))).1));
            let values: Vec<_> =
                if is_switch { choices.into_iter().map(Some).collect() } else { others.collect() };
            for value in
                values.into_iter().filter(|value| !draft.has(id) || value.as_ref() != draft.value(id))
            {
                let word = value
                    .as_ref()
                    .and_then(Value::as_str)
                    .map(squeezed)
                    .filter(|word| is_switch && word.len() > 2);
                let echoes = |text: &str| word.as_ref().is_some_and(|word| text.contains(word));
                let likelihood =
                    [echoes(&own_names), echoes(&refusal_text), is_named, slot.required, draft.has(id)];
                guesses.push((likelihood, vec![(id, value)]));
            }
        }
        guesses.sort_by_key(|(likelihood, _)| std::cmp::Reverse(*likelihood));
        guesses.into_iter().take(MAX_GUESSES).map(|(_, guess)| guess).collect()
    }

    pub(super) fn choices(&self, id: Id) -> Vec<Value> {
        if self.slots[id].ty == Type::Bool {
            return self.slots[id].samples.to_vec();
        }
        let listed = self.slots[id].facts.validators.iter().flat_map(|validator| &validator.any_of).find_map(
            |check| match check {
                Check::OneOf { values, .. } => {
                    Some(values.iter().filter(|text| !text.is_empty()).cloned().map(Value::string).collect())
                }
                _ => None,
            },
        );
        listed.unwrap_or_default()
    }
}

/// Makes `fixed_response`, `fixed-response` and `FixedResponse` one word.
fn squeezed(text: &str) -> String {
    text.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
}
