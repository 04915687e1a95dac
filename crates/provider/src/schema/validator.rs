use ecow::EcoString;
use serde::{Deserialize, Serialize};

/// A test that the provider makes of a configured value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Validator {
    /// One must pass. If none does, each gives its error.
    pub any_of: Vec<Check>,
    pub wording: Wording,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Check {
    OneOf {
        values: Vec<EcoString>,
        ignore_case: bool,
    },
    NumberOneOf(Vec<i64>),
    Range {
        min: Option<f64>,
        max: Option<f64>,
    },
    /// Of a string, in bytes.
    Length {
        min: Option<u32>,
        max: Option<u32>,
    },
    /// The number of elements of a collection.
    Size {
        min: Option<u32>,
        max: Option<u32>,
    },
    /// A regular expression in Go's syntax.
    Pattern(EcoString),
    Format(Format),
}

/// The checks of the plugin libraries, and a few that providers use widely.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Format {
    Empty,
    NotEmpty,
    NotBlank,
    Json,
    /// A JSON object.
    PolicyJson,
    Arn,
    AccountId,
    Cidr,
    /// A CIDR block with no host bits set.
    Network,
    /// The same, in the words of the aws provider's own check.
    AwsNetwork,
    IpAddress,
    Ipv4Address,
    Ipv6Address,
    Uuid,
    Rfc3339,
    Base64,
    Port,
    PortOrZero,
}

/// How the provider words a failed check.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Wording {
    /// The SDK's message, naming the value by its whole key: `rule.0.action`.
    SdkKey,
    /// The same, naming it by its last name only.
    SdkName,
    /// As `SdkKey` and `SdkName`, from releases of the SDK that list allowed strings without quotes.
    OldSdkKey,
    OldSdkName,
    Framework,
    /// A framework type of the provider's own, such as an enumeration or an ARN.
    FrameworkType,
}
