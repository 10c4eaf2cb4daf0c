//! An example as segments, and making a new string of them.

use std::ops::Range;
use std::sync::Arc;

use rand::RngExt;

use super::known::{before_padding, telephone_network};
use super::segment::{Boldness, Digit, Segment, Source};
use super::ties::Ties;
use crate::error::Result;
use crate::language::Random;
use crate::shape::calendar::{Role, Written};

/// How many versions of one proposal are tested at most.
const MOST_TESTS: usize = 96;
/// Words that are equal in fewer examples than this may be so by chance.
const FEWEST_FOR_EQUAL_WORDS: usize = 3;

pub(super) struct Plan {
    segments: Vec<Segment>,
    ties: Arc<Ties>,
}

/// Buffers that one proposal after another reuses.
#[derive(Default)]
pub(crate) struct Workspace {
    /// The segments to replace, with how boldly.
    changes: Vec<(usize, Boldness)>,
    /// Every replacement so far, and where each segment's present one is.
    drawn: String,
    replacements: Vec<Option<Range<usize>>>,
    /// Stretches of `changes` that are still to be made.
    blocks: Vec<Range<usize>>,
    candidate: String,
}

impl Plan {
    /// `countries` are the bytes at which all examples have the code of one.
    pub fn new(example: &str, segments: Vec<Segment>, ties: &Arc<Ties>, countries: &[Range<usize>]) -> Self {
        let mut plan = Self { segments, ties: ties.clone() };
        let cut = ties.cut(example);
        let bytes = |piece: usize| cut.bytes(&(piece..piece + 1));
        for part in ties
            .calendars
            .iter()
            .filter(|calendar| calendar.parts.len() > 1)
            .flat_map(|calendar| &calendar.parts)
        {
            for segment in plan.segments_in(bytes(part.piece)) {
                segment.take_role(part.role, part.written);
            }
        }
        for &(short, long) in &ties.prefixes {
            let shared = bytes(short).len();
            if shared < bytes(long).len() || ties.examples >= FEWEST_FOR_EQUAL_WORDS {
                plan.keep(bytes(short));
                plan.keep(bytes(long).start..bytes(long).start + shared);
            }
        }
        for (piece, texts) in &ties.independent {
            for segment in
                plan.segments_in(bytes(*piece)).filter(|segment| segment.text.len() == bytes(*piece).len())
            {
                if !segment.is_free && !matches!(segment.source, Source::Fixed) {
                    segment.swaps = Some(texts.clone());
                }
            }
        }
        for code in countries {
            plan.segments_in(code.clone()).for_each(|segment| segment.is_free = false);
        }
        before_padding(example).into_iter().for_each(|last| plan.keep(last));
        plan.keep_telephone_network();
        plan
    }

    /// The segments that lie within these bytes of the example.
    fn segments_in(&mut self, bytes: Range<usize>) -> impl Iterator<Item = &mut Segment> {
        let mut end = 0;
        self.segments.iter_mut().filter(move |segment| {
            end += segment.text.len();
            bytes.start + segment.text.len() <= end && end <= bytes.end
        })
    }

    /// Keeps these bytes as they are.
    fn keep(&mut self, bytes: Range<usize>) {
        let mut start = 0;
        for segment in &mut self.segments {
            let end = start + segment.text.len();
            match &mut segment.source {
                Source::Word { kept, .. } if start == bytes.start && bytes.end < end && segment.is_free => {
                    *kept = segment.text[..bytes.len()].chars().count().max(*kept);
                }
                // A constant may still be given up in the end.
                Source::Word { column, .. } if !column.varies() => {}
                _ if start < bytes.end && bytes.start < end => *segment = Segment::fixed(&segment.text),
                _ => {}
            }
            start = end;
        }
    }

    fn keep_telephone_network(&mut self) {
        if let [plus, number] = &mut self.segments[..]
            && &*plus.text == "+"
            && let Some(kept) = telephone_network(&number.text)
            && let Source::Number { digits, .. } = &mut number.source
        {
            *digits = vec![Digit::Kept; kept];
        }
    }

    pub fn gains_from(&self, boldness: Boldness) -> bool {
        self.segments.iter().any(|segment| segment.gains_from(boldness))
    }

    /// Replaces as many segments as `accepts` allows. It is asked about all the replacements at once, and
    /// where it refuses, about each half of them. The result is the last string that it accepted.
    pub fn propose(
        &self,
        boldness: Boldness,
        random: &mut Random,
        work: &mut Workspace,
        mut accepts: impl FnMut(&str) -> Result<bool>,
    ) -> Result<Option<String>> {
        self.choose_changes(boldness, random, &mut work.changes);
        work.drawn.clear();
        work.replacements.clear();
        work.replacements.resize(self.segments.len(), None);
        work.blocks.clear();
        work.blocks.push(0..work.changes.len());
        let (mut accepted, mut tests) = (None, 0);
        while let Some(block) = work.blocks.pop().filter(|_| tests < MOST_TESTS) {
            let mut passes = false;
            for _ in 0..if block.len() == 1 { 3 } else { 1 } {
                tests += 1;
                self.replace(block.clone(), random, work);
                passes = self.ties.mend(&mut work.candidate, boldness <= Boldness::Mixed)
                    && accepts(&work.candidate)?;
                if passes {
                    break;
                }
            }
            if passes {
                accepted = Some(work.candidate.clone());
                continue;
            }
            work.changes[block.clone()].iter().for_each(|&(segment, _)| work.replacements[segment] = None);
            if block.len() > 1 {
                let middle = block.start + block.len() / 2;
                work.blocks.extend([middle..block.end, block.start..middle]);
            }
        }
        Ok(accepted)
    }

    /// One segment gets the full boldness, and the others some of it.
    fn choose_changes(&self, boldness: Boldness, random: &mut Random, changes: &mut Vec<(usize, Boldness)>) {
        let gaining = || (0..self.segments.len()).filter(|&at| self.segments[at].gains_from(boldness));
        // What counts up usually stands last.
        let boldest = match boldness {
            Boldness::Usual => None,
            Boldness::Mixed | Boldness::Open => {
                gaining().nth(random.random_range(0..gaining().count().max(1) as u32) as usize)
            }
            _ => gaining().rfind(|_| random.random_bool(0.6)).or(gaining().next_back()),
        };
        changes.clear();
        for (at, segment) in self.segments.iter().enumerate() {
            let milder = [boldness, Boldness::Open, Boldness::Mixed].into_iter().find(|&other| {
                Boldness::Usual < other
                    && other <= boldness
                    && segment.gains_from(other)
                    && random.random_bool(0.5)
            });
            match milder {
                _ if boldest == Some(at) => changes.push((at, boldness)),
                Some(other) => changes.push((at, other)),
                None if segment.gains_from(Boldness::Usual) => changes.push((at, Boldness::Usual)),
                None => {}
            }
        }
    }

    /// Draws a block of the changes, and writes the candidate.
    fn replace(&self, block: Range<usize>, random: &mut Random, work: &mut Workspace) {
        for &(segment, boldness) in &work.changes[block] {
            let start = work.drawn.len();
            self.segments[segment].draw(boldness, random, &mut work.drawn);
            work.replacements[segment] = Some(start..work.drawn.len());
        }
        work.candidate.clear();
        for (segment, replacement) in self.segments.iter().zip(&work.replacements) {
            work.candidate.push_str(replacement.clone().map_or(&segment.text, |bytes| &work.drawn[bytes]));
        }
    }
}

impl Segment {
    fn take_role(&mut self, role: Role, written: Written) {
        match (&mut self.source, written) {
            (_, Written::Name(_)) if role != Role::Month => *self = Self::fixed(&self.text),
            (Source::Word { column, .. }, Written::Name(names)) => {
                (self.is_free, self.source) = (column.varies(), Source::Name(names));
            }
            (Source::Character(_), Written::Name(_)) => *self = Self::fixed(&self.text),
            (Source::Number { in_calendar, .. }, Written::Number)
                if !matches!(role, Role::Year | Role::ShortYear) =>
            {
                *in_calendar = Some(role.values());
            }
            _ => {}
        }
    }
}
