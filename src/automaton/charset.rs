//! Sets of characters, which label the edges of every automaton.

use std::hash::{Hash, Hasher};
use std::ops::{BitAnd, BitOr, Not};
use std::sync::Arc;

const SURROGATES: u32 = 0x800;
const FIRST_WIDE: u32 = 128;
const END: u32 = char::MAX as u32 + 1 - SURROGATES;

/// A character's place among the Unicode scalar values. Unlike code points, these have no gap.
#[inline]
pub fn ordinal(c: char) -> u32 {
    if c < '\u{E000}' { c as u32 } else { c as u32 - SURROGATES }
}

#[inline]
pub fn character(ordinal: u32) -> char {
    let code = if ordinal < 0xD800 { ordinal } else { ordinal + SURROGATES };
    char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER)
}

/// Quicker than pushing the [`character`], whose checks ASCII does not need.
#[inline]
pub fn push_ordinal(string: &mut String, ordinal: u32) {
    if ordinal < FIRST_WIDE {
        string.push(char::from(ordinal as u8 & 0x7F))
    } else {
        string.push(character(ordinal))
    }
}

/// A set of characters, and perhaps the *marker*: one extra symbol that occurs in no string.
///
/// ASCII is a bit mask, and nearly every real set holds all or none of the rest. So most
/// operations are a few instructions, and two automata need no common alphabet to be combined.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CharSet {
    ascii: u128,
    flags: u8,
    /// The ordinals above U+0080 at which membership changes, ascending and never empty.
    toggles: Option<Arc<Vec<u32>>>,
}

/// The flag that says that U+0080 is in the set.
const WIDE: u8 = 1;
const MARKER: u8 = 2;

#[derive(Clone, Copy)]
enum Op {
    And,
    Or,
    Minus,
}

impl Op {
    #[inline(always)]
    fn apply<T: BitAnd<Output = T> + BitOr<Output = T> + Not<Output = T>>(self, a: T, b: T) -> T {
        match self {
            Self::And => a & b,
            Self::Or => a | b,
            Self::Minus => a & !b,
        }
    }
}

impl CharSet {
    pub const EMPTY: Self = Self::from_mask(0);
    /// Every character.
    pub const ANY: Self = Self { ascii: u128::MAX, flags: WIDE, toggles: None };
    pub const MARKER: Self = Self { ascii: 0, flags: MARKER, toggles: None };
    pub const ANY_OR_MARKER: Self = Self { ascii: u128::MAX, flags: WIDE | MARKER, toggles: None };
    pub const PRINTABLE: Self = Self::ascii(&[(b' ', b'~')]);

    pub const fn from_mask(ascii: u128) -> Self {
        Self { ascii, flags: 0, toggles: None }
    }

    pub const fn ascii(ranges: &[(u8, u8)]) -> Self {
        let (mut mask, mut i) = (0, 0);
        while i < ranges.len() {
            mask |= span_mask(ranges[i].0 as u32, ranges[i].1 as u32);
            i += 1;
        }
        Self::from_mask(mask)
    }

    #[inline]
    pub fn single(c: char) -> Self {
        Self::range(c, c)
    }

    #[inline]
    pub fn range(low: char, high: char) -> Self {
        if high.is_ascii() {
            Self::from_mask(span_mask(low as u32, high as u32))
        } else {
            Self::from_ranges([(low, high)])
        }
    }

    /// The characters from one code point to another. Surrogates are none.
    #[inline]
    pub fn of_codes(low: u32, high: u32) -> Self {
        let first = char::from_u32(low).unwrap_or('\u{E000}');
        let last = char::from_u32(high).unwrap_or('\u{D7FF}');
        if first <= last { Self::range(first, last) } else { Self::EMPTY }
    }

    /// From inclusive ranges in ascending order that do not overlap.
    pub fn from_ranges(ranges: impl IntoIterator<Item = (char, char)>) -> Self {
        let mut set = Self::EMPTY;
        let mut toggles = Vec::new();
        for (low, high) in ranges {
            let (low, high) = (ordinal(low), ordinal(high));
            if low < FIRST_WIDE {
                set.ascii |= span_mask(low, high.min(FIRST_WIDE - 1));
            }
            if high < FIRST_WIDE {
                continue;
            }
            if low <= FIRST_WIDE {
                set.flags = WIDE;
            } else if toggles.pop_if(|end| *end == low).is_none() {
                toggles.push(low);
            }
            if high + 1 < END {
                toggles.push(high + 1);
            }
        }
        set.toggles = (!toggles.is_empty()).then(|| Arc::new(toggles));
        set
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.ascii == 0 && self.flags == 0 && self.toggles.is_none()
    }

    #[inline]
    pub fn contains(&self, c: char) -> bool {
        if c.is_ascii() {
            return self.ascii >> c as u32 & 1 == 1;
        }
        let passed = self.toggles().partition_point(|&toggle| toggle <= ordinal(c));
        self.starts_inside() ^ (passed % 2 == 1)
    }

    pub fn has_marker(&self) -> bool {
        self.flags & MARKER != 0
    }

    pub fn ascii_mask(&self) -> u128 {
        self.ascii
    }

    /// How many characters it holds.
    pub fn len(&self) -> u32 {
        self.ascii.count_ones() + self.wide_ranges().map(|(low, high)| high - low + 1).sum::<u32>()
    }

    /// The ordinal of the least character. Sets without one sort last.
    #[inline]
    pub fn least(&self) -> u32 {
        if self.ascii != 0 {
            return self.ascii.trailing_zeros();
        }
        self.wide_ranges().next().map_or(END, |(low, _)| low)
    }

    /// The ordinal of the character that has `rank` smaller ones.
    #[inline]
    pub fn nth(&self, mut rank: u32) -> u32 {
        for (low, high) in self.ranges() {
            match rank.checked_sub(high - low + 1) {
                Some(later) => rank = later,
                None => return low + rank,
            }
        }
        END
    }

    /// A member that reads well in an example.
    pub fn representative(&self) -> char {
        const PREFERRED: [CharSet; 4] = [
            CharSet::ascii(&[(b'a', b'z')]),
            CharSet::ascii(&[(b'0', b'9'), (b'A', b'Z')]),
            CharSet::ascii(&[(b'!', b'~')]),
            CharSet::PRINTABLE,
        ];
        let readable = PREFERRED.iter().map(|set| set.ascii & self.ascii).find(|&mask| mask != 0);
        character(readable.map_or_else(|| self.least(), u128::trailing_zeros))
    }

    /// Inclusive ranges of ordinals, ascending. None spans the end of ASCII.
    pub fn ranges(&self) -> impl Iterator<Item = (u32, u32)> + '_ {
        let mut mask = self.ascii;
        let ascii = std::iter::from_fn(move || {
            let low = (mask != 0).then(|| mask.trailing_zeros())?;
            let high = low + (mask >> low).trailing_ones() - 1;
            mask &= !span_mask(low, high);
            Some((low, high))
        });
        ascii.chain(self.wide_ranges())
    }

    pub fn chars(&self) -> impl Iterator<Item = char> + '_ {
        self.ranges().flat_map(|(low, high)| (low..=high).map(character))
    }

    fn wide_ranges(&self) -> impl Iterator<Item = (u32, u32)> + '_ {
        let first = self.starts_inside().then_some(FIRST_WIDE);
        let mut bounds = first.into_iter().chain(self.toggles().iter().copied());
        std::iter::from_fn(move || Some((bounds.next()?, bounds.next().unwrap_or(END) - 1)))
    }

    /// The extra steps that an operation costs because of this set's ranges beyond ASCII.
    #[inline]
    pub fn weight(&self) -> usize {
        self.toggles.as_ref().map_or(0, |toggles| 3 + toggles.len() / 4)
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + 16 * self.weight()
    }

    #[inline]
    pub fn and(&self, other: &Self) -> Self {
        self.combine(other, Op::And)
    }

    #[inline]
    pub fn or(&self, other: &Self) -> Self {
        self.combine(other, Op::Or)
    }

    #[inline]
    pub fn minus(&self, other: &Self) -> Self {
        self.combine(other, Op::Minus)
    }

    pub fn complement(&self) -> Self {
        Self::ANY.minus(self)
    }

    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        self.ascii & other.ascii != 0 || !self.and(other).is_empty()
    }

    /// A quick test without branches. If it is false they share nothing; if true they may.
    #[inline]
    pub fn may_meet(&self, other: &Self) -> bool {
        let beyond_ascii = |set: &Self| (set.flags != 0) | set.toggles.is_some();
        (self.ascii & other.ascii != 0) | (beyond_ascii(self) & beyond_ascii(other))
    }

    #[inline]
    pub fn is_subset(&self, other: &Self) -> bool {
        self.ascii & !other.ascii == 0 && self.minus(other).is_empty()
    }

    /// The union of many sets. Wide ones are merged in halves, which keeps this near linear.
    pub fn union<'a>(sets: impl IntoIterator<Item = &'a Self>) -> Self {
        fn halves(sets: &[&CharSet]) -> CharSet {
            match sets {
                [] => CharSet::EMPTY,
                [only] => (*only).clone(),
                _ => halves(&sets[..sets.len() / 2]).or(&halves(&sets[sets.len() / 2..])),
            }
        }
        let (mut simple, mut wide) = (Self::EMPTY, Vec::new());
        for set in sets {
            if set.toggles.is_some() {
                wide.push(set);
            } else {
                simple.ascii |= set.ascii;
                simple.flags |= set.flags;
            }
        }
        if wide.is_empty() { simple } else { simple.or(&halves(&wide)) }
    }

    #[inline(always)]
    fn combine(&self, other: &Self, op: Op) -> Self {
        let simple = self.toggles.is_none() && other.toggles.is_none();
        Self {
            ascii: op.apply(self.ascii, other.ascii),
            flags: op.apply(self.flags, other.flags),
            toggles: if simple { None } else { self.combine_toggles(other, op) },
        }
    }

    #[cold]
    fn combine_toggles(&self, other: &Self, op: Op) -> Option<Arc<Vec<u32>>> {
        let (mut in_a, mut in_b) = (self.starts_inside(), other.starts_inside());
        let mut inside = op.apply(in_a, in_b);
        let (mut a, mut b) = (self.toggles(), other.toggles());
        if a.is_empty() || b.is_empty() || std::ptr::eq(a, b) {
            // Only one list of toggles is in play, so the result has all of them or none.
            let varies = inside != op.apply(in_a ^ !a.is_empty(), in_b ^ !b.is_empty());
            return self.toggles.as_ref().or(other.toggles.as_ref()).filter(|_| varies).cloned();
        }
        let mut toggles = Vec::new();
        while let Some(&next) = a.first().into_iter().chain(b.first()).min() {
            for (rest, within) in [(&mut a, &mut in_a), (&mut b, &mut in_b)] {
                if rest.first() == Some(&next) {
                    *rest = &rest[1..];
                    *within = !*within;
                }
            }
            if inside != op.apply(in_a, in_b) {
                inside = !inside;
                toggles.push(next);
            }
        }
        (!toggles.is_empty()).then(|| Arc::new(toggles))
    }

    fn starts_inside(&self) -> bool {
        self.flags & WIDE != 0
    }

    fn toggles(&self) -> &[u32] {
        self.toggles.as_deref().map_or(&[], Vec::as_slice)
    }
}

/// Products hash a label for every edge, so the usual one is a single write.
impl Hash for CharSet {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u128(self.ascii ^ u128::from(self.flags));
        if let Some(toggles) = &self.toggles {
            // A few of hundreds of ranges tell real classes apart.
            toggles.iter().step_by(1 + toggles.len() / 16).for_each(|&toggle| hasher.write_u32(toggle));
        }
    }
}

impl FromIterator<char> for CharSet {
    fn from_iter<I: IntoIterator<Item = char>>(chars: I) -> Self {
        let (mut ascii, mut wide) = (0, Vec::new());
        for c in chars {
            if c.is_ascii() { ascii |= 1 << c as u32 } else { wide.push(c) }
        }
        wide.sort_unstable();
        wide.dedup();
        Self { ascii, ..Self::from_ranges(wide.into_iter().map(|c| (c, c))) }
    }
}

/// Splits each of some disjoint `regions` that lies partly in `set`, and returns the steps taken.
pub fn split_regions(regions: &mut Vec<CharSet>, set: &CharSet) -> usize {
    let mut steps = 0;
    for i in 0..regions.len() {
        steps += 1 + regions[i].weight() + set.weight();
        if regions[i].meets(set) && !regions[i].is_subset(set) {
            regions.push(regions[i].and(set));
            regions[i] = regions[i].minus(set);
        }
    }
    steps
}

const fn span_mask(low: u32, high: u32) -> u128 {
    (u128::MAX << low) & (u128::MAX >> (127 - high))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each character on which the representation changes, and its neighbours.
    const EDGES: [char; 8] =
        ['\0', '\x7F', '\u{80}', '\u{81}', '\u{D7FF}', '\u{E000}', '\u{10FFFE}', char::MAX];

    #[test]
    fn operations_agree_with_bit_masks_and_stay_canonical() {
        let set =
            |bits: u32| -> CharSet { (0..8).filter(|i| bits >> i & 1 == 1).map(|i| EDGES[i]).collect() };
        for a in 0..256 {
            assert_eq!(set(a).len(), a.count_ones());
            assert_eq!(set(a).chars().collect::<CharSet>(), set(a));
            assert_eq!(set(a).complement().len(), 1_112_064 - a.count_ones());
            assert!((0..8).all(|i| set(a).contains(EDGES[i]) == (a >> i & 1 == 1)));
            for b in 0..256 {
                assert_eq!(set(a).and(&set(b)), set(a & b));
                assert_eq!(set(a).or(&set(b)), set(a | b));
                assert_eq!(set(a).and(&set(b).complement()), set(a & !b));
            }
        }
    }
}
