//! One player of a game: its session, its referee, and what they have found so far.

use num_bigint::BigUint;

use super::referee::Referee;
use super::{GameResult, Mistake, Rules, Turn};
use crate::error::{LimitReached, Result, merge_shortfalls};
use crate::family::{Family, Member};
use crate::generator::{Generator, Manner, Move, Options, Output, Stakes};
use crate::language::{Language, Size};
use crate::limits::allowance::BOUND;
use crate::limits::{Account, Budget};
use crate::session::{Mode, PROVISIONAL_NOTE, Session, passed_over_note};
use crate::text::{counted, spans};

pub(super) struct Player {
    session: Session,
    referee: Referee,
    pub manner: Manner,
    /// Its result, but for what is worked out at the end.
    tally: GameResult,
    /// The rounds in which an exhaustive generator would have gone on to err without end.
    endless_errors: Vec<usize>,
    /// The most languages that it saw beyond another player in one round, if there is another.
    lead: Option<usize>,
    used_closure: bool,
}

impl Player {
    pub fn new(
        generator: Box<dyn Generator>,
        (family, target): (&Family, &Member),
        options: &Options,
        no_repeat: bool,
        budget: &Budget,
    ) -> Result<Self> {
        let (manner, algorithm) = (generator.manner(), generator.name().to_owned());
        let repeats = !no_repeat && !manner.writes_in_order();
        let referee = Referee::new(family, target, repeats, options, budget)?;
        let session = Session::in_mode(family, generator, options, Mode::Game { repeats })?;
        let tally = GameResult {
            algorithm,
            scope: session.describe_scope(),
            uncovered: manner.exhaustive.then(Vec::new),
            ..GameResult::default()
        };
        Ok(Self {
            session,
            referee,
            manner,
            tally,
            endless_errors: Vec::new(),
            lead: None,
            used_closure: false,
        })
    }

    pub fn is_playing(&self) -> bool {
        !self.tally.stopped
    }

    pub fn stop(&mut self, limit: LimitReached) {
        self.tally.stopped = true;
        merge_shortfalls(&mut self.tally.limits_reached, [limit]);
    }

    /// Its judged turn, and its move as adversaries see it.
    pub fn play(&mut self, input: &str, target: &Language, account: &Account) -> Result<(Turn, Move)> {
        let (playing, judging) = (account.budget(), account.budget());
        self.session.observe(input);
        let outcome = self.session.play(target, &playing)?;
        let turn = self.referee.judge(self.tally.rounds + 1, input, &outcome, &self.session, &judging)?;
        let shortfalls = playing.take_shortfalls().into_iter().chain(judging.take_shortfalls());
        merge_shortfalls(&mut self.tally.limits_reached, shortfalls);
        self.count(&turn);
        let output = if outcome.fallback { Output::NoAnswer } else { outcome.decision.output };
        Ok((turn, Move { output, ..outcome.decision }))
    }

    fn count(&mut self, turn: &Turn) {
        let tally = &mut self.tally;
        (tally.rounds, tally.distinct, tally.density) = (turn.round, turn.distinct, turn.density);
        tally.mistakes.extend(turn.mistake.map(|_| turn.round));
        tally.invalid += usize::from(turn.mistake == Some(Mistake::Invalid));
        tally.copies += usize::from(turn.mistake == Some(Mistake::Copy));
        if let Some(uncovered) = &mut tally.uncovered {
            uncovered.extend((turn.covered == Some(false)).then_some(turn.round));
            self.endless_errors.extend((turn.wrong_ahead == Some(Size::Infinite)).then_some(turn.round));
        }
        self.used_closure |= turn.closure;
    }

    pub fn note_lead(&mut self, languages: usize) {
        self.lead = self.lead.max(Some(languages));
    }

    pub fn result(
        &self,
        family: &Family,
        target: &Member,
        rules: &Rules,
        budget: &Budget,
    ) -> Result<GameResult> {
        let bounds = budget.within(BOUND, || self.bounds(family, target, rules, budget))?;
        let (bound, mistake_bound) = bounds.unwrap_or_default();
        let mut result = GameResult {
            bound,
            mistake_bound,
            calls: self.session.calls(),
            notes: self.notes(),
            ..self.tally.clone()
        };
        merge_shortfalls(&mut result.limits_reached, budget.take_shortfalls());
        Ok(result)
    }

    fn notes(&self) -> Vec<String> {
        let (record, mut notes) = (self.session.record(), Vec::new());
        if !self.endless_errors.is_empty() {
            notes.push(format!("Had endless errors ahead in rounds {}.", spans(&self.endless_errors)));
        }
        if let Some(lead @ 1..) = self.lead {
            let (lead, why) = (counted(lead, "language"), self.session.explain_scope());
            notes.push(format!("Saw up to {lead} more than another player: {why}."));
        }
        if self.lead.is_some() && self.used_closure {
            notes.push("Drew from the closure over the whole family, which no horizon limits.".into());
        }
        if record.passed_over > 0 {
            notes.push(passed_over_note(record.passed_over));
        }
        if record.abandoned > 0 {
            notes.push("Skipped languages that cost too much, so no bound is claimed.".into());
        }
        if record.provisional {
            notes.push(PROVISIONAL_NOTE.into());
        }
        notes
    }

    /// The bound on the distinct inputs, and that on the mistakes.
    fn bounds(
        &self,
        family: &Family,
        target: &Member,
        rules: &Rules,
        budget: &Budget,
    ) -> Result<(Option<BigUint>, Option<usize>)> {
        let theory_covers_target = self.manner.identifies || target.language.is_infinite(budget)?;
        if !theory_covers_target || self.session.record().abandoned > 0 {
            return Ok((None, None));
        }
        let stakes = Stakes {
            family,
            target: first_index(family, target, budget)?,
            horizon: self.session.horizon(),
            noise: rules.options.noise,
            repeats: !rules.no_repeat,
        };
        let generator = self.session.generator();
        Ok((generator.bound(&stakes, budget)?, generator.mistake_bound(&stakes)))
    }
}

/// The theory's bounds are for the first language that equals the target.
fn first_index(family: &Family, target: &Member, budget: &Budget) -> Result<usize> {
    for member in family.build_each(target.index - 1, budget) {
        let member = member?;
        if member.language.equals(&target.language, budget)? {
            return Ok(member.index);
        }
    }
    Ok(target.index)
}
