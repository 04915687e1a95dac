//! Provider logic that data cannot express.

pub(crate) mod terraform;
