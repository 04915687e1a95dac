/// What a body may hold. The JSON syntax cannot be read without it.
pub trait BodySchema {
    fn has_attribute(&self, name: &str) -> bool;

    /// What each label of a block type is called, such as `["type", "name"]`; `None` if there is no
    /// such block type.
    fn block_labels(&self, name: &str) -> Option<&[&str]>;

    /// The attributes that must be set.
    fn required(&self) -> Vec<&str>;

    /// Every attribute and block type, to suggest from.
    fn names(&self) -> Vec<&str>;
}

/// A schema that is written out in code.
#[derive(Clone, Copy, Debug)]
pub struct Schema<'a> {
    pub required: &'a [&'a str],
    pub optional: &'a [&'a str],
    /// Block types, each with what its labels are called.
    pub blocks: &'a [(&'a str, &'a [&'a str])],
}

impl Schema<'_> {
    pub const EMPTY: Self = Self { required: &[], optional: &[], blocks: &[] };
}

impl BodySchema for Schema<'_> {
    fn has_attribute(&self, name: &str) -> bool {
        self.required.contains(&name) || self.optional.contains(&name)
    }

    fn block_labels(&self, name: &str) -> Option<&[&str]> {
        self.blocks.iter().find(|(kind, _)| *kind == name).map(|(_, labels)| *labels)
    }

    fn required(&self) -> Vec<&str> {
        self.required.to_vec()
    }

    fn names(&self) -> Vec<&str> {
        let blocks = self.blocks.iter().map(|(kind, _)| kind);
        self.required.iter().chain(self.optional).chain(blocks).copied().collect()
    }
}
