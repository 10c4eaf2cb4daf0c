//! Intersections of labels. A class such as `\p{L}` has hundreds of ranges, and a search meets the same
//! pair of classes at every step, so those results are kept.

use hashbrown::HashMap;

use super::CharSet;

/// Combining sets that weigh less than this together is quicker than looking them up.
const LEAST_KEPT: usize = 16;

#[derive(Default)]
pub(super) struct Meets {
    known: Option<HashMap<(CharSet, CharSet), CharSet>>,
    bytes: usize,
}

impl Meets {
    /// Adds its cost to `steps`.
    #[inline(always)]
    pub fn of(&mut self, first: &CharSet, second: &CharSet, steps: &mut usize) -> CharSet {
        if first.weight() == 0 || second.weight() == 0 {
            first.and(second)
        } else {
            self.of_wide(first, second, steps)
        }
    }

    #[cold]
    fn of_wide(&mut self, first: &CharSet, second: &CharSet, steps: &mut usize) -> CharSet {
        let weight = first.weight() + second.weight();
        *steps += 2 * weight.min(LEAST_KEPT);
        if weight < LEAST_KEPT {
            return first.and(second);
        }
        let known = self.known.get_or_insert_default().entry((first.clone(), second.clone()));
        let shared = known.or_insert_with(|| {
            let shared = first.and(second);
            *steps += 2 * weight;
            self.bytes += 6 * size_of::<CharSet>() + shared.bytes();
            shared
        });
        shared.clone()
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        self.bytes
    }
}
