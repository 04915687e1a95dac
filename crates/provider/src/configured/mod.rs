//! A configured provider: the calls that Terraform makes to plan and apply.

mod data;

use ecow::{EcoString, eco_format};
use planscope_scenario::Terraform;
use planscope_value::{Number, Path, Value};

use crate::builtin::terraform;
use crate::cloud::{
    Dice, Filler, Identity, Listing, as_returned, with_computed_collections, with_unset_as_zero,
};
use crate::objects::map_members;
use crate::overlay::{Context, TypeRules};
use crate::request::{Request, errors, refusal};
use crate::schema::{Member, Plugin, ResourceSchema};
use crate::{Cloud, FlatDiff, Problem, Provider, framework, sdk};
pub use data::Reading;

/// A provider with the settings of one `provider` block. Values come and go without marks.
#[derive(Clone, Debug)]
pub struct Configured {
    provider: Provider,
    settings: Value,
    locals: Value,
}

/// The reply to `PlanResourceChange`.
#[derive(Clone, Debug, PartialEq)]
pub struct Planned {
    pub value: Value,
    pub requires_replace: Vec<Path>,
    /// Terraform only logs such a provider's invalid plans and inconsistent results.
    pub legacy_type_system: bool,
    pub problems: Vec<Problem>,
}

impl Configured {
    pub(crate) fn new(provider: Provider, settings: &Value) -> Self {
        Self { locals: provider.overlay().locals(settings), settings: settings.clone(), provider }
    }

    pub fn provider(&self) -> &Provider {
        &self.provider
    }

    /// Refreshes an object. Null if it is gone.
    pub fn read(&self, schema: &ResourceSchema, address: &str, prior: &Value, cloud: &Cloud) -> Value {
        let rules = self.provider.rules(schema);
        let request = self.request(schema, &rules, [prior, prior, prior]);
        let Some(remote) = cloud.find(schema, address, self.identity(&request, prior).as_ref(), prior) else {
            return Value::null(schema.block.implied_type().clone());
        };
        let reply = reply(&request, &remote);
        match schema.plugin {
            Plugin::Sdk if self.has_api() => {
                sdk::refreshed(&schema.block, &with_computed_collections(&schema.block, &reply), prior)
            }
            Plugin::Sdk => sdk::refreshed(&schema.block, &reply, prior),
            Plugin::Framework => reply,
        }
    }

    pub fn plan(&self, schema: &ResourceSchema, prior: &Value, proposed: &Value, config: &Value) -> Planned {
        let rules = self.provider.rules(schema);
        let request = self.request(schema, &rules, [prior, proposed, config]);
        match schema.plugin {
            plugin if proposed.is_null() => Planned {
                value: proposed.clone(),
                requires_replace: vec![],
                legacy_type_system: plugin == Plugin::Sdk,
                problems: vec![],
            },
            _ if self.provider.is_builtin() => terraform::plan(prior, proposed),
            Plugin::Sdk => sdk::plan(&request),
            Plugin::Framework => framework::plan(&request),
        }
    }

    /// The diff that Terraform 0.11 and older ask for in place of a plan.
    pub fn diff(
        &self,
        schema: &ResourceSchema,
        prior: &Value,
        config: &Value,
        terraform: Terraform,
    ) -> FlatDiff {
        let rules = self.provider.rules(schema);
        sdk::flat_diff(&self.request(schema, &rules, [prior, config, config]), terraform)
    }

    /// Creates, updates or, if `planned` is null, deletes an object. The result is wholly known.
    pub fn apply(
        &self,
        schema: &ResourceSchema,
        address: &str,
        prior: &Value,
        planned: &Value,
        config: &Value,
        cloud: &mut Cloud,
    ) -> Result<Value, Problem> {
        let rules = self.provider.rules(schema);
        let request = self.request(schema, &rules, [prior, planned, config]);
        if planned.is_null() {
            self.identity(&request, prior).inspect(|identity| cloud.delete(identity));
            return Ok(planned.clone());
        }
        let (remote, identity) = self.numbered(&request, address, cloud)?;
        let names = |name: &str| request.name(&remote, name);
        let context = Context::new(&names);
        let is_duplicate = prior.is_null() && identity.as_ref().is_some_and(|identity| cloud.has(identity));
        let duplicate =
            rules.duplicate_error.as_slice().iter().filter(|_| is_duplicate).cloned().collect::<Vec<_>>();
        if let Some(error) =
            errors(&rules.apply_errors, context).into_iter().chain(errors(&duplicate, context)).next()
        {
            return Err(Problem { detail: SIMULATED.into(), ..refusal(error) });
        }
        cloud.write(address, identity.as_ref(), prior, &remote);
        for (membership, identity) in
            rules.memberships.iter().filter_map(|each| Some((each, identity.as_ref()?)))
        {
            let (id, set) = (membership.parent_id.text(context, &[]), membership.set.text(context, &[]));
            if let (Some(id), Some(set), Ok(element)) = (id, set, membership.element.evaluate(context, &[])) {
                let parent =
                    Identity { id, type_name: membership.parent_type.clone(), scope: identity.scope.clone() };
                cloud.list(parent, identity, Listing { set, element });
            }
        }
        Ok(result(&request, &remote, planned))
    }

    /// Imports and refreshes an object. `hint` is its configuration, as far as that is known: with no real
    /// API to ask, the object is taken to be as configured.
    pub fn import(
        &self,
        schema: &ResourceSchema,
        address: &str,
        id: &str,
        hint: &Value,
        cloud: &mut Cloud,
    ) -> Result<Value, Problem> {
        if self.provider.is_builtin() {
            return Ok(terraform::import(schema, id));
        }
        let (block, rules) = (&schema.block, self.provider.rules(schema));
        if !self.has_api()
            && block.members().all(|member| member.facts().rule(|rules| &rules.import).is_none())
        {
            let detail = format!("The provider cannot import a {}.", schema.name);
            return Err(Problem::error("Resource Import Not Implemented", detail, Path::default()));
        }
        let (nothing, id) = (Value::null(block.implied_type().clone()), Value::from(id));
        let hint = if self.has_api() && hint.is_present() { hint.clone() } else { block.empty_value() };
        let found =
            map_members(block, &self.plan(schema, &nothing, &hint, &hint).value, &mut |member, value| {
                let formula = member.facts().rule(|rules| &rules.import);
                match formula
                    .and_then(|formula| formula.value(Context::new(&|_| None), &[("id", &id)], &member.ty()))
                {
                    Some(value) => value,
                    None if member.name() == "id" => id.clone(),
                    None if value.is_null() && matches!(member, Member::Attribute(each) if each.required) => {
                        Value::unknown(member.ty())
                    }
                    None => value.clone(),
                }
            });
        let request = self.request(schema, &rules, [&nothing, &found, &hint]);
        let remote = self.completed(&request, address, cloud)?;
        let identity = self.identity(&request, &remote);
        if identity.as_ref().is_none_or(|identity| cloud.get(identity).is_none()) {
            cloud.write(address, identity.as_ref(), &nothing, &remote);
        }
        Ok(self.read(schema, address, &remote, cloud))
    }

    fn request<'a>(
        &'a self,
        schema: &'a ResourceSchema,
        rules: &'a TypeRules,
        values: [&'a Value; 3],
    ) -> Request<'a> {
        let [prior, proposed, config] = values;
        Request {
            schema,
            rules,
            settings: &self.settings,
            locals: &self.locals,
            files: None,
            prior,
            proposed,
            config,
        }
    }

    /// The completed object and its identity. Where that holds a version number, a new object gets a free one.
    fn numbered(
        &self,
        request: &Request,
        address: &str,
        cloud: &mut Cloud,
    ) -> Result<(Value, Option<Identity>), Problem> {
        let mut taken = None;
        loop {
            let remote = self.completed(request, address, cloud)?;
            let identity = self.identity(request, &remote);
            let is_taken = request.prior.is_null() && identity.as_ref().is_some_and(|each| cloud.has(each));
            if !is_taken || identity == taken {
                return Ok((remote, identity));
            }
            taken = identity;
            cloud.advance(address);
        }
    }

    /// The object that the API stores when it is sent the request's proposed value.
    fn completed(&self, request: &Request, address: &str, cloud: &mut Cloud) -> Result<Value, Problem> {
        let dice = cloud.dice(address);
        let sent = if self.provider.is_builtin() {
            terraform::apply(request.proposed, &dice)
        } else {
            request.proposed.clone()
        };
        let remote = self.filled(&Request { proposed: &sent, ..*request }, &dice, cloud.serial(address))?;
        cloud.remember(dice);
        let zero_fills = request.schema.plugin == Plugin::Sdk && self.has_api();
        Ok(if zero_fills { with_unset_as_zero(&request.schema.block, &remote) } else { remote })
    }

    fn filled(&self, request: &Request, dice: &Dice, serial: u64) -> Result<Value, Problem> {
        let serial = Value::number(Number::from(i64::try_from(serial).unwrap_or(i64::MAX)));
        let names = |name: &str| {
            if name == "write_serial" { Some(serial.clone()) } else { request.special_name(name) }
        };
        let Request { schema, prior, proposed: object, files, .. } = *request;
        let shapes = &self.provider.overlay().general().shapes;
        Filler { schema, shapes, names: &names, files, dice, prior, object }.fill().map_err(refusal)
    }

    fn has_api(&self) -> bool {
        !self.provider.is_builtin() && !self.provider.overlay().general().has_no_api
    }

    fn identity(&self, request: &Request, object: &Value) -> Option<Identity> {
        let id = object.get(request.rules.identity.as_deref().unwrap_or("id"))?.as_string()?;
        (self.has_api() && !id.is_empty()).then(|| Identity {
            id: id.clone(),
            type_name: request.schema.name.clone(),
            scope: self.scope(object),
        })
    }

    fn scope(&self, object: &Value) -> EcoString {
        let text =
            |value: &Value, name| value.get(name)?.as_string().filter(|text| !text.is_empty()).cloned();
        let region = text(object, "region").or_else(|| text(&self.locals, "region"));
        eco_format!("{} {}", text(&self.locals, "scope").unwrap_or_default(), region.unwrap_or_default())
    }
}

const SIMULATED: &str =
    "The simulated API refused this request, as the real one does. The real message also has a request id.";

fn reply(request: &Request, remote: &Value) -> Value {
    let names = |name: &str| request.name(remote, name);
    as_returned(request.schema, &request.rules.returned, remote, Context::new(&names))
}

/// The state after the call that left `remote`, for which Terraform had sent `sent`.
fn result(request: &Request, remote: &Value, sent: &Value) -> Value {
    let reply = reply(request, remote);
    match request.schema.plugin {
        Plugin::Sdk => sdk::applied(&request.schema.block, &reply, sent),
        Plugin::Framework => reply,
    }
}
