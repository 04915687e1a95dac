use std::rc::Rc;

use crate::{Data, Type, Value};

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        if self.marks != other.marks {
            return false;
        }
        match (&self.data, &other.data) {
            (Data::Null(a), Data::Null(b)) => a == b,
            (Data::Unknown(a), Data::Unknown(b)) => a.ty == b.ty && a.refinement == b.refinement,
            (Data::Bool(a), Data::Bool(b)) => a == b,
            (Data::Number(a), Data::Number(b)) => a == b,
            (Data::String(a), Data::String(b)) => a == b,
            (Data::List(a), Data::List(b))
            | (Data::Set(a), Data::Set(b))
            | (Data::Tuple(a), Data::Tuple(b)) => {
                Rc::ptr_eq(a, b) || (a[..] == b[..] && (!a.is_empty() || self.ty() == other.ty()))
            }
            (Data::Map(a), Data::Map(b)) | (Data::Object(a), Data::Object(b)) => {
                Rc::ptr_eq(a, b) || (a[..] == b[..] && (!a.is_empty() || self.ty() == other.ty()))
            }
            _ => false,
        }
    }
}

impl Value {
    /// The language's `==`, ignoring marks: `None` if the answer depends on an unknown.
    pub fn equals(&self, other: &Self) -> Option<bool> {
        match (&self.data, &other.data) {
            (Data::Unknown(_), Data::Unknown(_)) => None,
            (Data::Unknown(_), _) => other.equals(self),
            (_, Data::Unknown(unknown)) => {
                let (ty, is_null) = (self.ty(), self.is_null());
                let type_fits =
                    is_null || unknown.ty == ty || (unknown.ty.has_dynamic() && ty.conforms_to(&unknown.ty));
                (!type_fits || !unknown.refinement.admits(self)).then_some(false)
            }
            (Data::Null(_), _) | (_, Data::Null(_)) => Some(self.is_null() && other.is_null()),
            _ if self.is_wholly_known() && other.is_wholly_known() => {
                Some(self.unmarked_deep() == other.unmarked_deep())
            }
            _ => self.partly_known_equals(other),
        }
    }

    /// Whether the two are certain to be equal, ignoring marks.
    pub fn is_equal(&self, other: &Self) -> bool {
        self.is_wholly_known() && other.is_wholly_known() && self.equals(other) == Some(true)
    }

    /// The value, or else an identical one of `others`, so that only one copy stays in memory.
    pub fn shared_with(self, others: &[&Self]) -> Self {
        others.iter().find(|other| ***other == self).map_or(self, |other| (*other).clone())
    }

    fn partly_known_equals(&self, other: &Self) -> Option<bool> {
        let (ty, other_ty) = (self.ty(), other.ty());
        if self.holds_untyped_unknown() || other.holds_untyped_unknown() {
            return (!ty.conforms_to(&other_ty) && !other_ty.conforms_to(&ty)).then_some(false);
        }
        if ty != other_ty {
            return Some(false);
        }
        if let Data::Set(_) = self.data {
            // Terraform gives up only on elements that are unknown as a whole.
            return self.values().chain(other.values()).all(Self::is_known).then_some(false);
        }
        if self.element_count() != other.element_count() {
            return Some(false);
        }
        // The first element that is not certainly equal decides, even if a later one differs.
        let compare =
            |(step, child): (_, &Self)| other.child(&step).map_or(Some(false), |twin| child.equals(twin));
        self.children().map(compare).find(|equal| *equal != Some(true)).unwrap_or(Some(true))
    }

    fn holds_untyped_unknown(&self) -> bool {
        match self.as_unknown() {
            Some(unknown) => Type::has_dynamic(&unknown.ty),
            None => !self.is_wholly_known() && self.values().any(Self::holds_untyped_unknown),
        }
    }
}
