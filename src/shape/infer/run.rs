//! The pattern of the runs that stand at one place.

use crate::automaton::CharSet;
use crate::expr::portable::{class, either, literal, repeated};
use crate::language::alphabet::{DIGITS, alphabet_of};
use crate::shape::calendar::{Part, Role, Written};
use crate::shape::columns::{group_by, select, transposed};
use crate::shape::reading::{Kind, has_digit, is_mark, is_number, pieces, signature};
use crate::shape::tally::Tally;

const LOWER: CharSet = CharSet::ascii(&[(b'a', b'z')]);
const UPPER: CharSet = CharSet::ascii(&[(b'A', b'Z')]);
const HEXADECIMAL: [CharSet; 2] =
    [CharSet::ascii(&[(b'0', b'9'), (b'a', b'f')]), CharSet::ascii(&[(b'0', b'9'), (b'A', b'F')])];
/// A letter from one of these suggests the others.
const SCRIPTS: [&[(char, char)]; 7] = [
    &[('À', 'Ö'), ('Ø', 'ö'), ('ø', 'ž')],
    &[('Ά', 'ώ')],
    &[('Ѐ', 'ӿ')],
    &[('ء', 'ي')],
    &[('ぁ', 'ー'), ('一', '鿿')],
    &[('ก', '๎')],
    &[('가', '힣')],
];

/// A list of words is written out if it has at most this many, and each occurs this often on average.
const MOST_WORDS: usize = 12;
const TIMES_PER_WORD: usize = 3;
/// With fewer examples than this, what they share may be chance.
pub(super) const FEWEST_TO_TRUST: usize = 4;
/// Lengths reach at most this far past those seen, and further for long values.
const MOST_ROOM: usize = 2;
/// This many letters from a to f, and no later one, are hexadecimal.
const FEWEST_HEXADECIMAL: usize = 3;

/// The columns of the pieces, if the runs all fall into the same kinds, and that is unlikely to be chance.
pub(super) fn as_pieces<'a>(runs: &[&'a str]) -> Option<Vec<Vec<&'a str>>> {
    let kinds = signature(runs[0]);
    let may_be_hexadecimal =
        runs.iter().all(|run| run.len() > 3 && run.bytes().all(|byte| byte.is_ascii_hexdigit()));
    let is_trusted = match kinds.len() {
        1 => true,
        _ if may_be_hexadecimal => runs.len() >= 2 * FEWEST_TO_TRUST,
        pieces => pieces <= 3 || runs.len() >= FEWEST_TO_TRUST || kinds.contains(&Kind::Syllable),
    };
    if !has_digit(runs[0]) || !is_trusted || runs.iter().any(|run| signature(run) != kinds) {
        return None;
    }
    Some(transposed(runs.iter().map(|run| pieces(run))))
}

/// Whether the examples seem to show every value that there is.
pub(super) fn is_closed(values: &[&str]) -> bool {
    let tally = Tally::from_iter(values);
    let are_numbers = values.iter().all(|value| is_number(value));
    match tally.distinct() {
        1 => values.len() >= if are_numbers { FEWEST_TO_TRUST } else { 2 },
        words => {
            !are_numbers
                && words <= MOST_WORDS
                && values.len() >= TIMES_PER_WORD * words
                && tally.novelty() < 0.015
                && tally.share_of_rarer_than(3) <= 0.1
        }
    }
}

/// `parts` are those that the column may be of a date or time. There are this many `examples` in all.
pub(super) fn pattern(values: &[&str], parts: &[&Part], examples: usize) -> String {
    if let Some(pattern) = in_calendar(values, parts) {
        return pattern;
    }
    if is_closed(values) {
        let mut words = values.to_vec();
        words.sort_unstable();
        return either(words.into_iter().map(literal).collect());
    }
    if let Some(arrangements) = few_arrangements(values) {
        let of_pieces = |alike: &Vec<usize>| {
            let columns = as_pieces(&select(values, alike)).unwrap_or_else(|| vec![select(values, alike)]);
            columns.iter().map(|column| pattern(column, &[], column.len())).collect()
        };
        return either(arrangements.iter().map(of_pieces).collect());
    }
    // A few numbers from a rare layout say little of how large others are.
    let is_rare_layout = values.len() < 2 * FEWEST_TO_TRUST && 2 * values.len() <= examples;
    if is_rare_layout
        && values.iter().all(|value| is_number(value) && value.len() <= 6 && !value.starts_with('0'))
    {
        return "[0-9]+".into();
    }
    if are_plain_numbers(values) {
        let rest: Vec<&str> = values.iter().map(|value| &value[1..]).collect();
        return "[1-9]".to_owned() + &with_lengths("[0-9]", &rest);
    }
    let prefix = shared_letters(values);
    let rest: Vec<&str> = values.iter().map(|value| &value[prefix.len()..]).collect();
    literal(prefix) + &with_lengths(&class(&characters(&rest)), &rest)
}

/// Codes that are one arrangement of a few pieces, perhaps with one more piece at the end, by arrangement.
fn few_arrangements(values: &[&str]) -> Option<Vec<Vec<usize>>> {
    let arrangements = group_by(values.iter().map(|value| signature(value)));
    let [first, second] = &arrangements[..] else { return None };
    let mut kinds = [first, second].map(|alike| signature(values[alike[0]]));
    kinds.sort_by_key(|kinds| kinds.len());
    let [shorter, longer] = kinds;
    let has_few_letters =
        values.iter().all(|value| pieces(value).all(|piece| has_digit(piece) || piece.len() <= 2));
    let is_trusted =
        values.len() >= 3 * FEWEST_TO_TRUST && has_few_letters && shorter.contains(&Kind::Digits);
    (is_trusted && longer.len() <= 3 && longer.starts_with(&shorter)).then_some(arrangements)
}

/// Whether they are numbers of several widths, none of them padded or small enough to suggest a 0.
fn are_plain_numbers(values: &[&str]) -> bool {
    values.len() >= 3 * FEWEST_TO_TRUST
        && values.iter().all(|value| is_number(value) && value.len() > 1 && !value.starts_with('0'))
        && values.iter().any(|value| value.len() != values[0].len())
}

/// The letters that many codes begin with, and that none consists of.
fn shared_letters<'a>(values: &[&'a str]) -> &'a str {
    let first = values[0];
    let is_shared =
        |end: &usize| values.iter().all(|value| value.len() > *end && value.starts_with(&first[..*end]));
    let ends = 1..=first.bytes().take_while(u8::is_ascii_alphabetic).count();
    let is_trusted = values.len() >= 3 * FEWEST_TO_TRUST && values.iter().all(|value| has_digit(value));
    &first[..ends.take_while(is_shared).last().filter(|_| is_trusted).unwrap_or(0)]
}

/// The widest of the roles that it may have decides.
fn in_calendar(values: &[&str], parts: &[&Part]) -> Option<String> {
    let whole = parts.iter().filter(|part| part.digits().is_none());
    let part = whole.rev().max_by_key(|part| part.role.values().count())?;
    if let Written::Name(names) = part.written {
        return Some(either(names.words.iter().map(|name| literal(name)).collect()));
    }
    let is_short = |value: &&str| value.len() == 1;
    let zero = match (
        values.iter().any(is_short),
        values.iter().any(|value| !is_short(value) && value.starts_with('0')),
    ) {
        (true, false) => "",
        (false, true) => "0",
        _ => "0?",
    };
    Some(match part.role {
        Role::Year => "[0-9]{4}".into(),
        Role::Month => format!("({zero}[1-9]|1[0-2])"),
        Role::Day => format!("({zero}[1-9]|[12][0-9]|3[01])"),
        Role::Hour | Role::HourOfHalfDay => match zero {
            "" => "(1?[0-9]|2[0-3])".into(),
            _ => format!("({}[0-9]|2[0-3])", zero.replace('0', "[01]")),
        },
        Role::Minute => "[0-5][0-9]".into(),
        _ => "[0-9]{2}".into(),
    })
}

/// The letters and digits that the values have, with the rest of their alphabets.
pub(super) fn characters(values: &[&str]) -> CharSet {
    let all = || values.iter().flat_map(|value| value.chars()).filter(|&c| !is_mark(c));
    let shown: CharSet = all().collect();
    let letters = all().filter(char::is_ascii_alphabetic).count();
    let is_hexadecimal =
        |set: &&CharSet| letters >= FEWEST_HEXADECIMAL && shown.meets(&DIGITS) && shown.is_subset(set);
    if let Some(set) = HEXADECIMAL.iter().find(is_hexadecimal) {
        return set.clone();
    }
    let mut sets: Vec<CharSet> = shown.chars().map(alphabet_of).collect();
    sets.extend(
        SCRIPTS
            .iter()
            .map(|ranges| CharSet::from_ranges(ranges.iter().copied()))
            .filter(|set| set.meets(&shown)),
    );
    // What mixes small letters with both capitals and digits, or with one of them rarely, takes anything.
    let is_rare = |set: &CharSet| {
        (1..=2).contains(&values.iter().filter(|value| value.contains(|c| set.contains(c))).count())
    };
    if shown.meets(&LOWER) && values.len() >= 2 * FEWEST_TO_TRUST && is_rare(&UPPER) {
        sets.push(DIGITS);
    }
    CharSet::union(&sets)
}

/// Lengths that vary are likely to vary more.
fn with_lengths(unit: &str, values: &[&str]) -> String {
    let lengths: Vec<usize> = values.iter().map(|value| value.chars().count()).collect();
    let tally = Tally::from_iter(lengths.iter().copied());
    let (least, most) =
        lengths.iter().fold((usize::MAX, 0), |(least, most), &own| (least.min(own), most.max(own)));
    let is_word = values.iter().all(|value| !has_digit(value) && value.contains(char::is_lowercase));
    // The rarer a length at either end, and the more lengths there are, the more room is left past it.
    let room = |length| match tally.count(&length) {
        1 => (most - least).div_ceil(2).min(MOST_ROOM + least / 8),
        2 => 1,
        _ => 0,
    };
    match tally.distinct() {
        1 if is_word && values.len() < FEWEST_TO_TRUST => repeated(unit, 1, None),
        1 => repeated(unit, least, Some(most)),
        2 if least + 1 < most
            && !is_word
            && tally.novelty() == 0.0
            && values.len() >= 2 * FEWEST_TO_TRUST =>
        {
            either(vec![repeated(unit, least, Some(least)), repeated(unit, most, Some(most))])
        }
        _ if is_word || (least <= 3 && most > 8) => repeated(unit, 1, None),
        _ => repeated(unit, least.saturating_sub(room(least)).max(1), Some(most + room(most))),
    }
}
