//! Divides the runs that stand at one place of the examples into segments, and decides which are free.
//!
//! A value that repeats suggests a closed set, and stays. Values that all differ suggest an open one.

use std::sync::Arc;

use super::segment::{Divided, Segment, Source};
use super::words::{Words, is_spelt, usual_length};
use super::{codes, numbers, words};
use crate::shape::columns::{group_by, select, transposed};
use crate::shape::reading::{has_digit, pieces, signature};
use crate::shape::tally::{Tally, power};

/// A run with this many pieces, in an arrangement that few others have, is a code such as a hash.
const PIECES_OF_CODE: usize = 5;
/// A beginning is kept if this many different runs, and at least half of them all, share it.
const FEWEST_FOR_PREFIX: usize = 4;
const LONGEST_PREFIX: usize = 64;

pub(super) fn divide(runs: &[&str]) -> Divided {
    let arrangements = group_by(runs.iter().map(|run| signature(run)));
    let has_one_length = usual_length(runs).is_some();
    let is_of_codes = |alike: &[usize]| {
        let (first, is_rare) = (runs[alike[0]], 2 * alike.len() <= runs.len() || runs.len() == 1);
        let is_one_of_many = has_one_length && 5 * alike.len() <= 4 * runs.len();
        is_one_of_many || (is_rare && signature(first).len() >= PIECES_OF_CODE && is_spelt(first))
    };
    let in_codes = arrangements.iter().filter(|alike| is_of_codes(alike));
    let codes = in_codes.map(Vec::len).sum::<usize>();
    let mut divided = if codes > 0 { codes::divide(runs) } else { runs.iter().map(|_| Vec::new()).collect() };
    // Among codes, one that happens to have few pieces is a code too.
    if 2 * codes <= runs.len() {
        for alike in arrangements.iter().filter(|alike| !is_of_codes(alike)) {
            for (&number, segments) in alike.iter().zip(by_pieces(&select(runs, alike))) {
                divided[number] = segments;
            }
        }
    }
    keep_shared_beginnings(runs, &mut divided);
    keep_repeated_codes(runs, &mut divided);
    divided
}

/// The runs all have the same kinds of pieces.
fn by_pieces(runs: &[&str]) -> Divided {
    if !has_digit(runs[0]) {
        return words::divide(runs);
    }
    let mut divided = Divided::from_iter(runs.iter().map(|_| Vec::new()));
    for column in transposed(runs.iter().map(|run| pieces(run))) {
        let more = if has_digit(column[0]) { numbers::divide(&column) } else { words::divide(&column) };
        divided.iter_mut().zip(more).for_each(|(own, more)| own.extend(more));
    }
    divided
}

/// Keeps a beginning that many runs share, such as the `lib` of a library. Numbers have their ranges.
fn keep_shared_beginnings(runs: &[&str], divided: &mut Divided) {
    let distinct: hashbrown::HashSet<&str> = runs.iter().copied().collect();
    let beginnings = Tally::from_iter(distinct.iter().flat_map(|run| beginnings_of(run)));
    let is_shared =
        |beginning: &&str| beginnings.count(beginning) >= FEWEST_FOR_PREFIX.max(distinct.len().div_ceil(2));
    for (run, segments) in runs.iter().zip(divided) {
        let mut left = beginnings_of(run).take_while(is_shared).count();
        for segment in segments {
            match &mut segment.source {
                Source::Word { kept, .. } => *kept = left,
                Source::Character(_) if left > 0 => segment.is_free = false,
                _ => {}
            }
            left = left.saturating_sub(segment.text.chars().count());
        }
    }
}

fn beginnings_of(run: &str) -> impl Iterator<Item = &str> {
    run.char_indices().take(LONGEST_PREFIX).map(|(at, c)| &run[..at + c.len_utf8()])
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
