//! Codes, such as hashes and serial numbers, which are read one place at a time.

use std::sync::Arc;

use rand::RngExt;

use super::segment::{Divided, Segment, Source};
use crate::language::Random;
use crate::language::alphabet::below;
use crate::shape::columns::group_by;
use crate::shape::tally::{Tally, power};

/// A character stays at its place only if it takes this share of it, however many examples there are.
const COMMON_CHARACTER: f64 = 0.2;
/// Codes that show this many digits have shown all that they use.
const DIGITS_TO_SEE_ALL: usize = 30;
/// A place of a random code that shows only one class this often has no other.
const FEWEST_FOR_ONE_CLASS: usize = 8;
/// Digits and letters are not equally likely, so a place of a random code has fewer than two choices.
const CLASS_CHOICES: f64 = 1.5;

/// A segment for each character. Each is compared with those at its place in the codes of its length.
pub(super) fn divide(values: &[&str]) -> Divided {
    let mut divided = Divided::from_iter(values.iter().map(|_| Vec::new()));
    let alphabet = Alphabet::of(values);
    for alike in group_by(values.iter().map(|value| value.chars().count())) {
        let codes: Vec<Vec<char>> = alike.iter().map(|&number| values[number].chars().collect()).collect();
        let is_random = is_random(&codes);
        for position in 0..codes[0].len() {
            for (&number, segment) in alike.iter().zip(segments_at(&codes, position, is_random, &alphabet)) {
                divided[number].push(segment);
            }
        }
    }
    divided
}

fn shown_at(codes: &[Vec<char>], position: usize) -> Vec<char> {
    codes.iter().map(|code| code[position]).collect()
}

fn is_mixed(shown: &[char]) -> bool {
    shown.iter().any(|&c| Class::of(c) != Class::of(shown[0]))
}

/// Whether a place is as likely to hold a digit whatever the others hold.
fn is_random(codes: &[Vec<char>]) -> bool {
    let length = codes[0].len();
    let mixed = (0..length).filter(|&position| is_mixed(&shown_at(codes, position))).count();
    let arrangements = codes.iter().map(|code| code.iter().copied().map(Class::of).collect::<Vec<_>>());
    3 * mixed >= 2 * length && !Tally::from_iter(arrangements).repeats(power(CLASS_CHOICES, length))
}

/// One segment of each code. Unless the codes are random, a character keeps its class.
fn segments_at(codes: &[Vec<char>], position: usize, is_random: bool, alphabet: &Alphabet) -> Vec<Segment> {
    let shown = shown_at(codes, position);
    let keeps_class = !is_random || (!is_mixed(&shown) && shown.len() >= FEWEST_FOR_ONE_CLASS);
    let stays = characters_that_stay(&shown, alphabet.shown.len().max(10) as f64);
    let mut segments: Vec<Segment> = shown.iter().map(|c| Segment::fixed(&c.to_string())).collect();
    for rows in group_by(shown.iter().map(|&c| keeps_class.then_some(Class::of(c)))) {
        let own: Vec<char> = rows.iter().map(|&row| shown[row]).collect();
        let mut others =
            if keeps_class { alphabet.of_class(Class::of(own[0])) } else { alphabet.shown.clone() };
        let starts_number = position == 0 || !codes[rows[0]][position - 1].is_ascii_digit();
        if keeps_class && starts_number && !own.contains(&'0') {
            others.retain(|&c| c != '0');
        }
        let place = Arc::new(Place::new(own, others));
        for row in rows {
            (segments[row].source, segments[row].is_free) = (Source::Character(place.clone()), !stays[row]);
        }
    }
    segments
}

/// For each of the characters shown at a place, whether it is too common there to be a free choice.
pub(super) fn characters_that_stay(shown: &[char], choices: f64) -> Vec<bool> {
    let tally = Tally::from_iter(shown.iter().copied());
    let stands_out = |c: &char| {
        tally.stands_out(c, choices) && tally.count(c) as f64 >= COMMON_CHARACTER * shown.len() as f64
    };
    let is_closed = tally.is_mostly(stands_out);
    shown.iter().map(|c| is_closed || stands_out(c)).collect()
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Class {
    Digit,
    Capital,
    Other,
}

impl Class {
    fn of(c: char) -> Self {
        match c {
            '0'..='9' => Self::Digit,
            _ if c.is_uppercase() => Self::Capital,
            _ => Self::Other,
        }
    }
}

/// The characters of all places.
struct Alphabet {
    shown: Vec<char>,
    has_all_its_digits: bool,
}

impl Alphabet {
    fn of(values: &[&str]) -> Self {
        let mut shown: Vec<char> = values.iter().flat_map(|value| value.chars()).collect();
        let has_all_its_digits = shown.iter().filter(|c| c.is_ascii_digit()).count() >= DIGITS_TO_SEE_ALL;
        shown.sort_unstable();
        shown.dedup();
        Self { shown, has_all_its_digits }
    }

    fn of_class(&self, class: Class) -> Vec<char> {
        if class == Class::Digit && !self.has_all_its_digits {
            return ('0'..='9').collect();
        }
        self.shown.iter().copied().filter(|&c| Class::of(c) == class).collect()
    }
}

/// One position of a code.
pub(super) struct Place {
    shown: Vec<char>,
    /// What else could stand there.
    alphabet: Vec<char>,
    novelty: f64,
    varies: bool,
}

impl Place {
    fn new(shown: Vec<char>, alphabet: Vec<char>) -> Self {
        let novelty = Tally::from_iter(&shown).novelty();
        Self { varies: shown.iter().any(|&c| c != shown[0]), shown, alphabet, novelty }
    }

    pub fn varies(&self) -> bool {
        self.varies
    }

    pub fn any(&self, random: &mut Random) -> char {
        self.shown[below(self.shown.len(), random)]
    }

    pub fn fresh(&self, is_bold: bool, random: &mut Random) -> char {
        if is_bold || random.random_bool(self.novelty) {
            self.alphabet[below(self.alphabet.len(), random)]
        } else {
            self.any(random)
        }
    }
}
