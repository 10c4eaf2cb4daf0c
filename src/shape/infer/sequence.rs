//! The pattern of some strings: what they share at their two ends, and then what is left between.

use super::run::{self, FEWEST_TO_TRUST, as_pieces, characters, is_closed};
use crate::automaton::CharSet;
use crate::expr::portable::{class, either, literal, optional, repeated};
use crate::language::alphabet::DIGITS;
use crate::shape::calendar::{Part, calendars_of};
use crate::shape::columns::{group_by, select, transposed};
use crate::shape::reading::{Cut, Kind, has_digit, is_mark, is_number, last_token, marks, tokens};
use crate::shape::tally::Tally;

/// Layouts are listed if there are at most this many, and at most this share of strings have their own.
const MOST_LAYOUTS: usize = 6;
const MOST_NOVELTY: f64 = 0.03;
/// A class with more ranges than this is no longer readable.
const MOST_RANGES: usize = 50;
const MOST_STRAYS: usize = 4;
/// Marks that divide a string into its larger parts come first.
const DIVIDERS: &str = "\t|;, =@:/_";
/// Marks that words of any kind are joined with.
const JOINERS: CharSet = CharSet::ascii(&[(b'-', b'.'), (b'_', b'_')]);
const USUAL_JOINERS: CharSet = CharSet::ascii(&[(b'-', b'.')]);
const VISIBLE: CharSet = CharSet::ascii(&[(b'!', b'~')]);

/// Where some strings stand among all the examples.
#[derive(Clone, Copy)]
struct Context {
    /// How many more times they may be divided or sorted into layouts.
    depth: usize,
    examples: usize,
}

/// A header, or a few words that stand for a missing value, are listed apart. They have no digit, where all
/// other strings have many.
pub(super) fn pattern_with_strays(values: &[&str], depth: usize) -> String {
    let context = Context { depth, examples: values.len() };
    let (usual, strays): (Vec<&str>, Vec<&str>) = values.iter().partition(|value| has_digit(value));
    let are_few = strays.len() <= MOST_STRAYS && 3 * strays.len() < usual.len();
    let bytes = || usual.iter().flat_map(|value| value.bytes());
    if strays.is_empty() || !are_few || 3 * bytes().filter(u8::is_ascii_digit).count() < bytes().count() {
        return pattern(values, context);
    }
    either([pattern(&usual, context)].into_iter().chain(strays.into_iter().map(literal)).collect())
}

fn pattern(values: &[&str], context: Context) -> String {
    let mut rest = values.to_vec();
    let front = shared_columns(&mut rest, End::Front);
    let mut back = shared_columns(&mut rest, End::Back);
    back.reverse();
    columns(&front, context) + &middle(&rest, context) + &columns(&back, context)
}

#[derive(Clone, Copy)]
enum End {
    Front,
    Back,
}

impl End {
    /// The token at this end, and the rest.
    fn split(self, text: &str) -> Option<(&str, &str)> {
        match self {
            Self::Front => tokens(text).next().map(|token| (token, &text[token.len()..])),
            Self::Back => last_token(text).map(|token| (token, &text[..text.len() - token.len()])),
        }
    }
}

/// Takes tokens off one end for as long as they play the same part in every string.
fn shared_columns<'a>(values: &mut Vec<&'a str>, end: End) -> Vec<Vec<&'a str>> {
    let mut columns = Vec::new();
    while let Some(split) = values.iter().map(|value| end.split(value)).collect::<Option<Vec<_>>>() {
        let (column, rest): (Vec<&str>, Vec<&str>) = split.into_iter().unzip();
        let next = |rest: &'a str| end.split(rest).map(|(token, _)| token);
        let is_shared = column.iter().all(|token| *token == column[0])
            || column.iter().all(|token| is_number(token))
            || (column.iter().all(|token| Kind::at_start(token) != Kind::Mark)
                && rest.iter().all(|own| next(own) == next(rest[0])));
        if !is_shared {
            break;
        }
        columns.push(column);
        *values = rest;
    }
    columns
}

/// The pattern of columns of marks and runs, with the dates and times among them.
fn columns(tokens: &[Vec<&str>], context: Context) -> String {
    let columns: Vec<Vec<&str>> =
        tokens.iter().flat_map(|column| as_pieces(column).unwrap_or_else(|| vec![column.clone()])).collect();
    let Some(first) = columns.first() else { return String::new() };
    let row = |number: usize| columns.iter().map(move |column| column[number]);
    let rows: Vec<String> = (0..first.len()).map(|number| row(number).collect()).collect();
    let cuts: Vec<Cut> = rows.iter().enumerate().map(|(number, text)| Cut::of(text, row(number))).collect();
    let mut calendars = calendars_of(&cuts[0]);
    calendars
        .retain(|calendar| cuts.iter().all(|cut| calendar.holds(cut)) && calendar.is_beyond_doubt(&cuts));
    let mut parts: Vec<Vec<&Part>> = vec![Vec::new(); columns.len()];
    calendars.iter().flat_map(|calendar| &calendar.parts).for_each(|part| parts[part.piece].push(part));
    let own = |(column, parts): (&Vec<&str>, Vec<&Part>)| match Kind::at_start(column[0]) {
        Kind::Mark => literal(column[0]),
        _ => run::pattern(column, &parts, context.examples),
    };
    columns.iter().zip(parts).map(own).collect()
}

/// Of strings that share nothing at either end.
fn middle(values: &[&str], context: Context) -> String {
    let filled: Vec<&str> = values.iter().copied().filter(|value| !value.is_empty()).collect();
    if filled.is_empty() {
        return String::new();
    }
    let Some(depth) = context.depth.checked_sub(1) else { return anything_like(values) };
    let context = Context { depth, ..context };
    if filled.len() < values.len() {
        return optional(&pattern(&filled, context));
    }
    let divided = |mark: char, cells: usize| {
        let columns = transposed(values.iter().map(|value| value.splitn(cells, mark)));
        let patterns: Vec<String> = columns.iter().map(|column| pattern(column, context)).collect();
        patterns.join(&literal(&mark.to_string()))
    };
    let layouts = group_by(values.iter().map(|value| marks(value)));
    match divider(values) {
        Some((mark, true)) if DIVIDERS.contains(mark) || layouts.len() <= MOST_LAYOUTS => {
            divided(mark, usize::MAX)
        }
        _ if are_all_layouts(&layouts, values) => {
            either(layouts.iter().map(|alike| pattern(&select(values, alike), context)).collect())
        }
        Some((mark, false)) if DIVIDERS.contains(mark) => divided(mark, 2),
        _ => anything_like(values),
    }
}

/// Whether the strings seem to show every layout that there is. Words that are only joined by marks could
/// be of any number.
fn are_all_layouts(layouts: &[Vec<usize>], values: &[&str]) -> bool {
    let marks = marks_in(values);
    let runs: Vec<&str> =
        values.iter().flat_map(|value| value.split(is_mark)).filter(|run| !run.is_empty()).collect();
    let are_words = 2 * runs.iter().filter(|run| has_digit(run)).count() < runs.len() && !is_closed(&runs);
    let are_joined_words = are_words && (marks.len() == 1 || marks.minus(&JOINERS).len() <= 1);
    let lone = layouts.iter().filter(|alike| alike.len() == 1).count();
    layouts.len() <= MOST_LAYOUTS && !are_joined_words && lone as f64 <= MOST_NOVELTY * values.len() as f64
}

fn marks_in(values: &[&str]) -> CharSet {
    values.iter().flat_map(|value| value.chars()).filter(|&c| is_mark(c)).collect()
}

/// A mark that every string has, and whether each has it equally often.
fn divider(values: &[&str]) -> Option<(char, bool)> {
    let mut candidates: Vec<char> = values[0].chars().filter(|&c| is_mark(c)).collect();
    candidates.sort_by_key(|&mark| (DIVIDERS.find(mark).unwrap_or(DIVIDERS.len()), mark));
    candidates.dedup();
    candidates.retain(|&mark| values.iter().all(|value| value.contains(mark)));
    let is_regular = |mark: &char| {
        values.iter().all(|value| value.matches(*mark).count() == values[0].matches(*mark).count())
    };
    let regular = candidates.iter().copied().find(is_regular).map(|mark| (mark, true));
    regular.or(candidates.first().map(|&mark| (mark, false)))
}

/// Runs and marks in any order. A mark that only one string has suggests that others may have more.
fn anything_like(values: &[&str]) -> String {
    let in_each: Vec<CharSet> = values.iter().map(|value| marks_in(&[value])).collect();
    let (mut marks, mut letters) = (CharSet::union(&in_each), characters(values));
    let tally = Tally::from_iter(in_each.iter().flat_map(CharSet::chars));
    let rare = marks.chars().filter(|mark| tally.count(mark) == 1).count();
    let has_letters = values.iter().any(|value| value.contains(char::is_alphabetic));
    if has_letters && rare >= 2 {
        return any_number_of(&marks.or(&letters).or(&VISIBLE), values);
    }
    // Words that are joined in one way are likely to be joined in the others, and to have digits.
    if has_letters && marks.meets(&JOINERS) {
        letters = letters.or(&DIGITS);
        if !marks.contains(' ') {
            marks = marks.or(&if rare == 1 { JOINERS } else { USUAL_JOINERS });
        }
    }
    // Words between single spaces are likely to stay so, whatever other marks they have.
    let words: Vec<&str> = values.iter().flat_map(|value| value.split(' ')).collect();
    if words.len() > values.len() && marks.len() > 1 && !words.contains(&"") {
        let word = anything_like(&words);
        return format!("{word}( {word})*");
    }
    let ends = |value: &str| (value.starts_with(is_mark), value.ends_with(is_mark));
    let alternates = |value: &&str| {
        let inner = value.strip_prefix(is_mark).unwrap_or(value);
        let inner = inner.strip_suffix(is_mark).unwrap_or(inner);
        ends(value) == ends(values[0]) && inner.split(is_mark).all(|run| !run.is_empty())
    };
    let has_one_length =
        values.iter().all(|value| value.len() == values[0].len()) && values.len() >= FEWEST_TO_TRUST;
    if marks.is_empty() || has_one_length || !values.iter().all(alternates) {
        return any_number_of(&marks.or(&letters), values);
    }
    let (run, mark) = (repeated(&class(&letters), 1, None), class(&marks));
    match ends(values[0]) {
        (false, false) => format!("{run}({mark}{run})*"),
        (true, false) => format!("({mark}{run})+"),
        (false, true) => format!("({run}{mark})+"),
        (true, true) => format!("({mark}{run})+{mark}"),
    }
}

fn any_number_of(set: &CharSet, values: &[&str]) -> String {
    let lengths = Tally::from_iter(values.iter().map(|value| value.chars().count()));
    let length = values[0].chars().count();
    if lengths.distinct() == 1 && values.len() >= FEWEST_TO_TRUST {
        return repeated(&class(set), length, Some(length));
    }
    repeated(&class(set), usize::from(lengths.count(&0) == 0), None)
}

/// The coarsest pattern: one class.
pub(super) fn one_class(values: &[&str]) -> String {
    let set = marks_in(values).or(&characters(values));
    any_number_of(if set.ranges().count() > MOST_RANGES { &CharSet::ANY } else { &set }, values)
}
