//! Judges the outputs of another generator, such as a language model, against a target.

use super::breadth::{Breadth, breadth};
use crate::automaton::{Operand, Run};
use crate::error::{LimitReached, Result, merge_shortfalls};
use crate::language::{Language, Matcher, Sampling, StringSet};
use crate::limits::{Limits, allowance};
use crate::text::abridge;

const INVALID_SHOWN: usize = 5;
const LONGEST_SHOWN: usize = 200;

/// Takes outputs one at a time, in memory that grows only with the distinct valid ones.
///
/// ```
/// use limitgen::analysis::Scorer;
/// use limitgen::{Language, Limits, Sampling};
///
/// let examples = ["10", "11"].into_iter().collect();
/// let mut scorer = Scorer::new(&Language::new("[0-9]{2}")?, examples, &Limits::default())?;
/// for (line, output) in (1..).zip(["10", "12", "12", "x"]) {
///     scorer.add(line, output)?;
/// }
/// let score = scorer.finish(Sampling::default())?;
/// assert_eq!((score.outputs, score.valid, score.distinct, score.new), (4, 3, 2, 1));
/// # Ok::<(), limitgen::Error>(())
/// ```
pub struct Scorer {
    target: Language,
    matcher: Matcher,
    examples: StringSet,
    limits: Limits,
    valid: StringSet,
    /// How often each valid string came.
    counts: Vec<u64>,
    score: Score,
}

/// Each count is a part of the one before.
#[derive(Clone, Debug, Default, serde::Serialize)]
#[non_exhaustive]
pub struct Score {
    /// All outputs.
    pub outputs: u64,
    /// Those in the target.
    pub valid: u64,
    /// Of those, the distinct ones.
    pub distinct: u64,
    /// Of those, the ones that are not examples.
    pub new: u64,
    /// The first few outputs that are not in the target.
    pub invalid: Vec<Invalid>,
    /// `None` if no output is valid, or the target's DFA passes the limits.
    pub breadth: Option<Breadth>,
    /// The limits that left the breadth, or a position, unknown.
    pub limits_reached: Vec<LimitReached>,
}

/// An output that is not in the target.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Invalid {
    /// Its line.
    pub line: usize,
    /// The output, cut short if it is very long.
    pub string: String,
    /// The position, from 1, of the first character with which no string of the target continues. It is
    /// one past the end if the output stops too early, and `None` if finding it passes the limits.
    pub position: Option<usize>,
}

impl Scorer {
    /// `examples` are the strings that the generator was shown.
    ///
    /// # Errors
    /// Only [`Error::Cancelled`](crate::Error::Cancelled).
    pub fn new(target: &Language, examples: StringSet, limits: &Limits) -> Result<Self> {
        let (target, matcher, limits) = (target.clone(), target.matcher(limits)?, limits.clone());
        Ok(Self {
            target,
            matcher,
            examples,
            limits,
            valid: StringSet::default(),
            counts: Vec::new(),
            score: Score::default(),
        })
    }

    /// Takes the output on one line.
    ///
    /// # Errors
    /// A limit.
    pub fn add(&mut self, line: usize, output: &str) -> Result<()> {
        if !self.matcher.matches(output)? {
            return self.add_invalid(line, output, "");
        }
        self.score.outputs += 1;
        self.score.valid += 1;
        let position = self.valid.insert_full(output);
        if position == self.counts.len() {
            self.counts.push(0);
            self.score.distinct += 1;
            self.score.new += u64::from(!self.examples.contains(output));
        }
        self.counts[position] += 1;
        Ok(())
    }

    /// Takes an output that is known not to be in the target, such as one that is not valid Unicode.
    /// It is `sound` up to the damage, and `damaged` shows the rest.
    ///
    /// # Errors
    /// Only [`Error::Cancelled`](crate::Error::Cancelled).
    pub fn add_invalid(&mut self, line: usize, sound: &str, damaged: &str) -> Result<()> {
        self.score.outputs += 1;
        if self.score.invalid.len() == INVALID_SHOWN {
            return Ok(());
        }
        let budget = self.limits.budget();
        let run = budget.within(allowance::SCORE_ONE_POSITION, || {
            Operand::built(self.target.automaton(&budget)?.as_ref()).run(sound, &budget)
        })?;
        merge_shortfalls(&mut self.score.limits_reached, budget.take_shortfalls());
        let position =
            run.map(|run| if let Run::StuckAt(read) = run { read + 1 } else { sound.chars().count() + 1 });
        self.score.invalid.push(Invalid {
            line,
            string: abridge(&[sound, damaged].concat(), LONGEST_SHOWN),
            position,
        });
        Ok(())
    }

    /// The score. Of `sampling`, the seed and the choice of characters apply to the uniform samples
    /// that the outputs are compared with.
    ///
    /// # Errors
    /// Only [`Error::Cancelled`](crate::Error::Cancelled).
    pub fn finish(mut self, sampling: Sampling) -> Result<Score> {
        if !self.valid.is_empty() {
            let budget = self.limits.budget();
            let measure = || breadth(&self.target, &self.valid, &self.counts, sampling, &budget);
            self.score.breadth = budget.within(allowance::SCORE_BREADTH, measure)?;
            merge_shortfalls(&mut self.score.limits_reached, budget.take_shortfalls());
        }
        Ok(self.score)
    }
}
