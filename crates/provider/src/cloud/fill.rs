//! Values for what a plan left unknown, or a data source was asked for.

use std::cell::RefCell;

use ecow::EcoString;
use planscope_scenario::Files;
use planscope_value::{Type, Value};
use rustc_hash::FxHashMap;

use super::{Dice, HEX_DIGITS};
use crate::objects::{map_members, map_objects};
use crate::overlay::{Context, Failure, Formula, fitted};
use crate::schema::{Block, Check, Member, Nesting, Plugin, ResourceSchema, SchemaKind};
use crate::sdk::{zero, zeroed};

/// Below this depth, made-up lists of objects are empty. Some schemas nest a dozen levels of wide blocks.
const MAX_INVENTED_DEPTH: usize = 3;

/// Fills one object. A formula may read any top-level attribute, which is filled first if need be.
pub(crate) struct Filler<'a> {
    pub schema: &'a ResourceSchema,
    pub shapes: &'a [(EcoString, Formula)],
    /// The names that formulas have besides the attributes.
    pub names: &'a dyn Fn(&str) -> Option<Value>,
    pub files: Option<&'a dyn Files>,
    pub dice: &'a Dice,
    pub prior: &'a Value,
    pub object: &'a Value,
}

struct Filling<'a> {
    job: Filler<'a>,
    /// The top-level values so far, each with whether it rests on something made up.
    done: RefCell<FxHashMap<EcoString, (Value, bool)>>,
    refusal: RefCell<Option<String>>,
}

#[derive(Clone, Copy)]
struct Place<'a> {
    siblings: &'a Value,
    prior: &'a Value,
    depth: usize,
    /// In a set, a made-up value for an argument would change the element's hash.
    in_set: bool,
}

impl Filler<'_> {
    /// The wholly known object, or the error that the provider would give.
    pub fn fill(self) -> Result<Value, String> {
        let filling = Filling { job: self, done: RefCell::default(), refusal: RefCell::default() };
        let Filler { schema, object, .. } = filling.job;
        let filled = map_members(&schema.block, object, &mut |member, _| filling.top_level(member));
        filling.refusal.take().map_or(Ok(filled), Err)
    }
}

impl Filling<'_> {
    fn top_level(&self, member: Member) -> Value {
        let Filler { object, prior, dice, .. } = self.job;
        let value = object.attribute(member.name());
        if value.is_wholly_known() {
            return value;
        }
        if let Some((value, is_invented)) = self.done.borrow().get(member.name()) {
            if *is_invented {
                dice.note_invention();
            }
            return value.clone();
        }
        // Formulas that refer to each other find this stand-in, rather than going round for ever.
        self.done.borrow_mut().insert(member.name().clone(), (Value::null(member.ty()), false));
        let inventions = dice.inventions();
        let value =
            self.member(member, &value, Place { siblings: &Value::NULL, prior, depth: 0, in_set: false });
        self.done.borrow_mut().insert(member.name().clone(), (value.clone(), dice.inventions() > inventions));
        value
    }

    fn member(&self, member: Member, value: &Value, place: Place) -> Value {
        let prior = place.prior.attribute(member.name());
        if value.is_known() {
            return self.inside(member, value, Place { prior: &prior, ..place });
        }
        // The framework plans unknowns for every update; an API changes only what it has reason to.
        let is_replanned =
            self.job.schema.plugin == Plugin::Sdk || member.facts().rule(|rules| &rules.plan).is_some();
        if !is_replanned && prior.is_present() {
            return prior;
        }
        let inventions = self.job.dice.inventions();
        let formula = member.facts().rule(|rules| &rules.fill);
        let value = formula.and_then(|formula| self.formula(formula, member, place));
        let is_guess = value.is_none();
        let value = value.unwrap_or_else(|| self.guess(member, place));
        if self.job.dice.inventions() > inventions
            && !matches!(member, Member::Attribute(each) if each.sensitive)
        {
            self.job.dice.label(&value, is_guess);
        }
        self.inside(member, &value, place)
    }

    fn inside(&self, member: Member, value: &Value, place: Place) -> Value {
        let Some((nesting, block)) = member.inner().filter(|_| !value.is_wholly_known()) else {
            return self.schemaless(member, value, place);
        };
        map_objects(nesting, value, &mut |step, object| {
            let prior = step.map_or(Some(place.prior), |step| place.prior.child(&step));
            let object = if object.is_known() { object.clone() } else { blank(block) };
            let in_set = place.in_set || nesting == Nesting::Set;
            let none = Value::NULL;
            let place =
                Place { siblings: &object, prior: prior.unwrap_or(&none), depth: place.depth + 1, in_set };
            map_members(block, &object, &mut |member, value| self.member(member, value, place))
        })
    }

    /// Fills the unknowns of a value whose parts have no schema of their own.
    fn schemaless(&self, member: Member, value: &Value, place: Place) -> Value {
        match value.ty() {
            _ if value.is_wholly_known() => value.clone(),
            _ if value.is_known() => {
                value.map_children(&mut |_, inner| self.schemaless(member, inner, place))
            }
            Type::String | Type::Dynamic => self.job.dice.invented(self.job.dice.text(HEX_DIGITS, 12)),
            ty => self.by_type(member.name(), &ty, place.depth),
        }
    }

    /// A formula that gives null leaves the value empty. `None` if it does not apply.
    fn formula(&self, formula: &Formula, member: Member, place: Place) -> Option<Value> {
        match self.evaluate(formula, member.name(), place.siblings)? {
            value if value.is_null() => Some(self.nothing(member)),
            value => fitted(&value, &member.ty()),
        }
    }

    fn evaluate(&self, formula: &Formula, field: &str, siblings: &Value) -> Option<Value> {
        let Filler { schema, dice, names, files, .. } = self.job;
        let names = |name: &str| {
            let sibling = || siblings.get(name).filter(|value| value.is_known()).map(zeroed);
            let attribute = || Some(zeroed(&self.top_level(schema.block.member(name)?)));
            names(name).or_else(sibling).or_else(attribute)
        };
        let context = Context { names: &names, schema: Some(schema), dice: Some(dice), files };
        match formula.evaluate(context, &[("field", &field.into())]) {
            Ok(value) => Some(value).filter(Value::is_wholly_known),
            Err(Failure::Refused(why)) => {
                self.refusal.borrow_mut().get_or_insert(why);
                None
            }
            Err(Failure::Inapplicable) => None,
        }
    }

    fn nothing(&self, member: Member) -> Value {
        if self.job.schema.plugin == Plugin::Sdk { zero(member.ty()) } else { member.empty_value() }
    }

    /// A plausible value where the overlay has none.
    fn guess(&self, member: Member, place: Place) -> Value {
        let is_argument = !matches!(member, Member::Attribute(attribute) if !attribute.is_argument());
        let is_setting = is_argument && self.job.schema.kind == SchemaKind::Resource;
        let is_id = member.name() == "id" && place.depth == 0;
        let ty = member.ty();
        if let Some(default) = &member.facts().default {
            return default.clone();
        }
        if (is_argument && place.in_set) || place.depth >= MAX_INVENTED_DEPTH {
            return zero(ty);
        }
        if let Some((nesting, block)) = member.inner() {
            // Configurations index into such lists, so they get an element unless they hold several settings.
            let is_single = matches!(member, Member::Block(nested) if nested.max_items == 1);
            return match nesting {
                Nesting::Single | Nesting::Group => blank(block),
                Nesting::List if !is_setting || is_single => Value::sequence(ty, vec![blank(block)]),
                Nesting::Set if !is_argument && self.job.schema.kind == SchemaKind::DataSource => {
                    Value::sequence(ty, vec![blank(block)])
                }
                _ => zero(ty),
            };
        }
        if is_setting && !is_id {
            let shaped =
                || self.shaped(member.name(), &ty).filter(|_| place.depth == 0 && ty == Type::String);
            return first_allowed(member).or_else(shaped).unwrap_or_else(|| zero(ty.clone()));
        }
        self.by_type(member.name(), &ty, place.depth)
    }

    fn by_type(&self, name: &str, ty: &Type, depth: usize) -> Value {
        let dice = self.job.dice;
        self.shaped(name, ty).unwrap_or_else(|| match ty {
            Type::String | Type::Dynamic => format!("{name}-{}", dice.text(HEX_DIGITS, 8)).as_str().into(),
            Type::Object(attributes) => Value::object(
                attributes.iter().map(|(name, ty)| (name.clone(), self.by_type(name, ty, depth + 1))),
            ),
            Type::Tuple(types) => Value::tuple(types.iter().map(|ty| self.by_type(name, ty, depth + 1))),
            Type::List(element) | Type::Set(element) if depth < MAX_INVENTED_DEPTH => {
                // What a data source lists is often spread over three zones.
                let is_listing =
                    self.job.schema.kind == SchemaKind::DataSource && depth == 0 && name == "ids";
                let singular = name.strip_suffix('s').unwrap_or(name);
                let items =
                    (0..if is_listing { 3 } else { 1 }).map(|_| self.by_type(singular, element, depth + 1));
                Value::sequence(ty.clone(), items.collect())
            }
            _ => zero(ty.clone()),
        })
    }

    fn shaped(&self, name: &str, ty: &Type) -> Option<Value> {
        let fits =
            |pattern: &str| pattern.strip_prefix('*').map_or(pattern == name, |end| name.ends_with(end));
        let mut shapes = self.job.shapes.iter().filter(|(pattern, _)| fits(pattern));
        shapes.find_map(|(_, formula)| fitted(&self.evaluate(formula, name, &Value::NULL)?, ty))
    }
}

/// An object that is yet to be made up.
fn blank(block: &Block) -> Value {
    Value::object(block.members().map(|member| {
        let is_left_out = matches!(member, Member::Block(nested) if !nested.computed);
        (member.name().clone(), if is_left_out { member.empty_value() } else { Value::unknown(member.ty()) })
    }))
}

fn first_allowed(member: Member) -> Option<Value> {
    let mut checks = member.facts().validators.iter().flat_map(|validator| &validator.any_of);
    checks.find_map(|check| match check {
        Check::OneOf { values, .. } if member.ty() == Type::String => {
            values.first().cloned().map(Value::string)
        }
        _ => None,
    })
}
