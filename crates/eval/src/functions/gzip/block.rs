//! Writes tokens as a DEFLATE block of whichever kind comes out smallest.

use super::Token;

const END_OF_BLOCK: usize = 256;
const LENGTH_CODE_ORDER: [usize; 19] = [16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15];

/// A symbol of some alphabet, and the plain bits that follow its code.
#[derive(Clone, Copy)]
struct Symbol {
    index: usize,
    extra: usize,
    extra_bits: usize,
}

/// A Huffman code, as the length in bits for each symbol.
struct Code(Vec<usize>);

pub(super) struct BitWriter {
    bytes: Vec<u8>,
    bit_count: usize,
}

impl Symbol {
    fn plain(index: usize) -> Self {
        Self { index, extra: 0, extra_bits: 0 }
    }

    /// Lengths and distances both go by their top bits, with `2^kept` symbols to each doubling.
    fn scaled(first: usize, value: usize, kept: usize) -> Self {
        let extra_bits = (value.max(1).ilog2() as usize).saturating_sub(kept);
        Self {
            index: first + (extra_bits << kept) + (value >> extra_bits),
            extra: value % (1 << extra_bits),
            extra_bits,
        }
    }

    /// The literal or length symbol of a token, and its distance symbol.
    fn pair(token: Token) -> (Self, Option<Self>) {
        match token {
            Token::Literal(byte) => (Self::plain(byte.into()), None),
            Token::Copy { length, distance } => (
                if length == 258 { Self::plain(285) } else { Self::scaled(257, length - 3, 2) },
                Some(Self::scaled(0, distance - 1, 1)),
            ),
        }
    }
}

impl Code {
    /// The best code with no more than `limit` bits, by package-merge. On a tie the package goes first.
    fn fitting(symbols: &[Symbol], limit: usize) -> Self {
        let mut counts = vec![0; symbols.iter().map(|symbol| symbol.index + 1).max().unwrap_or(0)];
        for symbol in symbols {
            counts[symbol.index] += 1;
        }
        let mut leaves: Vec<(usize, usize)> =
            counts.iter().copied().zip(0..).filter(|(count, _)| *count > 0).collect();
        if leaves.len() <= 2 {
            return Self(counts.iter().map(|count| usize::from(*count > 0)).collect());
        }
        leaves.sort_unstable();
        // Each item is a weight, and 1 for a leaf or 0 for a package.
        let mut levels: Vec<Vec<(usize, usize)>> = vec![];
        for _ in 0..limit.min(leaves.len() - 1) {
            let packages = levels
                .last()
                .into_iter()
                .flat_map(|below| below.chunks_exact(2))
                .map(|two| (two[0].0 + two[1].0, 0));
            let mut level: Vec<_> = packages.chain(leaves.iter().map(|(count, _)| (*count, 1))).collect();
            level.sort_unstable();
            levels.push(level);
        }
        let (mut lengths, mut taken) = (vec![0; counts.len()], 2 * leaves.len() - 2);
        for level in levels.iter().rev() {
            let taken_leaves: usize = level.iter().take(taken).map(|(_, is_leaf)| is_leaf).sum();
            leaves[..taken_leaves].iter().for_each(|(_, symbol)| lengths[*symbol] += 1);
            taken = 2 * (taken - taken_leaves);
        }
        Self(lengths)
    }

    fn cost(&self, symbols: &[Symbol]) -> usize {
        symbols.iter().map(|symbol| self.0[symbol.index] + symbol.extra_bits).sum()
    }

    /// The canonical bits of each symbol, in the order in which they are written, and their count.
    fn words(&self) -> Vec<(usize, usize)> {
        let (mut words, mut next) = (vec![(0, 0); self.0.len()], 0usize);
        for length in 1..=15 {
            for symbol in (0..self.0.len()).filter(|symbol| self.0[*symbol] == length) {
                words[symbol] = (next.reverse_bits() >> (usize::BITS as usize - length), length);
                next += 1;
            }
            next *= 2;
        }
        words
    }
}

/// Code lengths, with runs shortened by the symbols 16, 17 and 18.
fn run_length_encoded(lengths: &[usize]) -> Vec<Symbol> {
    let mut symbols = vec![];
    for run in lengths.chunk_by(|a, b| a == b) {
        let mut left = run.len();
        while left > 0 {
            let (index, least, most, extra_bits) = match (run[0], left) {
                (0, 11..) => (18, 11, 138, 7),
                (0, 3..) => (17, 3, 10, 3),
                (_, 3..) if left < run.len() => (16, 3, 6, 2),
                (length, _) => (length, 1, 1, 0),
            };
            symbols.push(Symbol { index, extra: left.min(most) - least, extra_bits });
            left -= left.min(most);
        }
    }
    symbols
}

impl BitWriter {
    pub fn after(bytes: Vec<u8>) -> Self {
        Self { bit_count: bytes.len() * 8, bytes }
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    pub fn stored_block(&mut self, bytes: &[u8], is_last: bool) {
        self.bits(is_last.into(), 3);
        self.bit_count = self.bytes.len() * 8;
        self.bits(bytes.len(), 16);
        self.bits(!bytes.len(), 16);
        for byte in bytes {
            self.bits((*byte).into(), 8);
        }
    }

    pub fn block(&mut self, tokens: &[Token], source: Option<&[u8]>) {
        let pairs: Vec<_> =
            tokens.iter().copied().map(Symbol::pair).chain([(Symbol::plain(END_OF_BLOCK), None)]).collect();
        let literals: Vec<_> = pairs.iter().map(|pair| pair.0).collect();
        let mut distances: Vec<_> = pairs.iter().filter_map(|pair| pair.1).collect();
        if distances.is_empty() {
            distances.push(Symbol::plain(0));
        }
        let cost = |codes: &[Code; 2]| 3 + codes[0].cost(&literals) + codes[1].cost(&distances);
        let fixed = [Code([&[8; 144][..], &[9; 112], &[7; 24], &[8; 8]].concat()), Code(vec![5; 30])];
        let fitted = [Code::fitting(&literals, 15), Code::fitting(&distances, 15)];

        let lengths = run_length_encoded(&[&fitted[0].0[..], &fitted[1].0].concat());
        let length_code = Code::fitting(&lengths, 7);
        let listed = LENGTH_CODE_ORDER.map(|symbol| length_code.0.get(symbol).copied().unwrap_or(0));
        let listed = &listed[..=listed.iter().rposition(|length| *length > 0).unwrap_or(0).max(3)];
        let fitted_cost = cost(&fitted) + 14 + 3 * listed.len() + length_code.cost(&lengths);

        let best_cost = fitted_cost.min(cost(&fixed));
        if let Some(bytes) = source.filter(|bytes| bytes.len() <= 0xffff && (bytes.len() + 5) * 8 < best_cost)
        {
            return self.stored_block(bytes, false);
        }
        let codes = if fitted_cost < cost(&fixed) {
            self.bits(0b100, 3);
            self.bits(fitted[0].0.len() - 257, 5);
            self.bits(fitted[1].0.len() - 1, 5);
            self.bits(listed.len() - 4, 4);
            for length in listed {
                self.bits(*length, 3);
            }
            let words = length_code.words();
            for symbol in &lengths {
                self.symbol(*symbol, &words);
            }
            fitted
        } else {
            self.bits(0b010, 3);
            fixed
        };
        let [literal_words, distance_words] = codes.each_ref().map(Code::words);
        for (literal, distance) in pairs {
            self.symbol(literal, &literal_words);
            if let Some(distance) = distance {
                self.symbol(distance, &distance_words);
            }
        }
    }

    fn symbol(&mut self, symbol: Symbol, words: &[(usize, usize)]) {
        let (word, length) = words[symbol.index];
        self.bits(word, length);
        self.bits(symbol.extra, symbol.extra_bits);
    }

    /// The lowest `count` bits of `value`, lowest first.
    fn bits(&mut self, value: usize, count: usize) {
        for bit in 0..count {
            self.bytes.resize(self.bit_count / 8 + 1, 0);
            self.bytes[self.bit_count / 8] |= u8::from((value >> bit) & 1 == 1) << (self.bit_count % 8);
            self.bit_count += 1;
        }
    }
}
