//! Which pieces that repeat could be swapped between examples without breaking a tie.

use std::sync::Arc;

use crate::shape::reading::{Cut, Kind};
use crate::shape::tally::Tally;

/// With fewer examples, or fewer pairs of them that agree on a piece, a tie would not show.
const FEWEST_EXAMPLES: usize = 10;
const FEWEST_PAIRS: usize = 8;
/// The work grows with the examples and the square of the pieces, so only this many are looked at.
const MOST_EXAMPLES: usize = 200;
const MOST_PIECES: usize = 24;
/// Two pieces are tied if agreeing on one closes this much of the gap to always agreeing on the other.
const TIED: f64 = 0.25;

/// Each piece that varies and is tied to no other, with its texts.
pub(super) fn independent_pieces(cuts: &[Cut]) -> Vec<(usize, Arc<[Box<str>]>)> {
    let rows = &cuts[..cuts.len().min(MOST_EXAMPLES)];
    let texts = |piece: usize| rows.iter().map(move |cut| cut.piece(piece));
    let varies = |&piece: &usize| {
        rows[0].kind(piece) != Kind::Mark && texts(piece).any(|text| text != rows[0].piece(piece))
    };
    let varying: Vec<usize> = (0..rows[0].len()).filter(varies).collect();
    if rows.len() < FEWEST_EXAMPLES || varying.len() > MOST_PIECES {
        return Vec::new();
    }
    let all_pairs = (rows.len() * (rows.len() - 1) / 2) as f64;
    let says_something = |given: usize, of_other: &dyn Fn(&Cut) -> String| {
        let on_given = Tally::from_iter(texts(given)).equal_pairs();
        let on_both = Tally::from_iter(texts(given).zip(rows.iter().map(of_other))).equal_pairs();
        let by_chance = Tally::from_iter(rows.iter().map(of_other)).equal_pairs() as f64 / all_pairs;
        on_given > 0 && on_both as f64 / on_given as f64 - by_chance > TIED * (1.0 - by_chance)
    };
    // A word can also decide how large a number is, so lengths are compared too.
    let decides = |given: usize, other: usize| {
        says_something(given, &|cut| cut.piece(other).into())
            || says_something(given, &|cut| cut.piece(other).len().to_string())
    };
    let repeats = |piece: usize| Tally::from_iter(texts(piece)).equal_pairs() >= FEWEST_PAIRS;
    let is_independent = |&piece: &usize| {
        let is_tied = |&other: &usize| {
            other != piece && (decides(piece, other) || (repeats(other) && decides(other, piece)))
        };
        repeats(piece) && !varying.iter().any(is_tied)
    };
    let all_texts = |piece: usize| (piece, cuts.iter().map(|cut| cut.piece(piece).into()).collect());
    varying.iter().copied().filter(is_independent).map(all_texts).collect()
}
