//! The releases to offer by name. Any other version works too, by its place among the behaviours.

use crate::{Product, Terraform};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Release {
    pub terraform: Terraform,
    /// The tests hold recordings of its real binary.
    pub is_checked: bool,
}

const fn checked(terraform: Terraform) -> Release {
    Release { terraform, is_checked: true }
}

/// Known from its source or its neighbours.
const fn inferred(terraform: Terraform) -> Release {
    Release { terraform, is_checked: false }
}

/// At least one of each series, by product and from the oldest to the newest.
pub const RELEASES: &[Release] = &[
    checked(Terraform::new(0, 6, 15)),
    checked(Terraform::new(0, 7, 8)),
    checked(Terraform::new(0, 7, 9)),
    checked(Terraform::new(0, 7, 10)),
    checked(Terraform::new(0, 7, 13)),
    checked(Terraform::new(0, 8, 0)),
    inferred(Terraform::new(0, 8, 8)),
    inferred(Terraform::new(0, 9, 11)),
    inferred(Terraform::new(0, 10, 8)),
    checked(Terraform::new(0, 11, 10)),
    checked(Terraform::new(0, 11, 14)),
    checked(Terraform::new(0, 12, 31)),
    checked(Terraform::new(0, 13, 7)),
    inferred(Terraform::new(0, 14, 11)),
    inferred(Terraform::new(0, 15, 5)),
    inferred(Terraform::new(1, 0, 11)),
    inferred(Terraform::new(1, 1, 9)),
    inferred(Terraform::new(1, 2, 9)),
    checked(Terraform::new(1, 3, 9)),
    inferred(Terraform::new(1, 4, 7)),
    checked(Terraform::new(1, 5, 7)),
    inferred(Terraform::new(1, 6, 6)),
    checked(Terraform::new(1, 7, 5)),
    checked(Terraform::new(1, 8, 5)),
    checked(Terraform::new(1, 9, 2)),
    checked(Terraform::new(1, 9, 8)),
    checked(Terraform::new(1, 10, 3)),
    checked(Terraform::new(1, 11, 2)),
    inferred(Terraform::new(1, 12, 2)),
    checked(Terraform::new(1, 13, 5)),
    checked(Terraform::new(1, 14, 9)),
    checked(Terraform::LATEST),
    inferred(Terraform::opentofu(1, 6, 3)),
    inferred(Terraform::opentofu(1, 7, 10)),
    inferred(Terraform::opentofu(1, 8, 11)),
    checked(Terraform::opentofu(1, 9, 1)),
    inferred(Terraform::opentofu(1, 10, 10)),
    checked(Terraform::opentofu(1, 11, 5)),
];

impl Product {
    /// From the oldest to the newest.
    pub fn releases(self) -> impl DoubleEndedIterator<Item = Terraform> {
        RELEASES.iter().map(|release| release.terraform).filter(move |terraform| terraform.product == self)
    }
}

impl Terraform {
    pub fn is_checked(self) -> bool {
        RELEASES.contains(&checked(self))
    }
}
