use ecow::EcoString;
use serde::{Deserialize, Serialize};

/// A test that the provider makes of a configured value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Validator {
    /// One must pass. If none does, each gives its error.
    pub any_of: Vec<Check>,
    pub wording: Wording,
    /// The empty string passes, whatever the checks say.
    pub allows_empty: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Check {
    OneOf {
        values: Vec<EcoString>,
        ignore_case: bool,
    },
    NumberOneOf(Vec<i64>),
    Range(Bounds<i64>),
    FloatRange(Bounds<f64>),
    /// Of a string.
    Length(Bounds<i64>),
    /// The number of elements of a collection.
    Size(Bounds<i64>),
    /// A regular expression in Go's syntax.
    Pattern(EcoString),
    Format(Format),
    /// A framework block that must be written.
    Required,
    /// The `id` that the SDK adds to a schema as optional, and then refuses.
    Undeclared,
}

/// Both ends are included.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bounds<T> {
    pub min: Option<T>,
    pub max: Option<T>,
}

/// The checks of the plugin libraries, and those that the aws provider uses widely.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Format {
    Empty,
    NotEmpty,
    NotBlank,
    NotZero,
    Json,
    Cidr,
    /// A CIDR block with no host bits set.
    Network,
    IpAddress,
    Ipv4Address,
    Ipv6Address,
    Uuid,
    Rfc3339,
    Base64,
    Port,
    PortOrZero,
    AwsArn,
    AwsAccountId,
    AwsNetwork,
    AwsIpv4Network,
    AwsIpv6Network,
    /// A JSON object.
    AwsPolicy,
}

/// How the provider words a failed check.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Wording {
    /// The SDK's message, naming the value by its whole key: `rule.0.action`.
    SdkKey,
    /// The same, naming it by its last name only.
    SdkName,
    /// As `SdkKey` and `SdkName`, from releases of the SDK that list allowed strings without quotes.
    OldSdkKey,
    OldSdkName,
    /// The google provider's own check of a pattern.
    Google,
    Framework,
    /// A framework type of the provider's own, such as an enumeration or an ARN.
    FrameworkType,
}

impl<T: PartialOrd + Copy> Bounds<T> {
    pub fn contains(self, number: T) -> bool {
        self.min.is_none_or(|min| min <= number) && self.max.is_none_or(|max| number <= max)
    }
}

impl Wording {
    pub fn is_framework(self) -> bool {
        matches!(self, Self::Framework | Self::FrameworkType)
    }
}
