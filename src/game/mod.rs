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
mod density;
mod diagonal;
mod excess;
mod labels;
mod membership;
mod player;
mod referee;
mod sweep;
mod transcript;
mod wording;

pub use adversary::{Adversary, Inputs, Strategy, View};
pub use membership::{MembershipGame, MembershipResult, MembershipTurn};
pub use sweep::{Entrant, Spread, Standing, Sweep, SweepResult, SweptGame};
pub use transcript::{GameResult, Mistake, Turn};

use crate::error::{Error, Result, Setting};
use crate::family::{Family, Member};
use crate::generator::{Algorithm, Generator, Move, Options};
use crate::language::StringSet;
use crate::limits::Account;
use crate::session::Session;
use crate::text::quoted;
use player::Player;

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
    /// What adversaries may answer: the last move and output of the first player that is still in the
    /// game, and all such outputs.
    last_move: Option<Move>,
    last_output: Option<String>,
    written: StringSet,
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
            last_output: None,
            written: StringSet::default(),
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
        let (game, budget) = ((&self.family, &self.target), self.account.budget());
        self.players.push(Player::new(generator, game, options, self.rules.no_repeat, &budget)?);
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
            last_output: self.last_output.as_deref(),
            written: &self.written,
            manner: self
                .players
                .iter()
                .find(|player| player.is_playing())
                .map(|player| player.manner)
                .unwrap_or_default(),
            budget: &budget,
        };
        adversary.next_input(&view)?.map(|input| self.show(&input)).transpose()
    }

    /// Plays one round on this input. A player that passes a limit is stopped, and has no more turns.
    ///
    /// # Errors
    /// Bad input if it is outside the target and the rules allow no more noise; the limit that stops the
    /// last player; or a generator's own error.
    pub fn show(&mut self, input: &str) -> Result<Vec<Turn>> {
        self.admit(input)?;
        let account = self.account.one_of(self.players.len());
        let (mut turns, mut last_limit) = (Vec::with_capacity(self.players.len()), None);
        for (number, player) in self.players.iter_mut().enumerate().filter(|(_, player)| player.is_playing())
        {
            let (turn, decision) = match player.play(input, &self.target.language, &account) {
                Err(Error::Limit(limit)) => {
                    player.stop((*limit).clone());
                    last_limit = Some(Error::Limit(limit));
                    continue;
                }
                played => played?,
            };
            self.history_bytes +=
                BYTES_PER_TURN + 4 * input.len() + 4 * turn.output.as_ref().map_or(0, String::len);
            if turns.is_empty() {
                (self.last_move, self.last_output) = (Some(decision), turn.output.clone());
                turn.output.iter().for_each(|output| _ = self.written.insert(output));
            }
            turns.push(Turn { player: number, ..turn });
        }
        self.compare_scopes(&turns);
        last_limit.filter(|_| turns.is_empty()).map_or(Ok(turns), Err)
    }

    /// A player that sees more languages than another has an advantage, which its result must say.
    fn compare_scopes(&mut self, turns: &[Turn]) {
        let scopes = turns
            .iter()
            .filter(|turn| !self.players[turn.player].manner.ignores_family)
            .map(|turn| turn.scope);
        let Some(narrowest) = scopes.min().filter(|_| turns.len() > 1) else { return };
        for turn in turns {
            self.players[turn.player].note_lead(turn.scope.saturating_sub(narrowest));
        }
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
        let result =
            |player: &Player| player.result(&self.family, &self.target, &self.rules, &self.account.budget());
        self.players.iter().map(result).collect()
    }
}
