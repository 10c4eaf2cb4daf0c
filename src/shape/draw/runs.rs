//! Divides the runs that stand at one place of the examples into segments, and decides which are free.
//!
//! A value that repeats suggests a closed set, and stays. Values that all differ suggest an open one.

use std::sync::Arc;

use super::column::{LONGEST_NUMBER, Numbers, Place, Words};
use super::segment::{Digit, Segment, Source};
use crate::shape::reading::{Kind, group_by, has_digit, pieces, select, signature};
use crate::shape::tally::{Tally, power};

/// A run with this many pieces, in an arrangement that few others have, is a code such as a hash.
const PIECES_OF_CODE: usize = 5;
/// With fewer values than this, it cannot be seen that they all differ or all have one length.
const FEWEST_TO_JUDGE: usize = 3;
/// Words are invented only where at least this share of them occur once.
const OPEN_VOCABULARY: f64 = 0.5;
/// A character stays at its place only if it takes this share of it, however many examples there are.
const COMMON_CHARACTER: f64 = 0.2;
/// The digits of a shorter number are not looked at one by one.
const SHORTEST_WITH_PLACES: usize = 3;
const UNLIKELY: f64 = 0.02;
/// Codes that show this many digits have shown all that they use.
const DIGITS_TO_SEE_ALL: usize = 30;
/// About how many letters are equally likely at a place.
const LETTER_CHOICES: f64 = 20.0;

/// The segments of each value.
type Divided = Vec<Vec<Segment>>;

pub(super) fn divide(runs: &[&str]) -> Divided {
    let mut divided = Divided::from_iter(runs.iter().map(|_| Vec::new()));
    let mut is_code = vec![false; runs.len()];
    let arrangements = group_by(runs.iter().map(|run| signature(run)));
    let has_one_length = usual_length(runs).is_some();
    for alike in &arrangements {
        let is_rare = 2 * alike.len() <= runs.len() || runs.len() == 1;
        let has_many_pieces = signature(runs[alike[0]]).len() >= PIECES_OF_CODE;
        let is_one_of_many = has_one_length && 5 * alike.len() <= 4 * runs.len();
        for &number in alike {
            is_code[number] = (is_rare && has_many_pieces && is_spelt(runs[number])) || is_one_of_many;
        }
    }
    // Among codes, one that happens to have few pieces is a code too.
    if 2 * is_code.iter().filter(|&&is_code| is_code).count() > runs.len() {
        is_code.fill(true);
    }
    if is_code.contains(&true) {
        let as_codes = codes(runs).into_iter().enumerate();
        as_codes.filter(|&(number, _)| is_code[number]).for_each(|(number, own)| divided[number] = own);
    }
    for alike in arrangements.iter().filter(|alike| alike.iter().any(|&number| !is_code[number])) {
        for (&number, own) in alike.iter().zip(by_pieces(&select(runs, alike))) {
            if !is_code[number] {
                divided[number] = own;
            }
        }
    }
    keep_repeated_codes(runs, &mut divided);
    divided
}

/// Whether it is written in an alphabet, not in syllables.
fn is_spelt(run: &str) -> bool {
    run.chars().all(|c| Kind::of(c) != Kind::Syllable)
}

/// The length that nearly all have.
fn usual_length(values: &[&str]) -> Option<usize> {
    let lengths = Tally::from_iter(values.iter().map(|value| value.chars().count()));
    let is_usual = |length: &usize| 4 * lengths.count(length) >= 3 * values.len();
    values
        .iter()
        .map(|value| value.chars().count())
        .find(is_usual)
        .filter(|_| values.len() >= FEWEST_TO_JUDGE)
}

/// A mix of letters and digits that repeats, such as `amd64`, is a word.
fn keep_repeated_codes(runs: &[&str], divided: &mut Divided) {
    let tally = Tally::from_iter(runs.iter().copied());
    let stands_out = |run: &&str| tally.stands_out(run, power(16.0, run.chars().count()));
    let (is_closed, mut column) = (tally.is_mostly(stands_out), None);
    for (run, segments) in runs.iter().zip(divided) {
        if segments.len() > 1 && has_digit(run) && tally.distinct() > 1 && (is_closed || stands_out(run)) {
            let column = column.get_or_insert_with(|| Arc::new(Words::new(runs))).clone();
            *segments = vec![Segment::new(run, Source::Word { column, kept: 0 }, false)];
        }
    }
}

/// The runs all have the same kinds of pieces.
fn by_pieces(runs: &[&str]) -> Divided {
    if !has_digit(runs[0]) {
        return letters(runs);
    }
    let mut divided = Divided::from_iter(runs.iter().map(|_| Vec::new()));
    let mut rest: Vec<_> = runs.iter().map(|run| pieces(run)).collect();
    while let Some(column) = rest.iter_mut().map(Iterator::next).collect::<Option<Vec<&str>>>() {
        let more = if has_digit(column[0]) { digits(&column) } else { letters(&column) };
        divided.iter_mut().zip(more).for_each(|(own, more)| own.extend(more));
    }
    divided
}

fn digits(values: &[&str]) -> Divided {
    if values.iter().any(|value| value.len() > LONGEST_NUMBER) {
        return codes(values);
    }
    let (column, tally) = (Arc::new(Numbers::new(values)), Tally::from_iter(values.iter().copied()));
    let choices = (column.high - column.low + 1) as f64;
    let stands_out = |value: &&str| tally.stands_out(value, choices.max(column.choices(value.len())));
    let is_closed = !column.varies() || tally.is_mostly(stands_out);
    let mut kept = vec![Vec::new(); values.len()];
    for alike in group_by(values.iter().map(|value| value.len())) {
        let width = values[alike[0]].len();
        if width < SHORTEST_WITH_PLACES {
            continue;
        }
        let settled = settled_digits(&column, width);
        for place in 0..width {
            let shown: Vec<char> =
                alike.iter().map(|&number| values[number].as_bytes()[place].into()).collect();
            // The range alone keeps the digits that it settles, and bounds the one after them.
            let free = Digit::AtMost(if place > settled { greatest_digit(&shown) } else { b'9' });
            for (&number, stays) in alike.iter().zip(characters_that_stay(&shown, 10.0)) {
                kept[number].push(if stays && place >= settled { Digit::Kept } else { free });
            }
        }
    }
    kept.iter_mut().filter(|own| own.iter().all(|&digit| digit == Digit::AtMost(b'9'))).for_each(Vec::clear);
    let segment = |(value, digits): (&&str, Vec<Digit>)| {
        Segment::new(
            value,
            Source::Number { column: column.clone(), digits, in_calendar: None },
            !is_closed && !stands_out(value),
        )
    };
    values.iter().zip(kept).map(|pair| vec![segment(pair)]).collect()
}

/// How many first digits are the same throughout the range at this width.
fn settled_digits(column: &Numbers, width: usize) -> usize {
    let range = column.of_width(width);
    let (low, high) = (format!("{:0width$}", range.start()), format!("{:0width$}", range.end()));
    low.bytes().zip(high.bytes()).take_while(|(low, high)| low == high).count()
}

/// The greatest digit shown at a place, unless that may well be chance.
fn greatest_digit(shown: &[char]) -> u8 {
    let greatest = shown.iter().max().map_or(b'9', |&digit| digit as u8);
    let chance = power(f64::from(greatest - b'0' + 1) / 10.0, shown.len());
    if chance < UNLIKELY { greatest } else { b'9' }
}

/// For each of the characters shown at a place, whether it is too common there to be a free choice.
fn characters_that_stay(shown: &[char], choices: f64) -> Vec<bool> {
    let tally = Tally::from_iter(shown.iter().copied());
    let stands_out = |c: &char| {
        tally.stands_out(c, choices) && tally.count(c) as f64 >= COMMON_CHARACTER * shown.len() as f64
    };
    let is_closed = tally.is_mostly(stands_out);
    shown.iter().map(|c| is_closed || stands_out(c)).collect()
}

/// Among longer words, one this short is likely to be an abbreviation, and a new one would add little.
fn is_short(word: &str) -> bool {
    word.chars().count() <= 3 && is_spelt(word)
}

fn letters(values: &[&str]) -> Divided {
    let tally = Tally::from_iter(values.iter().copied());
    let choices = |value: &str| power(LETTER_CHOICES, value.chars().count());
    let stands_out = |value: &&str| tally.stands_out(value, choices(value));
    let length = usual_length(values);
    let are_capitals = values.iter().all(|value| !value.contains(char::is_lowercase)) && is_spelt(values[0]);
    let is_closed = match length {
        _ if values.len() < FEWEST_TO_JUDGE || tally.distinct() == 1 => true,
        Some(1) => false,
        // Random letters hardly ever repeat, so codes that do are from a list.
        Some(length) => tally.repeats(power(LETTER_CHOICES, length)),
        None if are_capitals => tally.distinct() < values.len(),
        None => tally.novelty() < OPEN_VOCABULARY,
    };
    if !is_closed && length.is_some() {
        return codes(values);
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

/// A segment for each character. Each is compared with those at its place in the codes of its length.
fn codes(values: &[&str]) -> Divided {
    let mut divided = Divided::from_iter(values.iter().map(|_| Vec::new()));
    let spelt: Vec<Vec<char>> = values.iter().map(|value| value.chars().collect()).collect();
    let mut alphabet: Vec<char> = spelt.concat();
    let has_seen_all = alphabet.iter().filter(|c| c.is_ascii_digit()).count() >= DIGITS_TO_SEE_ALL;
    alphabet.sort_unstable();
    alphabet.dedup();
    let digits: Vec<char> = ('0'..='9').filter(|digit| !has_seen_all || alphabet.contains(digit)).collect();
    for alike in group_by(spelt.iter().map(Vec::len)) {
        let places: Vec<Vec<char>> = (0..spelt[alike[0]].len())
            .map(|place| alike.iter().map(|&number| spelt[number][place]).collect())
            .collect();
        let is_mixed = |shown: &[char]| shown.iter().any(|&c| Class::of(c) != Class::of(shown[0]));
        // In a random code, a place is as likely to hold a digit whatever the others hold.
        let is_random = 3 * places.iter().filter(|shown| is_mixed(shown)).count() >= 2 * places.len();
        for (position, shown) in places.iter().enumerate() {
            let ignores_class = is_random && (is_mixed(shown) || shown.len() < 8);
            let stays = characters_that_stay(shown, alphabet.len().max(10) as f64);
            for same_class in group_by(shown.iter().map(|&c| (!ignores_class).then_some(Class::of(c)))) {
                let own: Vec<char> = same_class.iter().map(|&row| shown[row]).collect();
                let starts_number =
                    position == 0 || !spelt[alike[same_class[0]]][position - 1].is_ascii_digit();
                let others = match Class::of(own[0]) {
                    _ if ignores_class => alphabet.clone(),
                    Class::Digit if starts_number && !own.contains(&'0') => {
                        digits.iter().copied().filter(|&c| c != '0').collect()
                    }
                    Class::Digit => digits.clone(),
                    class => alphabet.iter().copied().filter(|&c| Class::of(c) == class).collect(),
                };
                let place = Arc::new(Place::new(own, others));
                for row in same_class {
                    let source = Source::Character(place.clone());
                    divided[alike[row]].push(Segment::new(&shown[row].to_string(), source, !stays[row]));
                }
            }
        }
    }
    divided
}
