//! One round: ask the generator for its move, and turn the move into a string.

use rand::RngExt;

use super::{Mode, Session};
use crate::error::Result;
use crate::generator::{Fraction, Generator, Move, Output, Round};
use crate::language::Language;
use crate::language::alphabet::below;
use crate::limits::Budget;
use crate::oracle::{Oracle, Order, Selection};

/// A round's move and what came of it.
pub(crate) struct Outcome {
    pub decision: Move,
    pub output: Option<String>,
    /// The generator had no answer from the family's languages.
    pub fallback: bool,
    pub query: Option<(String, bool)>,
    /// The strings of a mixture with their chances.
    pub distribution: Vec<(String, Fraction)>,
}

impl Outcome {
    pub fn is_text(&self) -> bool {
        !matches!(self.decision.output, Output::Invalid(_))
    }
}

impl Session {
    /// One round of a game. The generator's query is answered from `target`.
    pub(crate) fn play(&mut self, target: &Language, budget: &Budget) -> Result<Outcome> {
        let mut query = None;
        if let Some(asked) = self.ask(budget, |generator, round, oracle| generator.query(round, oracle))? {
            let answer = target.contains(&asked, budget)?;
            self.scope.fitting.take_answer(asked.clone(), answer, self.oracle.as_mut(), budget)?;
            query = Some((asked, answer));
        }
        let decision = self.decide(budget)?;
        let mut outcome = Outcome { query, ..self.resolve(decision, budget)? };
        if outcome.output.is_none()
            && !self.manner.identifies
            && !matches!(outcome.decision.output, Output::Pass)
        {
            self.fall_back(&mut outcome, budget)?;
        }
        if let Some(output) = &outcome.output
            && outcome.is_text()
            && (self.manner.writes_in_order() || self.mode == Mode::Game { repeats: false })
        {
            self.seen.outputs.insert(output);
        }
        Ok(outcome)
    }

    /// Writes the least unused string of all, as the papers do.
    fn fall_back(&mut self, outcome: &mut Outcome, budget: &Budget) -> Result<()> {
        let universe = match &self.universe {
            Some(known) => known,
            None => self.universe.insert(Selection::within(Language::star(self.family.characters(budget)?))),
        };
        outcome.output = self.oracle.pick(universe, Order::Least, &self.seen, budget)?;
        outcome.decision.output = Output::Draw(universe.clone());
        outcome.fallback = true;
        Ok(())
    }

    pub(super) fn catch_up(&mut self, budget: &Budget) -> Result<()> {
        if !self.family.is_numbered() || self.manner.ignores_family {
            return Ok(());
        }
        let last = self.horizon.saturating_add(self.manner.scope_in(self.inputs));
        self.scope.catch_up(&self.family, last, &self.seen.examples, self.oracle.as_mut(), budget)
    }

    fn ask<T>(
        &mut self,
        budget: &Budget,
        ask: impl FnOnce(&mut dyn Generator, &Round, &mut dyn Oracle) -> Result<T>,
    ) -> Result<T> {
        self.catch_up(budget)?;
        let round = Round {
            number: self.inputs,
            input: self.last_input.map(|position| &self.seen.examples[position]),
            seen: &self.seen,
            horizon: self.horizon,
            scope: self.scope.last(),
            fitting: &self.scope.shown,
            noise: self.options.noise,
            answers: &self.scope.fitting.answers,
            budget,
        };
        ask(self.generator.as_mut(), &round, self.oracle.as_mut())
    }

    pub(super) fn decide(&mut self, budget: &Budget) -> Result<Move> {
        let mut decision = self.ask(budget, |generator, round, oracle| generator.play(round, oracle))?;
        // A generator that gave up on some languages kept as many as it could find one string in. The
        // pick may need more than one string, and then more of them go.
        if let Output::Draw(set) = &mut decision.output
            && !decision.abandoned.is_empty()
        {
            let affordable = self.picker.affordable(set, &self.seen, self.oracle.as_mut(), budget)?;
            decision.abandoned.extend(set.languages.drain(affordable..));
        }
        self.record.abandoned = self.record.abandoned.max(decision.abandoned.len());
        self.record.passed_over = self.record.passed_over.max(self.scope.passed_over());
        self.record.provisional |= decision.provisional;
        Ok(decision)
    }

    /// Turns the move into a string.
    pub(super) fn resolve(&mut self, decision: Move, budget: &Budget) -> Result<Outcome> {
        let (mut fallback, mut distribution) = (false, Vec::new());
        let output = match &decision.output {
            Output::Draw(set) => self.picker.pick(set, &self.seen, self.oracle.as_mut(), budget)?,
            Output::String(string) | Output::Invalid(string) => Some(string.clone()),
            Output::NoAnswer | Output::Pass => None,
            Output::Examples => {
                fallback = true;
                self.random_example()
            }
            Output::Mixture(parts) => {
                fallback = parts.iter().all(|(set, _)| set.languages.is_empty());
                for (set, chance) in parts {
                    if let Some(string) = self.picker.pick(set, &self.seen, self.oracle.as_mut(), budget)? {
                        distribution.push((string, *chance));
                    }
                }
                self.draw_from(&distribution)
            }
        };
        Ok(Outcome { decision, output, fallback, query: None, distribution })
    }

    fn random_example(&mut self) -> Option<String> {
        let examples = &self.seen.examples;
        if examples.is_empty() {
            return None;
        }
        Some(examples[below(examples.len(), &mut self.picker.random)].to_owned())
    }

    fn draw_from(&mut self, distribution: &[(String, Fraction)]) -> Option<String> {
        let denominator =
            distribution.iter().fold(1, |common, (_, chance)| num_integer::lcm(common, chance.parts().1));
        let point = Fraction::new(self.picker.random.random_range(0..denominator), denominator);
        let mut reached = Fraction::default();
        for (string, chance) in distribution {
            reached.0 += chance.0;
            if point < reached {
                return Some(string.clone());
            }
        }
        None
    }
}
