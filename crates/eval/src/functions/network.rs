//! Address ranges in CIDR notation.

use std::fmt;
use std::net::{Ipv4Addr, Ipv6Addr};

use num_bigint::BigInt;
use planscope_value::{Type, Value};

use super::strings::text;
use super::{Blame, Call, Failure, Function, List, Num, Outcome, Text, blame, fail, function};

const STEPS_PER_ADDRESS: usize = 8;

pub(super) const FUNCTIONS: &[Function] = &[
    function(
        "cidrhost",
        &[Text.named("prefix"), Num.named("hostnum")],
        Text,
        "The address of a host in a network. A negative number counts from the end.",
        host,
    ),
    function(
        "cidrcontains",
        &[Text.named("containing_prefix"), Text.named("contained_ip_or_prefix")],
        super::Bool,
        "Whether a network holds an address, or the whole of another network.",
        contains,
    ),
    function("cidrnetmask", &[Text.named("prefix")], Text, "The netmask of an IPv4 network.", |call| {
        let network = network(call)?;
        if network.bits == 32 {
            text(network.show(!network.last_offset()))
        } else {
            fail("an IPv6 network has no netmask")
        }
    }),
    function(
        "cidrsubnet",
        &[Text.named("prefix"), Num.named("newbits"), Num.named("netnum")],
        Text,
        "The subnet with a given number, among those whose prefix is longer by newbits.",
        subnet,
    ),
    function(
        "cidrsubnets",
        &[Text.named("prefix"), Num.named("newbits").repeated()],
        List(&Text),
        "Consecutive subnets, each with a prefix that is longer by its newbits.",
        subnets,
    ),
];

#[derive(Clone, Copy)]
struct Network {
    start: u128,
    length: u32,
    /// 32 or 128.
    bits: u32,
}

impl Network {
    fn parse(text: &str) -> Option<Self> {
        // Terraform still takes leading zeros, as decimal.
        let decimal = |digits: &str| digits.parse::<u8>().ok().filter(|_| !digits.starts_with('+'));
        let (address, length) = text.split_once('/')?;
        let (start, bits) = if address.contains(':') {
            (address.parse::<Ipv6Addr>().ok()?.to_bits(), 128)
        } else {
            let octets = address.split('.').map(decimal).collect::<Option<Vec<_>>>()?;
            (u32::from_be_bytes(octets.try_into().ok()?).into(), 32)
        };
        let network =
            Self { start, length: decimal(length).map(u32::from).filter(|length| *length <= bits)?, bits };
        Some(Self { start: start & !network.last_offset(), ..network })
    }

    fn last_offset(self) -> u128 {
        u128::MAX.checked_shr(128 - self.bits + self.length).unwrap_or(0)
    }

    /// A network at the same start, with a prefix that is longer by `extra` bits.
    fn extended(self, extra: i64) -> Result<Self, Failure> {
        match u32::try_from(extra.saturating_add(self.length.into())) {
            Ok(length) if length <= self.bits => Ok(Self { length, ..self }),
            _ => fail(format!(
                "a /{} prefix has only {} bits left to extend it by",
                self.length,
                self.bits - self.length
            )),
        }
    }

    fn show(self, address: u128) -> String {
        let address = Ipv6Addr::from_bits(address);
        let [.., a, b, c, d] = address.octets();
        if self.bits == 32 || address.to_ipv4_mapped().is_some() {
            Ipv4Addr::new(a, b, c, d).to_string()
        } else {
            address.to_string()
        }
    }
}

impl fmt::Display for Network {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.show(self.start), self.length)
    }
}

fn network(call: &Call) -> Result<Network, Failure> {
    let prefix = call.text(0);
    Ok(Network::parse(prefix)
        .ok_or_else(|| format!("{} is not a network such as 10.0.0.0/16", call.quote(prefix)))?)
}

fn contains(call: &mut Call) -> Outcome {
    let (outer, written) = (network(call)?, call.text(1));
    let inner =
        ["", "/128", "/32"].into_iter().find_map(|length| Network::parse(&format!("{written}{length}")));
    match inner.ok_or_else(|| format!("{} is neither an address nor a network", call.quote(written)))? {
        inner if inner.bits != outer.bits => fail("one is IPv4 and the other IPv6"),
        inner => {
            Ok((inner.length >= outer.length && inner.start & !outer.last_offset() == outer.start).into())
        }
    }
}

fn big_integer(call: &Call, index: usize) -> Result<BigInt, Failure> {
    let number = call.number(index);
    Ok(number.truncated().filter(|_| number.is_integer()).ok_or("a whole number is required")?)
}

/// All of a number's size that Terraform looks at, when it checks that the number fits.
fn low_bits(number: &BigInt) -> u64 {
    number.iter_u64_digits().next().unwrap_or(0)
}

fn host(call: &mut Call) -> Outcome {
    let (number, network) = (big_integer(call, 1)?, network(call)?);
    let last = network.last_offset();
    let fits = number < BigInt::ZERO || u128::try_from(low_bits(&number).cast_signed()).unwrap_or(0) <= last;
    match u128::try_from(if number < BigInt::ZERO { number + last + 1 } else { number }) {
        Ok(offset) if fits && offset <= (Network { length: 0, ..network }).last_offset() => {
            text(network.show(network.start | offset))
        }
        _ => fail(format!("a /{} network has no host with this number", network.length)),
    }
}

fn subnet(call: &mut Call) -> Outcome {
    let (extra, number) = (call.integer(1)?, big_integer(call, 2)?);
    let subnet = network(call)?.extended(extra)?;
    let highest =
        u32::try_from(extra).ok().and_then(|extra| 1u64.checked_shl(extra)).unwrap_or(0).wrapping_sub(1);
    // Terraform lets a negative number through, and then shows the size of the negative result.
    let start = (BigInt::from(subnet.start) | (&number << (subnet.bits - subnet.length))).into_parts().1;
    match u128::try_from(&start) {
        Ok(address) if low_bits(&number) <= highest && start.bits() <= subnet.bits.into() => {
            text(Network { start: address, ..subnet }.to_string())
        }
        _ => fail("the new bits are too few for a subnet with this number; subnets count from 0"),
    }
}

fn subnets(call: &mut Call) -> Outcome {
    let whole = network(call).blaming(0)?;
    call.evaluator.environment.spend(call.arguments.len() * STEPS_PER_ADDRESS)?;
    let (mut free, mut found) = (Some(whole.start), vec![]);
    for index in 1..call.arguments.len() {
        let extra @ 1..=32 = call.integer(index).blaming(index)? else {
            return blame(index, "a prefix is extended by 1 to 32 bits");
        };
        let size = whole.extended(extra).blaming(index)?;
        let start = free.and_then(|free| free.checked_next_multiple_of(size.last_offset() + 1));
        let fits = |start: &u128| start - whole.start <= whole.last_offset();
        // Terraform also refuses the subnet that ends at the very last address.
        let is_top = |start: u128| start + size.last_offset() == Network { length: 0, ..whole }.last_offset();
        let Some(start) = start.filter(|start| fits(start) && !is_top(*start)) else {
            return blame(index, format!("the network has no room left for a /{} subnet", size.length));
        };
        free = start.checked_add(size.last_offset() + 1);
        found.push(Value::string(Network { start, ..size }.to_string()));
    }
    Ok(Value::list(Type::String, found))
}
