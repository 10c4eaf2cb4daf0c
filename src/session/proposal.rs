//! Edits of an example that could pass for another one.
//!
//! An example is read as *fields*, its runs of letters and digits. A *place* is an offset in a field.

use std::ops::Range;

use rand::RngExt;

use crate::language::{Random, StringSet};

/// How many other examples are asked what they show at a place.
const ASKED_PER_PLACE: usize = 8;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Boldness {
    /// Takes fields from other examples.
    Splice,
    /// Also varies characters between those that the examples show at their place.
    WithinShown,
    /// Also changes the last character of a field to any of its kind.
    LastCharacter,
    /// Also changes, adds or drops one character anywhere.
    OneEdit,
    /// Several edits, to an example or to an earlier output.
    Wander,
}

#[derive(Default)]
pub(super) struct Proposal {
    chars: Vec<char>,
    /// Where its fields are in `chars`.
    fields: Vec<Range<usize>>,
}

impl Proposal {
    pub fn make(&mut self, base: &str, boldness: Boldness, donors: &Donors, random: &mut Random) -> String {
        self.splice(base, donors, random);
        if !self.fields.is_empty() {
            let number = below(self.fields.len(), random);
            match boldness {
                Boldness::Splice => {}
                Boldness::LastCharacter => {
                    let last = self.fields[number].end - 1;
                    self.chars[last] = of_same_kind(self.chars[last], random);
                }
                _ => self.vary_within_shown(number, donors, random),
            }
        }
        let edits = match boldness {
            Boldness::OneEdit => 1,
            Boldness::Wander => 1 + below(4, random),
            _ => 0,
        };
        for _ in 0..edits {
            self.edit(random);
        }
        self.chars.iter().collect()
    }

    /// Each field may come from another example. If there is only one field, its end does.
    fn splice(&mut self, base: &str, donors: &Donors, random: &mut Random) {
        self.chars.clear();
        self.fields.clear();
        let lone = fields(base).nth(1).is_none();
        let mut copied = 0;
        for (number, field) in fields(base).enumerate() {
            self.chars.extend(base[copied..field.start].chars());
            copied = field.end;
            let own = &base[field];
            let borrows = lone || random.random_bool(0.5);
            let other = if borrows { donors.field(number, random).unwrap_or(own) } else { own };
            let cut = if lone { below(own.chars().count() + 1, random) } else { 0 };
            let first = self.chars.len();
            self.chars.extend(own.chars().take(cut).chain(other.chars().skip(cut)));
            self.fields.push(first..self.chars.len());
        }
        self.chars.extend(base[copied..].chars());
    }

    fn vary_within_shown(&mut self, number: usize, donors: &Donors, random: &mut Random) {
        let own = &mut self.chars[self.fields[number].clone()];
        let mut shown: Vec<(char, char)> = own.iter().map(|&c| (c, c)).collect();
        for other in (0..ASKED_PER_PLACE).filter_map(|_| donors.field(number, random)) {
            for ((low, high), c) in shown.iter_mut().zip(other.chars()) {
                if kind(c).is_some() && kind(c) == kind(*low) {
                    (*low, *high) = (c.min(*low), c.max(*high));
                }
            }
        }
        for (c, (low, high)) in own.iter_mut().zip(shown) {
            if random.random_bool(0.5) {
                *c = random.random_range(low..=high);
            }
        }
    }

    fn edit(&mut self, random: &mut Random) {
        if self.chars.is_empty() {
            return;
        }
        let at = below(self.chars.len(), random);
        let similar = of_same_kind(self.chars[at], random);
        match below(4, random) {
            0 => self.chars.insert(at + 1, similar),
            1 if self.chars.len() > 1 => _ = self.chars.remove(at),
            _ => self.chars[at] = similar,
        }
    }
}

/// The bytes of each field.
fn fields(string: &str) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end_of_run(string, end, false);
        end = end_of_run(string, start, true);
        (start < end).then_some(start..end)
    })
}

/// The end of the run that begins at byte `at`, of letters and digits or else of other characters.
#[inline(always)]
fn end_of_run(string: &str, mut at: usize, alphanumeric: bool) -> usize {
    while let Some(byte) = string.as_bytes().get(at) {
        if !byte.is_ascii() {
            return end_of_run_beyond_ascii(string, at, alphanumeric);
        }
        if byte.is_ascii_alphanumeric() != alphanumeric {
            break;
        }
        at += 1;
    }
    at
}

#[cold]
fn end_of_run_beyond_ascii(string: &str, at: usize, alphanumeric: bool) -> usize {
    string[at..]
        .find(|c: char| c.is_alphanumeric() != alphanumeric)
        .map_or(string.len(), |length| at + length)
}

/// The examples that a proposal may borrow from.
pub(super) struct Donors<'a> {
    pub examples: &'a StringSet,
    pub nearby: Range<usize>,
}

impl Donors<'_> {
    /// One field of any of them. Far into a long example, finding it would take too long.
    fn field(&self, number: usize, random: &mut Random) -> Option<&str> {
        const MOST_FIELDS: usize = 64;
        if number >= MOST_FIELDS {
            return None;
        }
        let donor = &self.examples[self.nearby.start + below(self.nearby.len(), random)];
        fields(donor).nth(number).map(|field| &donor[field])
    }
}

fn kind(c: char) -> Option<(char, char)> {
    [('0', '9'), ('a', 'z'), ('A', 'Z')].into_iter().find(|(low, high)| (low..=high).contains(&&c))
}

fn of_same_kind(c: char, random: &mut Random) -> char {
    kind(c).map_or(c, |(low, high)| random.random_range(low..=high))
}

pub(super) fn below(bound: usize, random: &mut Random) -> usize {
    random.random_range(0..bound as u64) as usize
}
