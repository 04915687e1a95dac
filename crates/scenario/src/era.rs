//! The releases that have a behaviour.

use crate::{Product, Terraform, Version};

/// The Terraform that `OpenTofu` started from.
const FORK: Version = Version::new(1, 5, 7);

/// With neither `since` nor `until`, no Terraform has the behaviour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Era {
    /// The first Terraform that has it.
    pub since: Option<Version>,
    /// The first Terraform that no longer has it.
    pub until: Option<Version>,
    /// The first `OpenTofu` that differs in this from the Terraform that it started from.
    pub tofu: Option<Version>,
}

impl Era {
    pub fn includes(self, release: Terraform) -> bool {
        match release.product {
            Product::Terraform => self.includes_terraform(release.version),
            Product::OpenTofu => {
                self.includes_terraform(FORK) != self.tofu.is_some_and(|tofu| release.version >= tofu)
            }
        }
    }

    /// The versions of a product at which the behaviour comes or goes.
    pub fn boundaries(self, product: Product) -> impl Iterator<Item = Version> {
        let boundaries = match product {
            Product::Terraform => [self.since, self.until],
            Product::OpenTofu => [self.tofu, None],
        };
        boundaries.into_iter().flatten()
    }

    /// The next release of the same product that has the behaviour.
    pub fn arrival_after(self, release: Terraform) -> Option<Terraform> {
        let later = self.boundaries(release.product).filter(|&version| version > release.version);
        later.map(|version| release.product.release(version)).find(|&later| self.includes(later))
    }

    fn includes_terraform(self, version: Version) -> bool {
        (self.since.is_some() || self.until.is_some())
            && self.since.is_none_or(|since| version >= since)
            && self.until.is_none_or(|until| version < until)
    }
}
