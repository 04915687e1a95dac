//! What an overlay says about one type, and about each of its attributes and blocks.

use std::rc::Rc;

use ecow::EcoString;
use planscope_eval::evaluate_constant;
use planscope_syntax::{Content, Expr};
use planscope_value::{Value, convert};

use super::Formula;
use super::edit::{MemberMut, edit_member};
use crate::schema::{Facts, ResourceSchema, SetHash};

/// What an overlay adds to the [`Facts`] of an attribute or block. `docs/providers.md` explains each rule.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FieldRules {
    pub(crate) hash: Vec<Formula>,
    pub(crate) state: Option<Formula>,
    pub(crate) same: Option<Formula>,
    pub(crate) replace_if: Option<Formula>,
    pub(crate) plan: Option<Formula>,
    pub(crate) fill: Option<Formula>,
    pub(crate) import: Option<Formula>,
    pub(crate) returns: Option<Returns>,
    pub(crate) unread: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Returns {
    pub value: Formula,
    pub why: EcoString,
}

#[derive(Debug, Default)]
pub(crate) struct TypeRules {
    /// A data source that is worked out without any API.
    pub is_computed_locally: bool,
    /// The attribute that tells one remote object from another, if that is not `id`.
    pub identity: Option<EcoString>,
    pub plan_errors: Vec<Formula>,
    pub apply_errors: Vec<Formula>,
    /// The error for creating an object that already exists.
    pub duplicate_error: Option<Formula>,
    pub memberships: Vec<Membership>,
    /// The members that have [`FieldRules::returns`].
    pub returned: Vec<EcoString>,
}

/// An object that the API also lists as an element of a set in another object.
#[derive(Debug)]
pub(crate) struct Membership {
    pub parent_type: EcoString,
    pub parent_id: Formula,
    pub set: Formula,
    pub element: Formula,
}

impl Facts {
    pub(crate) fn rule<T>(&self, pick: fn(&FieldRules) -> &Option<T>) -> Option<&T> {
        pick(self.overlay.as_deref()?).as_ref()
    }

    pub(super) fn rules_mut(&mut self) -> &mut FieldRules {
        Rc::make_mut(self.overlay.get_or_insert_default())
    }

    /// Whether some changes replace the object, though not all do.
    pub fn sometimes_forces_new(&self) -> bool {
        self.rule(|rules| &rules.replace_if).is_some()
    }

    /// A sentence on how the simulated API may return this value differently from how it was sent.
    pub fn api_note(&self) -> Option<&str> {
        self.rule(|rules| &rules.returns).map(|returns| returns.why.as_str())
    }
}

impl TypeRules {
    /// For a schema that only switches have changed.
    pub fn of_unlisted(schema: &ResourceSchema) -> Self {
        let members = schema.block.paths(usize::MAX).into_iter();
        let returned = members.filter(|(_, member)| member.facts().api_note().is_some());
        Self { returned: returned.map(|(path, _)| path).collect(), ..Self::default() }
    }

    /// Takes in one section of an overlay. Rules for members that the schema lacks are passed over.
    pub(super) fn add(&mut self, schema: &mut ResourceSchema, section: &Content) {
        for attribute in &section.attributes {
            let expr = &attribute.expr;
            match attribute.name.as_str() {
                "computed_locally" => self.is_computed_locally = is_true(expr),
                "identity" => self.identity = expr.as_keyword(),
                "plan_errors" => self.plan_errors.extend(formulas(expr)),
                "apply_errors" => self.apply_errors.extend(formulas(expr)),
                "duplicate_error" => self.duplicate_error = Some(Formula(expr.clone())),
                rule => add_to_members(schema, rule, expr),
            }
        }
        for block in &section.blocks {
            let body = block.body.read_without_schema();
            let formula = |name| body.expr(name).cloned().map(Formula);
            for label in block.labels.iter().map(|label| &label.text) {
                if let (Some(value), Some(why)) = (formula("value"), body.expr("why")) {
                    self.set_returns(schema, label, Some(&Returns { value, why: text(why) }));
                }
                if let [Some(parent_id), Some(set), Some(element)] = ["id", "set", "element"].map(formula) {
                    self.memberships.push(Membership { parent_type: label.clone(), parent_id, set, element });
                }
            }
        }
    }

    pub(super) fn set_returns(&mut self, schema: &mut ResourceSchema, path: &str, returns: Option<&Returns>) {
        self.returned.retain(|other| other != path);
        edit_member(&mut schema.block, path, &mut |mut member| {
            self.returned.extend(returns.is_some().then(|| path.into()));
            member.facts().rules_mut().returns = returns.cloned();
        });
    }
}

/// Adds a rule that is written as an object, whose keys are paths with spaces between them, or as a list of paths.
pub(super) fn add_to_members(schema: &mut ResourceSchema, rule: &str, expr: &Expr) {
    for (paths, value) in entries(expr) {
        for path in paths.split_whitespace() {
            edit_member(&mut schema.block, path, &mut |member| add_to_member(member, rule, &value));
        }
    }
}

fn add_to_member(mut member: MemberMut, rule: &str, expr: &Expr) {
    let formula = Some(Formula(expr.clone()));
    let ty = member.ty();
    let facts = member.facts();
    match rule {
        "default" => facts.default = convert(&constant(expr), &ty).ok().filter(|value| !value.is_null()),
        "force_new" => facts.force_new = is_true(expr),
        "keeps_prior" => facts.keeps_prior = is_true(expr),
        "computed" => member.set_computed(is_true(expr)),
        "hash" if expr.as_list().is_none() => facts.set_hash = SetHash::Default,
        "hash" => facts.rules_mut().hash = formulas(expr).collect(),
        "state" => facts.rules_mut().state = formula,
        "same" => {
            facts.equivalences.clear();
            facts.rules_mut().same = formula;
        }
        "replace_if" => {
            facts.force_new = false;
            facts.rules_mut().replace_if = formula;
        }
        "plan" => {
            (facts.default, facts.default_setting) = (None, None);
            facts.rules_mut().plan = formula;
        }
        "fill" => facts.rules_mut().fill = formula,
        "import" => facts.rules_mut().import = formula,
        "unrelated" => facts.relations.clear(),
        "unread" => facts.rules_mut().unread = true,
        _ => {}
    }
}

pub(super) fn entries(expr: &Expr) -> Vec<(EcoString, Expr)> {
    let listed = expr.as_list().unwrap_or_default().iter().map(|path| (text(path), path.clone()));
    let keyed = expr.as_map().unwrap_or_default().iter().map(|item| (text(&item.key), item.value.clone()));
    listed.chain(keyed).collect()
}

fn formulas(expr: &Expr) -> impl Iterator<Item = Formula> {
    expr.as_list().unwrap_or_default().iter().cloned().map(Formula)
}

fn constant(expr: &Expr) -> Value {
    evaluate_constant(expr, &mut vec![])
}

pub(super) fn is_true(expr: &Expr) -> bool {
    constant(expr).as_bool() == Some(true)
}

pub(super) fn text(expr: &Expr) -> EcoString {
    constant(expr).as_string().cloned().unwrap_or_default()
}
