//! Many strings side by side: sampling them, grouping them, and lining up their parts.

use rand::seq::SliceRandom;

use crate::language::Random;
use crate::language::alphabet::below;

/// A sample has at most this many examples, of at most this many bytes in all, and none of the longest.
const MOST_EXAMPLES: usize = 1000;
const MOST_BYTES: usize = 64 << 10;
pub(super) const LONGEST_EXAMPLE: usize = 4 << 10;

/// Of `count` examples, one from each of equal stretches, in random order.
pub(super) fn sample<'a>(
    count: usize,
    example: impl Fn(usize) -> &'a str,
    random: &mut Random,
) -> Vec<&'a str> {
    let stretches = count.min(MOST_EXAMPLES);
    let start = |stretch: usize| stretch * count / stretches;
    let from_stretch = |stretch| example(start(stretch) + below(start(stretch + 1) - start(stretch), random));
    let mut chosen: Vec<&str> = (0..stretches).map(from_stretch).collect();
    chosen.retain(|example| example.len() <= LONGEST_EXAMPLE);
    chosen.shuffle(random);
    let mut bytes = 0;
    chosen.retain(|example| {
        bytes += example.len();
        bytes <= MOST_BYTES
    });
    chosen
}

/// The numbers of the values that share each key, in order of first appearance.
pub(super) fn group_by<K: std::hash::Hash + Eq>(keys: impl IntoIterator<Item = K>) -> Vec<Vec<usize>> {
    let mut groups = indexmap::IndexMap::<K, Vec<usize>, hashbrown::DefaultHashBuilder>::default();
    for (number, key) in keys.into_iter().enumerate() {
        groups.entry(key).or_default().push(number);
    }
    groups.into_values().collect()
}

pub(super) fn select<'a>(values: &[&'a str], numbers: &[usize]) -> Vec<&'a str> {
    numbers.iter().map(|&number| values[number]).collect()
}

/// The first parts of one or more rows, then their second parts, and so on while all have one.
pub(super) fn transposed<'a>(rows: impl Iterator<Item = impl Iterator<Item = &'a str>>) -> Vec<Vec<&'a str>> {
    let mut rows: Vec<_> = rows.collect();
    std::iter::from_fn(|| rows.iter_mut().map(Iterator::next).collect()).collect()
}
