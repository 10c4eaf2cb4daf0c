//! Making a new string from a plan, with as many of its segments replaced as a set allows.

use std::ops::Range;

use rand::RngExt;

use super::plan::Plan;
use super::segment::Boldness;
use crate::error::Result;
use crate::language::Random;
use crate::language::alphabet::below;

/// How many versions of one proposal are tested at most.
const MOST_TESTS: usize = 96;
/// How often one segment is drawn before it is left as it was.
const TRIES_FOR_ONE: usize = 3;
const MOST_REFUSALS: u8 = 4;
/// The chance that the last segment that can be bolder is the one, and else the one before it, and so on.
const LAST_IS_BOLDEST: f64 = 0.6;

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

/// For each segment of one plan, how often in a row one set has refused its replacement.
#[derive(Clone, Default)]
pub(crate) struct Refusals(Vec<u8>);

impl Refusals {
    /// Each refusal quarters the chance that a segment is tried again, which spares most tests.
    fn is_worth_trying(&self, segment: usize, random: &mut Random) -> bool {
        self.0[segment] == 0 || below(1 << (2 * self.0[segment]), random) == 0
    }

    fn record(&mut self, segment: usize, was_accepted: bool) {
        self.0[segment] = if was_accepted { 0 } else { MOST_REFUSALS.min(self.0[segment] + 1) };
    }
}

impl Plan {
    /// Replaces as many segments as `accepts` allows. It is asked about all the replacements at once, and
    /// where it refuses, about each half of them. The result is the last string that it accepted.
    pub fn propose(
        &self,
        boldness: Boldness,
        random: &mut Random,
        work: &mut Workspace,
        refusals: &mut Refusals,
        mut accepts: impl FnMut(&str) -> Result<bool>,
    ) -> Result<Option<String>> {
        self.choose_changes(boldness, random, &mut work.changes);
        refusals.0.resize(self.segments.len(), 0);
        let any_change = work.changes.get(below(work.changes.len().max(1), random)).copied();
        work.changes.retain(|&(segment, _)| refusals.is_worth_trying(segment, random));
        if work.changes.is_empty() {
            work.changes.extend(any_change);
        }
        work.drawn.clear();
        work.replacements.clear();
        work.replacements.resize(self.segments.len(), None);
        work.blocks.clear();
        work.blocks.push(0..work.changes.len());
        let (mut accepted, mut tests) = (None, 0);
        while let Some(block) = work.blocks.pop().filter(|_| tests < MOST_TESTS) {
            let mut passes = false;
            for _ in 0..if block.len() == 1 { TRIES_FOR_ONE } else { 1 } {
                tests += 1;
                self.replace(block.clone(), random, work);
                passes = self.ties.mend(&mut work.candidate, boldness <= Boldness::Mixed)
                    && accepts(&work.candidate)?;
                if passes {
                    break;
                }
            }
            if passes || block.len() == 1 {
                work.changes[block.clone()].iter().for_each(|&(segment, _)| refusals.record(segment, passes));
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
            Boldness::Mixed | Boldness::Open => gaining().nth(below(gaining().count().max(1), random)),
            _ => gaining().rfind(|_| random.random_bool(LAST_IS_BOLDEST)).or(gaining().next_back()),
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
