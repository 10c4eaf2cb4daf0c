//! Judges one player's moves against the target, by automata and not by sampling.

use bit_set::BitSet;
use hashbrown::HashMap;
use num_rational::Ratio;

use super::coverage::{Coverage, Lacked};
use super::density::Density;
use super::excess::Excess;
use super::{Mistake, Turn};
use crate::error::Result;
use crate::family::{Family, Member};
use crate::generator::{Fraction, Groups, Options, Output};
use crate::language::Size;
use crate::limits::Budget;
use crate::oracle::{Seen, Selection};
use crate::session::{Outcome, Session};

pub(super) struct Referee {
    family: Family,
    target: Member,
    repeats: bool,
    /// The groups, and the number of inputs in each.
    groups: Option<(Groups, Vec<u64>)>,
    /// All inputs and all outputs.
    seen: Seen,
    coverage: Coverage,
    density: Density,
    /// That of the latest set.
    excess: Option<Excess>,
    same_as_target: HashMap<usize, bool>,
    last_scope: usize,
    last_fitting: Vec<usize>,
}

impl Referee {
    pub fn new(
        family: &Family,
        target: &Member,
        repeats: bool,
        options: &Options,
        budget: &Budget,
    ) -> Result<Self> {
        let coverage = Coverage::new(family, &target.language, budget);
        Ok(Self {
            family: family.clone(),
            target: target.clone(),
            repeats,
            groups: options.groups.clone().map(|groups| (groups, Vec::new())),
            seen: Seen::default(),
            coverage: coverage.map_err(|error| error.about("listing the target's first strings"))?,
            density: Density::new(&target.language, budget)?,
            excess: None,
            same_as_target: HashMap::new(),
            last_scope: 0,
            last_fitting: Vec::new(),
        })
    }

    pub fn judge(
        &mut self,
        round: usize,
        input: &str,
        outcome: &Outcome,
        session: &Session,
        budget: &Budget,
    ) -> Result<Turn> {
        let decision = &outcome.decision;
        let written = outcome.output.as_deref().filter(|_| outcome.is_text());
        self.seen.examples.insert(input);
        self.coverage.take_round(input, written);
        let unshown_output = written.filter(|output| !self.seen.examples.contains(output));
        let mut turn = Turn {
            round,
            algorithm: session.generator().name().to_owned(),
            input: input.to_owned(),
            distinct: self.seen.examples.len(),
            output: outcome.output.clone(),
            identifier: session.generator().manner().identifies,
            fallback: outcome.fallback,
            guess: decision.guess,
            query: outcome.query.as_ref().map(|(query, _)| query.clone()),
            answer: outcome.query.as_ref().map(|&(_, answer)| answer),
            distribution: outcome.distribution.clone(),
            representative: self.is_representative(outcome, budget)?,
            density: self.density.after_round(unshown_output, budget)?,
            ..Turn::default()
        };
        turn.mistake = match (turn.identifier, decision.guess, written) {
            (true, Some(guess), _) if self.is_target(guess, budget)? => None,
            (true, ..) => Some(Mistake::Guess),
            (false, _, Some(output)) => self.mistake_in(output, budget)?,
            (false, ..) if outcome.output.is_some() => Some(Mistake::Invalid),
            (false, ..) => Some(Mistake::Pass),
        };
        turn.correct = turn.mistake.is_none();
        match &decision.output {
            Output::Draw(set) => {
                turn.kept.clone_from(&set.languages);
                turn.closure = decision.is_closure && !outcome.fallback;
                self.judge_set(set, &mut turn, budget)?;
            }
            Output::Mixture(parts) => {
                turn.kept = parts.first().map(|(set, _)| set.languages.clone()).unwrap_or_default();
                let mut all_valid = true;
                for (string, _) in &outcome.distribution {
                    all_valid &= self.mistake_in(string, budget)?.is_none();
                }
                turn.safe = Some(all_valid);
                turn.breadth =
                    self.coverage.of(&Selection::of(turn.kept.clone()), &self.seen, budget)?.breadth;
            }
            _ => turn.kept.extend(decision.guess),
        }
        self.note_languages(session, &mut turn);
        if let Some(output) = written {
            self.seen.outputs.insert(output);
        }
        Ok(turn)
    }

    fn mistake_in(&self, output: &str, budget: &Budget) -> Result<Option<Mistake>> {
        if !self.target.language.contains(output, budget)? {
            return Ok(Some(Mistake::Invalid));
        }
        let used =
            self.seen.examples.contains(output) || (!self.repeats && self.seen.outputs.contains(output));
        Ok(used.then_some(Mistake::Copy))
    }

    fn is_target(&mut self, guess: usize, budget: &Budget) -> Result<bool> {
        if !self.same_as_target.contains_key(&guess) {
            let same = guess == self.target.index
                || self.family.language(guess)?.equals(&self.target.language, budget)?;
            self.same_as_target.insert(guess, same);
        }
        Ok(self.same_as_target[&guess])
    }

    fn note_languages(&mut self, session: &Session, turn: &mut Turn) {
        let (scope, fitting) = session.view();
        let last_fitting = std::mem::replace(&mut self.last_fitting, fitting.to_vec());
        let could_drop_out = last_fitting.into_iter().chain(self.last_scope + 1..=scope);
        turn.refuted = could_drop_out.filter(|index| fitting.binary_search(index).is_err()).collect();
        self.last_scope = scope;
        let kept: BitSet = turn.kept.iter().copied().collect();
        turn.skipped =
            fitting.iter().copied().filter(|&index| !turn.closure && !kept.contains(index)).collect();
        turn.scope = scope;
    }

    /// Validity and coverage, the two conditions of exhaustive generation.
    fn judge_set(&mut self, set: &Selection, turn: &mut Turn, budget: &Budget) -> Result<()> {
        turn.wrong_ahead = self.wrong_ahead(set, budget)?;
        turn.safe = turn.wrong_ahead.as_ref().map(|wrong| *wrong == Size::from(0));
        let covered = self.coverage.of(set, &self.seen, budget)?;
        turn.breadth = covered.breadth;
        (turn.covered, turn.missed) = match covered.least_lacked {
            Lacked::Nothing => (Some(true), None),
            Lacked::String(string) => (Some(false), Some(string)),
            Lacked::Unknown if covered.lacks_some => (Some(false), None),
            Lacked::Unknown => (None, None),
        };
        Ok(())
    }

    fn wrong_ahead(&mut self, set: &Selection, budget: &Budget) -> Result<Option<Size>> {
        if set.languages.contains(&self.target.index) {
            return Ok(Some(0.into()));
        }
        let excess = match self.excess.take() {
            Some(known) if known.set == *set => known,
            _ => Excess::new(set, &self.family, &self.target.language, budget)?,
        };
        self.excess.insert(excess).unused(&self.seen, self.repeats, budget)
    }

    /// Whether each group's chance is within the tolerance of its share of the inputs.
    fn is_representative(&mut self, outcome: &Outcome, budget: &Budget) -> Result<Option<bool>> {
        let Some((groups, counts)) = &mut self.groups else { return Ok(None) };
        groups.count(&self.seen.examples, counts, budget)?;
        let shares: Vec<Fraction> =
            counts.iter().map(|&count| Fraction::new(count, self.seen.examples.len() as u64)).collect();
        let mut chances = vec![Fraction::default(); counts.len()];
        match (&outcome.decision.output, &outcome.output) {
            (Output::Examples, _) => chances.clone_from(&shares),
            (Output::Mixture(_), _) => {
                for (string, chance) in &outcome.distribution {
                    chances[groups.of(string, budget)?].0 += chance.0;
                }
            }
            (Output::Invalid(_), _) | (_, None) => return Ok(Some(false)),
            (_, Some(output)) => chances[groups.of(output, budget)?] = Fraction::new(1, 1),
        }
        let is_close = |(a, b): (&Fraction, &Fraction)| a.max(b).0 - a.min(b).0 <= groups.tolerance.0;
        let total: Ratio<u64> = chances.iter().map(|chance| chance.0).sum();
        Ok(Some(total == 1.into() && chances.iter().zip(&shares).all(is_close)))
    }
}
