//! Follows pointers from the functions that stay, as a garbage collector would.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use crate::module::{CONSTANTS, Module};

/// Ranges within the segment of constants that something other than the `moved` functions can reach.
pub fn constants_in_use(module: &Module, moved: &HashSet<&str>) -> HashSet<Range<usize>> {
    let mut bearers = HashMap::<_, usize>::new();
    for name in module.names.values() {
        *bearers.entry(name).or_default() += 1;
    }
    // Of two functions with one name, either may be the one that stays.
    let has_moved =
        |index| module.names.get(&index).is_some_and(|name| moved.contains(name) && bearers[name] == 1);
    let code = module.bodies.iter().enumerate().filter(|&(index, _)| !has_moved(index)).map(|(_, body)| body);
    let variables = module.segments.iter().skip(1).map(|segment| &segment.bytes);
    let mut unread: Vec<_> = code.chain(variables).cloned().collect();

    let start = module.segments[CONSTANTS as usize].bytes.start;
    let mut used = HashSet::new();
    while let Some(source) = unread.pop() {
        let from = module.pointers.partition_point(|(place, _)| *place < source.start);
        for (_, target) in module.pointers[from..].iter().take_while(|(place, _)| *place < source.end) {
            let range = target.offset as usize..(target.offset + target.size) as usize;
            if target.index == CONSTANTS && used.insert(range.clone()) {
                unread.push(start + range.start..start + range.end);
            }
        }
    }
    used
}

#[cfg(test)]
mod tests {
    use wasmparser::DefinedDataSymbol;

    use super::*;
    use crate::module::Segment;

    /// Functions at 0, 10 and 20; constants of ten bytes each from 100; a variable at 200.
    fn check(names: [&str; 3], pointers: &[(usize, u32)], expected: &[usize]) {
        let target = |offset| DefinedDataSymbol { index: CONSTANTS, offset, size: 10 };
        let module = Module {
            names: names.into_iter().enumerate().collect(),
            bodies: vec![0..10, 10..20, 20..30],
            segments: [100..200, 200..210].map(|bytes| Segment { address: 0, bytes }).into(),
            pointers: pointers.iter().map(|&(place, offset)| (place, target(offset))).collect(),
        };
        let expected = expected.iter().map(|&start| start..start + 10).collect();
        assert_eq!(constants_in_use(&module, &HashSet::from(["moved"])), expected);
    }

    #[test]
    fn a_constant_goes_only_if_moved_functions_alone_use_it() {
        check(["a", "moved", "b"], &[(9, 0), (10, 10), (19, 20), (20, 20)], &[0, 20]);
    }

    #[test]
    fn pointers_are_followed_through_constants_and_variables() {
        check(["a", "moved", "b"], &[(0, 0), (104, 30), (110, 40), (130, 0), (200, 50)], &[0, 30, 50]);
    }

    #[test]
    fn a_name_that_two_functions_share_keeps_the_constants_of_both() {
        check(["a", "moved", "moved"], &[(10, 10), (20, 20)], &[10, 20]);
    }
}
