//! Following a value back through references: locals, variables, outputs and resources.

use std::rc::Rc;

use planscope_core::config::Repetition;
use planscope_core::graph::Item;
use planscope_core::{Action, Reference, ResourceName, Site, Step, Subject};
use planscope_syntax::{Expr, ExprKind, Traversal};
use planscope_value::{EcoString, Marks, Origin, Value};

use super::Tracer;
use crate::locate::{Held, arguments, around, encloses};
use crate::unknowns::Cause;

/// What a chain looks for in the values on its way.
#[derive(Clone)]
pub enum Sought<'a> {
    Unknown(Rc<Origin>),
    Sensitive,
    /// A value other than the one at this earlier step.
    ChangeSince(&'a Step),
}

impl Sought<'_> {
    pub fn in_value(value: &Value) -> Option<Self> {
        let is_sensitive = value.deep_marks().contains(Marks::SENSITIVE);
        value.origin().map(Self::Unknown).or(is_sensitive.then_some(Self::Sensitive))
    }

    pub fn is_in(&self, site: &Site, expr: &Expr) -> bool {
        site.value(expr).is_some_and(|value| match self {
            Self::Unknown(origin) => holds(&value, origin),
            Self::Sensitive => value.deep_marks().contains(Marks::SENSITIVE),
            Self::ChangeSince(step) => {
                step.site(site.address()).and_then(|then| then.value(expr)).is_some_and(|then| then != value)
            }
        })
    }
}

fn holds(value: &Value, origin: &Origin) -> bool {
    match value.as_unknown() {
        Some(unknown) => unknown
            .origin
            .as_ref()
            .is_some_and(|own| own.subject == origin.subject && own.path == origin.path),
        None => !value.is_wholly_known() && value.values().any(|child| holds(child, origin)),
    }
}

/// The first reference in an expression whose value holds what is sought.
fn first_reference(
    site: &Site,
    expr: &Expr,
    sought: &Sought,
    each: Option<&Repetition>,
) -> Option<Traversal> {
    let as_expr = |traversal: &Traversal| Expr::new(ExprKind::Variable(traversal.clone()), traversal.span);
    let holds = |traversal: &&Traversal| match (sought, each.and_then(Repetition::expr)) {
        // The earlier step is not entered at this instance, so its whole collection is compared.
        (Sought::ChangeSince(_), Some(for_each)) if traversal.root == "each" => sought.is_in(site, for_each),
        _ => sought.is_in(site, &as_expr(traversal)),
    };
    expr.traversals().into_iter().find(holds).cloned()
}

impl<'a> Tracer<'a> {
    /// `subject` names what the candidates give a value to, and `each` is its block's `for_each`.
    pub(super) fn follow(
        &mut self,
        site: &Site<'a>,
        subject: &str,
        candidates: &[Held],
        sought: &Sought<'a>,
        each: Option<&Repetition>,
    ) {
        if self.is_full() {
            return;
        }
        let loops = candidates.iter().flat_map(|held| held.loops.iter().rev().map(|(_, for_each)| for_each));
        let mut exprs = candidates.iter().map(|held| &held.expr).chain(loops);
        let Some((expr, traversal)) =
            exprs.find_map(|expr| Some((expr, first_reference(site, expr, sought, each)?)))
        else {
            return self.start(subject, candidates, sought);
        };
        let Ok(reference) = Reference::parse(&traversal) else { return };
        let sources = &self.viewer.step.config.sources;
        // What is typed in the console is in no file.
        let span = Some(traversal.span).filter(|span| sources.has(span.file));
        let name = format!("`{}`", written(&traversal, reference.length + 2));
        self.link(format!("{subject} uses {name}."), span);
        self.last_reference = span;
        if let Sought::Unknown(_) = sought
            && let Some((spreader, sentence)) = spreader(site, expr, &traversal)
        {
            self.link(sentence.clone(), span.map(|_| spreader.span));
            self.spreader.get_or_insert((spreader, sentence));
        }
        let name = format!("`{}`", written(&traversal, reference.length));
        match &reference.subject {
            Subject::Local(local) => {
                let local = site.module().locals.get(local).map(|local| Held::new("", &local.expr));
                self.follow(site, &name, local.as_slice(), sought, None);
            }
            Subject::Each(_) => {
                let for_each = each.and_then(Repetition::expr).map(|expr| Held::new("", expr));
                self.follow(site, "`for_each`", for_each.as_slice(), sought, None);
            }
            Subject::Variable(variable) => self.variable(site, variable, sought),
            Subject::Module(call) => {
                self.output(site, call, traversal.attribute(reference.first_inner_step(&traversal)), sought);
            }
            Subject::Resource(resource) => {
                self.resource(
                    site,
                    resource,
                    traversal.attribute(reference.first_inner_step(&traversal)),
                    sought,
                );
            }
            _ => {}
        }
    }

    /// No reference brings it, so it starts here.
    fn start(&mut self, subject: &str, candidates: &[Held], sought: &Sought<'a>) {
        let sources = &self.viewer.step.config.sources;
        let span = candidates.first().map(|held| held.expr.span).filter(|span| sources.has(span.file));
        match sought {
            Sought::Unknown(origin) => {
                // Before 0.12 references cannot be evaluated one by one, so the origins tell the way.
                if self.viewer.step.legacy.is_some() {
                    let mut references = candidates.iter().flat_map(|held| held.expr.traversals());
                    let reference =
                        references.find(|traversal| origin.subject.contains(&written(traversal, 1)));
                    self.link(
                        format!("{subject} uses `{origin}`."),
                        reference.map(|traversal| traversal.span).or(span),
                    );
                }
                self.origin(origin);
            }
            Sought::Sensitive => self.link(format!("{subject} is made sensitive here."), span),
            // An argument of the resource itself needs no further link.
            Sought::ChangeSince(_) if candidates.first().is_some_and(|held| held.names[0].is_empty()) => {
                self.link(format!("{subject} gets its new value here."), span);
            }
            Sought::ChangeSince(_) => {}
        }
    }

    fn variable(&mut self, site: &Site<'a>, name: &EcoString, sought: &Sought<'a>) {
        let Some(variable) = site.module().variables.get(name) else { return };
        if matches!(sought, Sought::Sensitive) && variable.sensitive {
            return self
                .link(format!("`var.{name}` is declared with `sensitive = true`."), Some(variable.span));
        }
        let config = &self.viewer.step.config;
        let call = config.modules[site.module_id()].parent.as_ref().map(|(_, call)| call);
        let argument = call.and_then(|call| call.body.read_without_schema().expr(name).cloned());
        if let (Some(caller), Some(call), Some(argument)) = (site.caller(), call, argument) {
            let subject = format!("The `{name}` given to `module.{}`", call.name);
            self.follow(&caller, &subject, &[Held::new("", &argument)], sought, Some(&call.repetition));
        } else {
            let input = config.inputs.get(name).filter(|_| call.is_none()).and_then(|input| input.span);
            self.link(format!("`var.{name}` gets its value here."), Some(input.unwrap_or(variable.span)));
        }
    }

    fn output(&mut self, site: &Site<'a>, call: &EcoString, name: Option<&EcoString>, sought: &Sought<'a>) {
        let step = self.viewer.step;
        let child = step.config.modules[site.module_id()].children.get(call);
        let mut children = child.map(|child| step.sites(*child)).unwrap_or_default();
        children.retain(|child| child.address().0.starts_with(&site.address().0));
        for child in &children {
            let outputs = child.module().outputs.values();
            for output in outputs.filter(|output| name.is_none_or(|name| *name == output.name)) {
                let subject = format!("The output `{}` of `module.{call}`", output.name);
                if matches!(sought, Sought::Sensitive) && output.sensitive {
                    return self
                        .link(format!("{subject} is declared with `sensitive = true`."), Some(output.span));
                }
                if sought.is_in(child, &output.value) {
                    return self.follow(child, &subject, &[Held::new("", &output.value)], sought, None);
                }
            }
        }
        if let Sought::Unknown(origin) = sought {
            self.origin(origin);
        }
    }

    fn resource(
        &mut self,
        site: &Site<'a>,
        name: &ResourceName,
        attribute: Option<&EcoString>,
        sought: &Sought<'a>,
    ) {
        if let Sought::Unknown(origin) = sought {
            return self.origin(origin);
        }
        let Some(declaration) = site.module().resources.get(name) else { return };
        let node = site.graph.find(site.module_id(), Item::Resource(name.clone()));
        let key = node.and_then(|node| site.keys_of(node).first()).cloned().unwrap_or_default();
        let mut written = arguments(&declaration.body);
        written.retain(|held| Some(&held.names[0]) == attribute);
        let site = site.instance(&declaration.repetition, &key);
        let subject =
            attribute.map_or_else(|| format!("`{name}`"), |attribute| format!("`{name}.{attribute}`"));
        if written.iter().any(|held| sought.is_in(&site, &held.expr)) {
            self.follow(&site, &subject, &written, sought, Some(&declaration.repetition));
        } else if matches!(sought, Sought::Sensitive) {
            self.link(
                format!("The provider marks {subject}, or a part of it, as sensitive."),
                Some(declaration.span),
            );
        } else {
            self.link(format!("{subject} changes in this plan too."), Some(declaration.span));
        }
    }

    /// An attribute of a resource either passes on an unknown that it was given, or starts one.
    pub(super) fn origin(&mut self, origin: &Origin) {
        let Some(cause) = Cause::at(self.viewer, origin) else { return };
        match (cause.change, &origin.cause) {
            (Some(change), Some(given)) => {
                self.written(change, &origin.path, &format!("`{origin}`"), &Sought::Unknown(given.clone()));
            }
            (None, Some(given)) => {
                self.link(format!("It comes through `{origin}`."), cause.span);
                self.origin(given);
            }
            (change, None) => {
                self.link(cause.sentence, cause.span);
                // That sentence says all there is to say of a new object.
                if let Some(change) = change.filter(|change| change.action != Action::Create) {
                    self.action(change);
                }
            }
        }
    }
}

/// A reference up to its first few steps, without keys that could be long.
fn written(traversal: &Traversal, steps: usize) -> String {
    let step = |step: &planscope_syntax::Step| match &step.kind {
        planscope_syntax::StepKind::Attribute(name) => format!(".{name}"),
        planscope_syntax::StepKind::Index(key) => format!("[{}]", crate::shown::brief(key)),
    };
    [traversal.root.to_string()].into_iter().chain(traversal.steps.iter().take(steps).map(step)).collect()
}

/// The innermost expression around a reference to a known collection whose own value is unknown as a whole.
fn spreader(site: &Site, expr: &Expr, reference: &Traversal) -> Option<(Expr, String)> {
    let nesting = around(expr, reference.span);
    let mut was_known = false;
    for outer in nesting.iter().rev() {
        let is_known = site.value(outer).map(|value| value.is_known());
        let has = |part: &Expr| encloses(part.span, reference.span);
        let sentence = match (&*outer.kind, is_known) {
            (_, Some(true)) => {
                was_known = true;
                continue;
            }
            (_, None) => continue,
            (ExprKind::For(each), _) if was_known || !has(&each.binding.collection) => {
                let part = match (&each.key, &each.condition) {
                    (Some(_), Some(_)) => "keys or the `if`",
                    (Some(_), None) => "keys",
                    _ => "`if`",
                };
                format!("The unknown is in the {part} of this `for`, so its whole result is unknown.")
            }
            (ExprKind::Call(call), _) if was_known => format!(
                "`{}` gives a wholly unknown result when any part of its argument is unknown, so the known parts are lost.",
                call.name
            ),
            (ExprKind::Conditional { condition, .. }, _) if has(condition) => {
                "The condition is unknown, so Terraform cannot choose a result.".to_owned()
            }
            (ExprKind::Object(items), _) if items.iter().any(|item| has(&item.key)) => {
                "One key is unknown, so the whole object is.".to_owned()
            }
            _ => {
                was_known = false;
                continue;
            }
        };
        return Some((outer.clone(), sentence));
    }
    None
}
