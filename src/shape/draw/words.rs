//! The words that stand at one place of the examples, and making more of the same.

use std::sync::Arc;

use hashbrown::{HashMap, HashSet};
use rand::RngExt;

use super::codes;
use super::known::is_country;
use super::segment::{Divided, Segment, Source};
use crate::language::Random;
use crate::language::alphabet::below;
use crate::shape::reading::Kind;
use crate::shape::tally::{Tally, power};

/// With fewer values than this, it cannot be seen that they all differ or all have one length.
const FEWEST_TO_JUDGE: usize = 3;
/// Words are invented only where at least this share of them occur once.
const OPEN_VOCABULARY: f64 = 0.5;
/// About how many letters are equally likely at a place.
const LETTER_CHOICES: f64 = 20.0;
/// How often a letter of a new word ignores the one before it.
const FREE_LETTER: f64 = 0.25;

/// One segment for each word, unless they are codes.
pub(super) fn divide(values: &[&str]) -> Divided {
    let tally = Tally::from_iter(values.iter().copied());
    let choices = |value: &str| power(LETTER_CHOICES, value.chars().count());
    let stands_out = |value: &&str| tally.stands_out(value, choices(value));
    let length = usual_length(values);
    let are_capitals = values.iter().all(|value| !value.contains(char::is_lowercase)) && is_spelt(values[0]);
    let is_closed = match length {
        _ if values.len() < FEWEST_TO_JUDGE || tally.distinct() == 1 => true,
        _ if values.iter().all(|value| is_country(value)) => true,
        Some(1) => false,
        // Random letters hardly ever repeat, so codes that do are from a list.
        Some(length) => tally.repeats(power(LETTER_CHOICES, length)),
        None if are_capitals => tally.distinct() < values.len(),
        None => tally.novelty() < OPEN_VOCABULARY,
    };
    if !is_closed && length.is_some() {
        return codes::divide(values);
    }
    let column = Arc::new(Words::new(values));
    let segment = |value: &&str| {
        Segment::new(
            value,
            Source::Word { column: column.clone(), kept: 0 },
            !is_closed && !stands_out(value) && !is_short(value),
        )
    };
    values.iter().map(|value| vec![segment(value)]).collect()
}

/// Among longer words, one this short is likely to be an abbreviation, and a new one would add little.
fn is_short(word: &str) -> bool {
    word.chars().count() <= 3 && is_spelt(word)
}

/// Whether it is written in an alphabet, not in syllables.
pub(super) fn is_spelt(run: &str) -> bool {
    run.chars().all(|c| Kind::of(c) != Kind::Syllable)
}

/// The length that nearly all have.
pub(super) fn usual_length(values: &[&str]) -> Option<usize> {
    let lengths = Tally::from_iter(values.iter().map(|value| value.chars().count()));
    let is_usual = |length: &usize| 4 * lengths.count(length) >= 3 * values.len();
    values
        .iter()
        .map(|value| value.chars().count())
        .find(is_usual)
        .filter(|_| values.len() >= FEWEST_TO_JUDGE)
}

pub(super) struct Words {
    values: Vec<Box<str>>,
    /// With repeats: the small letters, and the capitals.
    letters: [Vec<char>; 2],
    /// The same by the letter before them, which is `None` at the start.
    following: HashMap<(bool, Option<char>), Vec<char>>,
    varies: bool,
}

impl Words {
    pub fn new(values: &[&str]) -> Self {
        let (mut following, mut known) = (HashMap::<_, Vec<char>>::new(), HashSet::new());
        let mut letters = [Vec::new(), Vec::new()];
        for value in values.iter().filter(|value| known.insert(**value)) {
            let mut after = None;
            for c in value.chars().filter(|c| !c.is_ascii_digit()) {
                letters[usize::from(c.is_uppercase())].push(c);
                following.entry((c.is_uppercase(), after)).or_default().push(c);
                after = Some(c);
            }
        }
        Self {
            values: values.iter().map(|&value| value.into()).collect(),
            letters,
            following,
            varies: known.len() > 1,
        }
    }

    pub fn varies(&self) -> bool {
        self.varies
    }

    pub fn any(&self, random: &mut Random) -> &str {
        &self.values[below(self.values.len(), random)]
    }

    /// A word with the length, the capitals, the digits and the first `kept` characters of `model`.
    pub fn invent(&self, model: &str, kept: usize, random: &mut Random, out: &mut String) {
        let mut after = None;
        for (position, own) in model.chars().enumerate() {
            let is_capital = own.is_uppercase();
            let following = self.following.get(&(is_capital, after));
            let any = Some(&self.letters[usize::from(is_capital)]).filter(|any| !any.is_empty());
            let choices = following.filter(|_| !random.random_bool(FREE_LETTER)).or(any);
            let c = match choices {
                Some(choices) if position >= kept && !own.is_ascii_digit() => {
                    choices[below(choices.len(), random)]
                }
                _ => own,
            };
            out.push(c);
            after = Some(c);
        }
    }
}
