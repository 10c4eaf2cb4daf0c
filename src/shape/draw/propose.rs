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
/// How often one segment is drawn before it is left as it was, unless it was refused the last time.
const TRIES_FOR_ONE: usize = 3;
const MOST_REFUSALS: u8 = 4;
/// The chance that the last segment that can be bolder is the one, and else the one before it, and so on.
const LAST_IS_BOLDEST: f64 = 0.6;

/// Buffers that one proposal after another reuses.
#[derive(Default)]
pub(crate) struct Workspace {
    /// The segments to replace, with how boldly.
    changes: Vec<(usize, Boldness)>,
    /// Every replacement so far, and where the present one of each change is.
    drawn: String,
    replacements: Vec<Option<Range<usize>>>,
    /// Stretches of `changes` that are still to be made.
    blocks: Vec<Range<usize>>,
    candidate: String,
}

/// What one set has taught about one plan at one boldness.
#[derive(Clone, Default)]
pub(crate) struct Refusals {
    /// For each segment, how often in a row the set has refused its replacement.
    in_a_row: Vec<u8>,
    changeable: Vec<Changeable>,
}

/// A segment that gains from the boldness at hand or a milder one, and from which.
#[derive(Clone)]
struct Changeable {
    segment: usize,
    gains: [bool; 4],
}

/// The order of [`Changeable::gains`].
fn from_boldest(boldness: Boldness) -> [Boldness; 4] {
    [boldness, Boldness::Open, Boldness::Mixed, Boldness::Usual]
}

impl Refusals {
    /// Each refusal quarters the chance that a segment is tried again, which spares most tests.
    fn is_worth_trying(&self, segment: usize, random: &mut Random) -> bool {
        self.in_a_row[segment] == 0 || below(1 << (2 * self.in_a_row[segment]), random) == 0
    }

    fn record(&mut self, segment: usize, was_accepted: bool) {
        self.in_a_row[segment] = if was_accepted { 0 } else { MOST_REFUSALS.min(self.in_a_row[segment] + 1) };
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
        if refusals.in_a_row.is_empty() {
            *refusals =
                Refusals { in_a_row: vec![0; self.segments.len()], changeable: self.changeable(boldness) };
        }
        choose_changes(&refusals.changeable, boldness, random, &mut work.changes);
        let any_change = work.changes.get(below(work.changes.len().max(1), random)).copied();
        work.changes.retain(|&(segment, _)| refusals.is_worth_trying(segment, random));
        if work.changes.is_empty() {
            work.changes.extend(any_change);
        }
        work.drawn.clear();
        work.replacements.clear();
        work.replacements.resize(work.changes.len(), None);
        work.blocks.clear();
        work.blocks.push(0..work.changes.len());
        let (mut accepted, mut tests) = (None, 0);
        while let Some(block) = work.blocks.pop().filter(|_| tests < MOST_TESTS) {
            let mut passes = false;
            let is_hopeful =
                matches!(work.changes[block.clone()], [(segment, _)] if refusals.in_a_row[segment] == 0);
            for _ in 0..if is_hopeful { TRIES_FOR_ONE } else { 1 } {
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
            work.replacements[block.clone()].fill(None);
            if block.len() > 1 {
                let middle = block.start + block.len() / 2;
                work.blocks.extend([middle..block.end, block.start..middle]);
            }
        }
        Ok(accepted)
    }

    fn changeable(&self, boldness: Boldness) -> Vec<Changeable> {
        let all = self.segments.iter().enumerate().map(|(at, segment)| Changeable {
            segment: at,
            gains: from_boldest(boldness).map(|other| other <= boldness && segment.gains_from(other)),
        });
        all.filter(|changeable| changeable.gains.contains(&true)).collect()
    }

    /// Draws a block of the changes, and writes the candidate.
    fn replace(&self, block: Range<usize>, random: &mut Random, work: &mut Workspace) {
        for change in block {
            let ((segment, boldness), start) = (work.changes[change], work.drawn.len());
            self.segments[segment].draw(boldness, random, &mut work.drawn);
            work.replacements[change] = Some(start..work.drawn.len());
        }
        work.candidate.clear();
        let mut copied = 0;
        for (&(segment, _), replacement) in work.changes.iter().zip(&work.replacements) {
            let Some(bytes) = replacement.clone() else { continue };
            work.candidate.extend([&self.example[copied..self.starts[segment]], &work.drawn[bytes]]);
            copied = self.starts[segment] + self.segments[segment].text.len();
        }
        work.candidate.push_str(&self.example[copied..]);
    }
}

/// One segment gets the full boldness, and the others some of it.
fn choose_changes(
    changeable: &[Changeable],
    boldness: Boldness,
    random: &mut Random,
    changes: &mut Vec<(usize, Boldness)>,
) {
    let gaining = || changeable.iter().filter(|one| one.gains[0]).map(|one| one.segment);
    // What counts up usually stands last.
    let boldest = match boldness {
        Boldness::Usual => None,
        Boldness::Mixed | Boldness::Open => gaining().nth(below(gaining().count().max(1), random)),
        _ => gaining().rfind(|_| random.random_bool(LAST_IS_BOLDEST)).or(gaining().next_back()),
    };
    changes.clear();
    for &Changeable { segment, gains } in changeable {
        let mut gainful =
            from_boldest(boldness).into_iter().zip(gains).filter(|&(_, gains)| gains).map(|(other, _)| other);
        let milder = gainful.find(|&other| other == Boldness::Usual || random.random_bool(0.5));
        changes.extend(
            if boldest == Some(segment) { Some(boldness) } else { milder }.map(|chosen| (segment, chosen)),
        );
    }
}
