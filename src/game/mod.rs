//! The game: an adversary shows strings of a target, generators answer, and a referee who knows
//! the target judges each round exactly.
//!
//! ```
//! use limitgen::game::{Game, Rules, Strategy};
//! use limitgen::{Algorithm, Family, Loading};
//!
//! let slide = Family::open("slide", &Loading::default())?;
//! let mut game = Game::new(&slide, &slide.find("3")?, &Rules::default())?;
//! game.add_algorithm(Algorithm::NonUniform)?;
//! let mut adversary = Strategy::Delay.build(&game, 110)?;
//! for _ in 0..110 {
//!     game.round(adversary.as_mut())?;
//! }
//! let result = &game.results()?[0];
//! assert_eq!(result.mistakes, [96, 97, 98, 99, 100]);
//! assert_eq!(result.bound, Some(101u32.into()));
//! # Ok::<(), limitgen::Error>(())
//! ```

mod adversary;
mod coverage;
mod delay;
mod diagonal;
mod excess;
mod labels;
mod membership;
mod referee;
mod transcript;

pub use adversary::{Adversary, Inputs, Strategy, View};
pub use membership::{MembershipGame, MembershipResult, MembershipTurn};
pub use transcript::{GameResult, Turn};

use num_bigint::BigUint;

use crate::error::{Error, LimitReached, Result, Setting, merge_shortfalls};
use crate::family::{Family, Member};
use crate::generator::{Algorithm, Generator, Move, Options, Output, Stakes};
use crate::language::StringSet;
use crate::limits::allowance::BOUND;
use crate::limits::{Account, Budget};
use crate::session::{Mode, PROVISIONAL_NOTE, Session, passed_over_note};
use crate::text::quoted;
use referee::Referee;

/// Beside its strings, which are kept in several places.
const BYTES_PER_TURN: usize = 128;

/// How a game is played.
#[derive(Clone, Debug, Default)]
pub struct Rules {
    /// How the generators are run. Up to `noise` distinct inputs may lie outside the target.
    pub options: Options,
    /// Generators may not repeat their own outputs. In the papers they may.
    pub no_repeat: bool,
}

/// One target, and any number of generators that get the same inputs.
pub struct Game {
    family: Family,
    target: Member,
    rules: Rules,
    account: Account,
    players: Vec<Player>,
    shown: StringSet,
    /// How many of the inputs shown are outside the target.
    strays: usize,
    rounds: usize,
    /// What the game, the sessions and the referees keep of all rounds so far.
    history_bytes: usize,
    /// The first player's last move, which adversaries may answer.
    last_move: Option<Move>,
}

struct Player {
    session: Session,
    referee: Referee,
    mistakes: Vec<usize>,
    limits_reached: Vec<LimitReached>,
}

impl Game {
    /// The length of a game where none is given.
    pub const USUAL_ROUNDS: usize = 20;

    /// A game without players yet.
    ///
    /// # Errors
    /// Bad input if the target has no strings, or a limit.
    pub fn new(family: &Family, target: &Member, rules: &Rules) -> Result<Self> {
        if target.language.is_empty(&rules.options.limits.budget())? {
            return Err(Error::input(format!(
                "{} has no strings, so it cannot be a target",
                quoted(&target.name)
            )));
        }
        let (family, target, rules) = (family.clone(), target.clone(), rules.clone());
        Ok(Self {
            account: Session::account(&family, &rules.options.limits)?,
            family,
            target,
            rules,
            players: Vec::new(),
            shown: StringSet::default(),
            strays: 0,
            rounds: 0,
            history_bytes: 0,
            last_move: None,
        })
    }

    /// Adds a built-in player. Unless the rules give a horizon, the published ones get 0.
    ///
    /// # Errors
    /// Those of [`Algorithm::build`] and of [`add_generator`](Self::add_generator).
    pub fn add_algorithm(&mut self, algorithm: Algorithm) -> Result<()> {
        let horizon = self.rules.options.horizon.or((algorithm != Algorithm::Cautious).then_some(0));
        let options = Options { horizon, ..self.rules.options.clone() };
        self.seat(algorithm.build(&self.family, &options)?, &options)
    }

    /// Adds your own player.
    ///
    /// # Errors
    /// Bad input once a round has been played, or a limit.
    pub fn add_generator(&mut self, generator: Box<dyn Generator>) -> Result<()> {
        self.seat(generator, &self.rules.options.clone())
    }

    fn seat(&mut self, generator: Box<dyn Generator>, options: &Options) -> Result<()> {
        if self.rounds > 0 {
            return Err(Error::input("players must join before the first round"));
        }
        let repeats = !self.rules.no_repeat && !generator.manner().exhaustive;
        let referee = Referee::new(&self.family, &self.target, repeats, options, &self.account.budget())?;
        let session = Session::in_mode(&self.family, generator, options, Mode::Game { repeats })?;
        self.players.push(Player { session, referee, mistakes: Vec::new(), limits_reached: Vec::new() });
        Ok(())
    }

    /// Plays one round and returns each player's turn, or `None` if the adversary has no more input.
    ///
    /// # Errors
    /// The adversary's, and those of [`show`](Self::show).
    pub fn round(&mut self, adversary: &mut dyn Adversary) -> Result<Option<Vec<Turn>>> {
        let budget = self.account.budget();
        // An adversary's strings are not the caller's own, and may grow longer in every round.
        budget.check_memory(self.history_bytes).map_err(|error| error.about("the strings of the game"))?;
        let view = View {
            round: self.rounds + 1,
            family: &self.family,
            target: &self.target,
            shown: &self.shown,
            last_move: self.last_move.as_ref(),
            manner: self
                .players
                .first()
                .map(|player| player.session.generator().manner())
                .unwrap_or_default(),
            budget: &budget,
        };
        adversary.next_input(&view)?.map(|input| self.show(&input)).transpose()
    }

    /// Plays one round on this input.
    ///
    /// # Errors
    /// Bad input if it is outside the target and the rules allow no more noise; a limit; or a
    /// generator's own error.
    pub fn show(&mut self, input: &str) -> Result<Vec<Turn>> {
        self.admit(input)?;
        let account = self.account.one_of(self.players.len());
        let mut turns = Vec::with_capacity(self.players.len());
        for player in &mut self.players {
            let (playing, judging) = (account.budget(), account.budget());
            player.session.observe(input);
            let outcome = player.session.play(&self.target.language, &playing)?;
            let turn = player.referee.judge(self.rounds, input, &outcome, &player.session, &judging)?;
            merge_shortfalls(
                &mut player.limits_reached,
                playing.take_shortfalls().into_iter().chain(judging.take_shortfalls()),
            );
            self.history_bytes +=
                BYTES_PER_TURN + 3 * input.len() + 2 * turn.output.as_ref().map_or(0, String::len);
            if !turn.correct {
                player.mistakes.push(self.rounds);
            }
            if turns.is_empty() {
                let output = if outcome.fallback { Output::NoAnswer } else { outcome.decision.output };
                self.last_move = Some(Move { output, ..outcome.decision });
            }
            turns.push(turn);
        }
        Ok(turns)
    }

    /// Begins a round, if the rules allow this input.
    fn admit(&mut self, input: &str) -> Result<()> {
        if !self.shown.contains(input) && !self.target.language.contains(input, &self.account.budget())? {
            if self.strays == self.rules.options.noise {
                let message = format!(
                    "the input {} is not in the target, {}",
                    quoted(input),
                    quoted(&self.target.name)
                );
                return Err(Error::input(message).advise(Setting::Noise(self.strays + 1), "would allow it"));
            }
            self.strays += 1;
        }
        self.shown.insert(input);
        self.rounds += 1;
        Ok(())
    }

    /// Each player's mistakes so far, beside its proven bound.
    ///
    /// # Errors
    /// The error of building a language, or a generator's own. A limit leaves the bound out, and is listed.
    pub fn results(&self) -> Result<Vec<GameResult>> {
        self.players.iter().map(|player| self.result_of(player)).collect()
    }

    fn result_of(&self, player: &Player) -> Result<GameResult> {
        let (budget, record) = (self.account.budget(), player.session.record());
        let bound = budget.within(BOUND, || self.bound_of(&player.session, &budget))?.flatten();
        let mut limits_reached = player.limits_reached.clone();
        merge_shortfalls(&mut limits_reached, budget.take_shortfalls());
        let mut notes = Vec::new();
        if record.passed_over > 0 {
            notes.push(passed_over_note(record.passed_over));
        }
        if record.abandoned > 0 {
            notes.push("Skipped languages that cost too much, so no bound is claimed.".into());
        }
        if record.provisional {
            notes.push(PROVISIONAL_NOTE.into());
        }
        Ok(GameResult {
            algorithm: player.session.generator().name().to_owned(),
            rounds: self.rounds,
            distinct: self.shown.len(),
            mistakes: player.mistakes.clone(),
            bound,
            calls: player.session.calls(),
            notes,
            limits_reached,
        })
    }

    fn bound_of(&self, session: &Session, budget: &Budget) -> Result<Option<BigUint>> {
        let generator = session.generator();
        let theory_covers_target =
            generator.manner().identifies || self.target.language.is_infinite(budget)?;
        if !theory_covers_target || session.record().abandoned > 0 {
            return Ok(None);
        }
        let stakes = Stakes {
            family: &self.family,
            target: self.first_index(budget)?,
            horizon: session.horizon(),
            noise: self.rules.options.noise,
            repeats: !self.rules.no_repeat,
        };
        generator.bound(&stakes, budget)
    }

    /// The theory's bounds are for the first language that equals the target.
    fn first_index(&self, budget: &Budget) -> Result<usize> {
        for member in self.family.build_each(self.target.index - 1, budget) {
            let member = member?;
            if member.language.equals(&self.target.language, budget)? {
                return Ok(member.index);
            }
        }
        Ok(self.target.index)
    }
}
