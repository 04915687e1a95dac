//! Gzip that makes the same choices as Go's at its default level.
//!
//! DEFLATE (RFC 1951) leaves those choices open, so any library would give other bytes, and a
//! `user_data` from a real state file would then show a change that Terraform does not.

mod block;
mod matcher;

use block::BitWriter;

const HEADER: [u8; 10] = [0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff];

#[derive(Clone, Copy)]
enum Token {
    Literal(u8),
    Copy { length: usize, distance: usize },
}

pub(super) fn compress(input: &[u8]) -> Vec<u8> {
    let mut writer = BitWriter::after(HEADER.to_vec());
    matcher::for_each_block(input, &mut |tokens, source| writer.block(tokens, source));
    // Terraform flushes and then closes, and each adds an empty block.
    writer.stored_block(&[], false);
    writer.stored_block(&[], true);
    let mut output = writer.into_bytes();
    output.extend(crc32fast::hash(input).to_le_bytes());
    output.extend(&input.len().to_le_bytes()[..4]);
    output
}
