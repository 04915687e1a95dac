//! Finds repeated text, with hash chains and one step of lazy matching.

use rustc_hash::FxHashMap;

use super::Token;

const WINDOW: usize = 1 << 15;
const SHORTEST: usize = 4;
const LONGEST: usize = 258;
/// A match of the shortest length is not worth a distance beyond this.
const NEAR: usize = 4096;
/// A match this long is taken without a look at the next position.
const GOOD: usize = 16;
/// A match this long ends the search.
const EXCELLENT: usize = 128;
const MAX_CANDIDATES: usize = 128;
const TOKENS_PER_BLOCK: usize = 1 << 14;

struct Index<'a> {
    input: &'a [u8],
    latest_by_hash: FxHashMap<u32, usize>,
    /// For each position, the one before it with the same hash.
    earlier: Vec<Option<usize>>,
}

/// Gives `emit` the tokens of each block, and its bytes if Go would still have them in its buffer.
pub(super) fn for_each_block(input: &[u8], emit: &mut impl FnMut(&[Token], Option<&[u8]>)) {
    let mut index = Index { input, latest_by_hash: FxHashMap::default(), earlier: vec![] };
    let (mut tokens, mut block_start, mut buffer_start) = (vec![], 0, 0);
    let (mut position, mut ahead) = (0, None);
    while position < input.len() {
        let mut search = |at: usize| {
            // The buffer holds two windows, and drops the first when its end comes into reach.
            if at + SHORTEST + LONGEST > buffer_start + 2 * WINDOW && buffer_start + 2 * WINDOW < input.len()
            {
                buffer_start += WINDOW;
            }
            index.longest_match(at, buffer_start.max(at.saturating_sub(WINDOW)))
        };
        let (length, distance) = ahead.take().unwrap_or_else(|| search(position));
        if length < GOOD {
            ahead = Some(search(position + 1)).filter(|next| length == 0 || next.0 > length);
        }
        let is_literal = ahead.is_some();
        tokens.push(if is_literal {
            Token::Literal(input[position])
        } else {
            Token::Copy { length, distance }
        });
        position += if is_literal { 1 } else { length };
        if tokens.len() == TOKENS_PER_BLOCK || position == input.len() {
            emit(&tokens, (block_start >= buffer_start).then(|| &input[block_start..position]));
            tokens.clear();
            block_start = position;
        }
    }
}

impl Index<'_> {
    /// The length and distance of the best match that starts at `oldest` or later; zero if none.
    fn longest_match(&mut self, position: usize, oldest: usize) -> (usize, usize) {
        for next in self.earlier.len()..=position {
            let hash = self
                .input
                .get(next..)
                .and_then(<[u8]>::first_chunk)
                .map(|four| u32::from_be_bytes(*four).wrapping_mul(0x1e35_a7bd) >> 15);
            self.earlier.push(hash.and_then(|hash| self.latest_by_hash.insert(hash, next)));
        }
        let wanted = &self.input[position..self.input.len().min(position + LONGEST)];
        let candidates = std::iter::successors(self.earlier[position], |candidate| self.earlier[*candidate]);
        let mut best = (0, 0);
        for candidate in candidates.take_while(|candidate| *candidate >= oldest).take(MAX_CANDIDATES) {
            let length = wanted.iter().zip(&self.input[candidate..]).take_while(|(a, b)| a == b).count();
            let distance = position - candidate;
            if length > best.0 && length >= SHORTEST + usize::from(distance > NEAR) {
                best = (length, distance);
                if length >= EXCELLENT.min(wanted.len()) {
                    break;
                }
            }
        }
        best
    }
}
