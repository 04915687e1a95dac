//! Well-known formats. Where a format's edges are unclear, a value passes.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use planscope_value::{Value, go_quote};

use super::go_json;
use crate::schema::Format;

impl Format {
    pub const ALL: [Self; 21] = [
        Self::Empty,
        Self::NotEmpty,
        Self::NotBlank,
        Self::NotZero,
        Self::Json,
        Self::Cidr,
        Self::Network,
        Self::IpAddress,
        Self::Ipv4Address,
        Self::Ipv6Address,
        Self::Uuid,
        Self::Rfc3339,
        Self::Base64,
        Self::Port,
        Self::PortOrZero,
        Self::AwsArn,
        Self::AwsAccountId,
        Self::AwsNetwork,
        Self::AwsIpv4Network,
        Self::AwsIpv6Network,
        Self::AwsPolicy,
    ];

    /// The headline of the framework type with this format, and what it asks for.
    pub(super) fn framework_words(self) -> Option<(&'static str, &'static str)> {
        Some(match self {
            Self::Json => ("Invalid JSON String Value", "valid JSON"),
            Self::AwsPolicy => ("Invalid IAM Policy Value", "a policy in JSON"),
            Self::AwsArn => ("Invalid ARN Value", "an ARN, such as arn:aws:iam::123456789012:role/example"),
            Self::AwsNetwork => ("Invalid CIDR Block Value", "a network, such as 10.0.0.0/16"),
            Self::Rfc3339 => ("Invalid RFC3339 String Value", "a time such as 2030-01-02T15:04:05Z"),
            _ => return None,
        })
    }

    /// `None` if the value passes.
    pub(super) fn sdk_headline(self, key: &str, value: &Value) -> Option<String> {
        if let Some(number) = value.as_number() {
            return self.number_headline(key, number.to_i64()?);
        }
        let text = value.as_str()?;
        let address = text.parse::<IpAddr>().ok();
        Some(match self {
            Self::Empty if !text.is_empty() => format!("expected {key:?} to be an empty string: got {text}"),
            Self::NotEmpty if text.is_empty() => format!("expected {key:?} to not be an empty string, got "),
            Self::NotBlank if text.trim().is_empty() => {
                format!("expected {key:?} to not be an empty string or whitespace")
            }
            Self::NotZero if text.is_empty() => format!("{key} must not be empty, got "),
            Self::Json => format!("{key:?} contains an invalid JSON: {}", go_json::syntax_error(text)?.0),
            Self::IpAddress if address.is_none() => {
                format!("expected {key} to contain a valid IP, got: {text}")
            }
            Self::Ipv4Address if !address.is_some_and(|address| address.to_canonical().is_ipv4()) => {
                format!("expected {key} to contain a valid IPv4 address, got: {text}")
            }
            Self::Ipv6Address if address.is_none() => {
                format!("expected {key} to contain a valid IPv6 address, got: {text}")
            }
            Self::Uuid if !has_shape(text, "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx") => {
                format!("expected {key:?} to be a valid UUID, got {text}")
            }
            Self::Rfc3339 if !text.get(..4).is_some_and(|year| has_shape(year, "9999")) => {
                let text = go_quote(text);
                let cause = format!(
                    r#"parsing time {text} as "2006-01-02T15:04:05Z07:00": cannot parse {text} as "2006""#
                );
                format!("expected {key:?} to be a valid RFC3339 date, got {text}: {cause}")
            }
            Self::Base64 if !is_base64(text) => format!("expected {key:?} to be a base64 string, got {text}"),
            Self::AwsArn if text.splitn(6, ':').count() < 6 || !text.starts_with("arn:") => {
                let cause = if text.starts_with("arn:") { "not enough sections" } else { "invalid prefix" };
                format!("{key:?} ({text}) is an invalid ARN: arn: {cause}")
            }
            Self::AwsAccountId if !has_shape(text, "999999999999") => {
                format!("{key:?} doesn't look like AWS Account ID (exactly 12 digits): {}", go_quote(text))
            }
            Self::AwsPolicy => policy_headline(key, text)?,
            _ => self.network_headline(key, text)?,
        })
    }

    fn number_headline(self, key: &str, number: i64) -> Option<String> {
        Some(match self {
            Self::NotZero if number == 0 => format!("{key} must not be zero, got 0"),
            Self::Port if !(1..=65535).contains(&number) => {
                format!("expected {key:?} to be a valid port number, got: {number}")
            }
            Self::PortOrZero if !(0..=65535).contains(&number) => {
                format!("expected {key:?} to be a valid port number or 0, got: {number}")
            }
            _ => return None,
        })
    }

    fn network_headline(self, key: &str, text: &str) -> Option<String> {
        let family = match self {
            Self::Cidr | Self::Network | Self::AwsNetwork => "",
            Self::AwsIpv4Network => "IPv4 ",
            Self::AwsIpv6Network => "IPv6 ",
            _ => return None,
        };
        let (quoted, cause) = (go_quote(text), format!("invalid CIDR address: {text}"));
        let Some((address, network, bits)) = parse_cidr(text) else {
            return Some(match self {
                Self::Cidr => format!("expected {key:?} to be a valid CIDR Value, got {text}: {cause}"),
                Self::Network => {
                    format!("expected {key} to contain a valid Value, got: {text} with err: {cause}")
                }
                _ => format!("{quoted} is not a valid CIDR block: {cause}"),
            });
        };
        Some(match self {
            Self::AwsIpv4Network | Self::AwsIpv6Network
                if address.to_canonical().is_ipv4() != (self == Self::AwsIpv4Network) =>
            {
                format!("{quoted} is not a valid {family}CIDR block")
            }
            _ if address == network || self == Self::Cidr => return None,
            Self::Network => format!(
                "expected {key} to contain a valid network Value, expected {network}/{bits}, got {text}"
            ),
            _ => format!("{quoted} is not a valid {family}CIDR block; did you mean \"{network}/{bits}\"?"),
        })
    }
}

fn policy_headline(key: &str, text: &str) -> Option<String> {
    let cause = match text.chars().next() {
        None => return Some(format!("{key:?} is an empty string, which is not a valid JSON value")),
        Some('{') => {
            go_json::syntax_error(text).map(|(cause, offset)| format!("{cause}, at byte offset {offset}"))?
        }
        Some(' ' | '\t' | '\r' | '\n') => "leading space characters are not allowed".into(),
        Some('[') => "contains a JSON array, not a JSON object".into(),
        Some(_) => "not a JSON object".into(),
    };
    Some(format!("{key:?} contains an invalid JSON policy: {cause}"))
}

/// The address as written, its network, and the length of the prefix.
fn parse_cidr(text: &str) -> Option<(IpAddr, IpAddr, u32)> {
    let (address, bits) = text.split_once('/')?;
    let (address, bits): (IpAddr, u32) = (address.parse().ok()?, bits.parse().ok()?);
    let network = match address {
        IpAddr::V4(v4) => {
            Ipv4Addr::from(v4.to_bits() & u32::MAX.unbounded_shl(32_u32.checked_sub(bits)?)).into()
        }
        IpAddr::V6(v6) => {
            Ipv6Addr::from(v6.to_bits() & u128::MAX.unbounded_shl(128_u32.checked_sub(bits)?)).into()
        }
    };
    Some((address, network, bits))
}

/// In `shape`, `9` stands for a decimal digit and `x` for a hexadecimal one.
fn has_shape(text: &str, shape: &str) -> bool {
    text.len() == shape.len()
        && text.bytes().zip(shape.bytes()).all(|(byte, wanted)| match wanted {
            b'9' => byte.is_ascii_digit(),
            b'x' => byte.is_ascii_hexdigit(),
            _ => byte == wanted,
        })
}

/// Go skips line breaks, and does not mind stray bits at the end.
fn is_base64(text: &str) -> bool {
    let text = text.replace(['\r', '\n'], "");
    text.len().is_multiple_of(4)
        && text
            .trim_end_matches('=')
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"+/".contains(&byte))
}
