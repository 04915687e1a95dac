//! The rules for `moved` and `removed` blocks, which need to know the configuration's instances.

use planscope_syntax::{Diagnostic, Span};
use rustc_hash::FxHashMap;

use super::Walk;
use super::orphans::Standing;
use crate::config::ROOT;
use crate::graph::Item;
use crate::state::MoveStatement;
use crate::{AddressPattern, ModuleAddress};

impl Walk<'_> {
    /// An object has one origin and one destination, and never leaves an address that is still in use.
    pub(super) fn check_moves(&mut self, statements: &[MoveStatement]) {
        let mut statements: Vec<_> = statements.iter().collect();
        statements.sort_by_key(|statement| (statement.module, statement.span));
        let mut seen: FxHashMap<_, (AddressPattern, Span)> = FxHashMap::default();
        for statement in statements {
            let (span, moves_all) = (statement.span, statement.moves_all_instances());
            for frame in self.trail.frames.of_module(statement.module) {
                let [from, to] =
                    [statement.from, statement.to].map(|end| end.inside(&self.trail.frames[frame].address));
                if from == to {
                    let detail = format!("This moves {from} to where it already is.");
                    self.report(Diagnostic::error("Redundant move statement", detail).at(span));
                    continue;
                }
                if self.is_declared(&from, moves_all) {
                    let detail = format!("This moves {from} away, but the configuration still declares it.");
                    self.report(Diagnostic::error("Moved object still exists", detail).at(span));
                }
                for (direction, end, other_end) in [("to", &from, &to), ("from", &to, &from)] {
                    let (first, first_span) =
                        seen.entry((direction, end.clone(), moves_all)).or_insert((other_end.clone(), span));
                    if first != other_end {
                        let place = self.graph.config.sources.place(*first_span);
                        let detail = format!(
                            "This moves {end} {direction} {other_end}, but {place} moves it {direction} {first}."
                        );
                        self.report(Diagnostic::error("Ambiguous move statements", detail).at(span));
                    }
                }
            }
        }
    }

    /// A plan with targets must include both ends of every move.
    pub(super) fn check_moves_are_targeted(&mut self) {
        let ends = self.planning.previous.iter().flat_map(|(new, old)| [old, new]);
        let left_out = ends.filter(|end| {
            !self.targets.is_empty() && !self.targets.iter().any(|target| target.contains(end))
        });
        let flags: Vec<_> = left_out.map(|end| format!("\n  -target='{end}'")).collect();
        if !flags.is_empty() {
            let detail = format!("Objects have moved, and a plan must include them. Add:{}", flags.concat());
            self.report(Diagnostic::error("Moved resource instances excluded by targeting", detail));
        }
    }

    pub(super) fn check_removed_blocks(&mut self) {
        let config = &self.graph.config;
        for (place, removed) in config
            .modules
            .iter()
            .flat_map(|place| place.module.removed.iter().map(move |removed| (place, removed)))
        {
            let from = removed.from.inside(&place.address);
            let call = || config.modules[config.module_at(ROOT, &from.module)?].parent.as_ref();
            let (kind, declared) = match from.instance() {
                Some(address) => ("resource", self.declaration(&address).map(|resource| resource.span)),
                None => ("module", call().map(|(_, call)| call.span)),
            };
            if let Some(span) = declared {
                let place = config.sources.place(removed.span);
                let detail =
                    format!("The `removed` block at {place} says that {from} is gone, but here it is.");
                self.report(Diagnostic::error(format!("Removed {kind} still exists"), detail).at(span));
            }
        }
    }

    fn is_declared(&mut self, pattern: &AddressPattern, with_any_key: bool) -> bool {
        match (pattern.instance(), pattern.module.0.split_last()) {
            (Some(address), _) if with_any_key => {
                self.has_module_instance(&address.module) == Some(true)
                    && self.declaration(&address).is_some()
            }
            (Some(address), _) => matches!(self.standing(&address), Standing::Declared),
            (None, Some(((call, _), parents))) if with_any_key => {
                let caller = self.trail.frames.at(&ModuleAddress(parents.into()));
                caller
                    .is_some_and(|frame| self.graph.find(frame.module, Item::Expand(call.clone())).is_some())
            }
            (None, _) => self.has_module_instance(&pattern.module) == Some(true),
        }
    }
}
