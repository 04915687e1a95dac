use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// A release of Terraform or of a provider. A pre-release counts as the release that it leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Version {
    pub major: u32,
    pub minor: u32,
    pub patch: u32,
}

impl Version {
    pub const fn new(major: u32, minor: u32, patch: u32) -> Self {
        Self { major, minor, patch }
    }
}

impl FromStr for Version {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let release = text.trim().trim_start_matches('v').split(['-', '+']).next().unwrap_or_default();
        match release.split('.').map(str::parse).collect::<Result<Vec<u32>, _>>().as_deref() {
            Ok(&[major]) => Ok(Self::new(major, 0, 0)),
            Ok(&[major, minor]) => Ok(Self::new(major, minor, 0)),
            Ok(&[major, minor, patch]) => Ok(Self::new(major, minor, patch)),
            _ => Err(format!("{text:?} is not a version number such as 1.15.5")),
        }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}.{}.{}", self.major, self.minor, self.patch)
    }
}

impl TryFrom<String> for Version {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Version> for String {
    fn from(version: Version) -> Self {
        version.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parses_the_forms_people_write() {
        assert_eq!("v1.5".parse(), Ok(Version::new(1, 5, 0)));
        assert_eq!("0.8.0-beta1".parse(), Ok(Version::new(0, 8, 0)));
        assert!("latest".parse::<Version>().is_err());
    }
}
