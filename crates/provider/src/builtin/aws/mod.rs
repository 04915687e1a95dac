//! The aws provider's own logic.

mod containers;
mod policy;
mod policy_document;
mod tags;

use std::net::Ipv6Addr;

use planscope_value::Value;

use super::{Call, Function, Outcome, plain_text};

pub(super) const FUNCTIONS: &[Function] = &[
    ("all_tags", tags::all_tags),
    ("canonical_cidr", canonical_cidr),
    ("global_arn", |call| arn(call, "")),
    ("legacy_policy_json", policy::legacy_json),
    ("normal_containers", containers::normalised),
    ("own_tags", tags::own_tags),
    ("planned_tags", tags::planned),
    ("planned_tags_before_5", tags::planned_before_5),
    ("policy_document", policy_document::render),
    ("protocol_name", protocol_name),
    ("protocol_number", protocol_number),
    ("region", |call| Ok(Value::string(region(call)))),
    ("regional_arn", |call| arn(call, &region(call))),
    ("same_containers", containers::are_equivalent),
    ("same_policy", policy::are_equivalent),
    ("zone_prefix", zone_prefix),
];

/// The protocols that security group rules know by name.
const PROTOCOLS: [(&str, &str); 5] =
    [("all", "-1"), ("icmp", "1"), ("tcp", "6"), ("udp", "17"), ("icmpv6", "58")];

/// The object's own region, or else the provider's.
fn region(call: &Call) -> String {
    let own = call.context.get("region");
    let own = own.as_str().filter(|region| !region.is_empty());
    own.map_or_else(|| plain_text(&call.context.local("region")), str::to_owned)
}

/// What the ids of the region's zones start with: `use1` for `us-east-1`, `apse2` for `ap-southeast-2`.
#[expect(clippy::unnecessary_wraps, reason = "the signature of every function")]
fn zone_prefix(call: &Call) -> Outcome {
    let directions = ["north", "south", "east", "west", "central"];
    let short =
        directions.iter().fold(region(call), |name, direction| name.replace(direction, &direction[..1]));
    Ok(Value::string(short.replace('-', "")))
}

fn arn(call: &Call, region: &str) -> Outcome {
    call.context.dice.inspect(|dice| dice.note_invention());
    let [partition, account] = ["partition", "account"].map(|name| plain_text(&call.context.local(name)));
    Ok(Value::string(format!("arn:{partition}:{}:{region}:{account}:{}", call.text(0)?, call.text(1)?)))
}

fn protocol_name(call: &Call) -> Outcome {
    let protocol = call.text(0)?.to_lowercase();
    let named = PROTOCOLS.iter().find(|(name, number)| protocol == *name || protocol == *number);
    Ok(named.map_or(protocol.as_str(), |(name, number)| if *name == "all" { number } else { name }).into())
}

fn protocol_number(call: &Call) -> Outcome {
    let protocol = call.text(0)?.to_lowercase();
    Ok(PROTOCOLS
        .iter()
        .find(|(name, _)| protocol == *name)
        .map_or(protocol.as_str(), |(_, number)| number)
        .into())
}

/// An IPv6 block in its shortest spelling. Anything else stays as it is.
fn canonical_cidr(call: &Call) -> Outcome {
    let text = call.text(0)?;
    let parsed =
        text.split_once('/').and_then(|(address, length)| Some((address.parse::<Ipv6Addr>().ok()?, length)));
    Ok(parsed.map_or_else(|| text.into(), |(address, length)| Value::string(format!("{address}/{length}"))))
}
