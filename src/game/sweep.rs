//! Many games, over targets and seeds, summed up for each player.

use super::{Game, GameResult, Rules, Strategy};
use crate::error::{Error, LimitReached, Result, merge_shortfalls};
use crate::family::{Family, Member};
use crate::generator::{Algorithm, Generator};
use crate::language::Size;
use crate::limits::Limits;
use crate::text::counted;

/// What a game's record takes, beside its mistakes.
const BYTES_PER_GAME: usize = 256;

/// Someone who can join any number of games.
pub enum Entrant {
    /// A built-in algorithm.
    BuiltIn(Algorithm),
    /// Makes a fresh generator for each game.
    Own(Box<dyn Fn() -> Box<dyn Generator> + Send + Sync>),
}

impl Entrant {
    /// Adds it to a game.
    ///
    /// # Errors
    /// Those of [`Game::add_algorithm`].
    pub fn join(&self, game: &mut Game) -> Result<()> {
        match self {
            Self::BuiltIn(algorithm) => game.add_algorithm(*algorithm),
            Self::Own(make) => game.add_generator(make()),
        }
    }

    fn name(&self) -> String {
        match self {
            Self::BuiltIn(algorithm) => algorithm.name().into(),
            Self::Own(make) => make().name().into(),
        }
    }
}

/// Which games are played. Each player has its own, so an adversary that watches the outputs watches it.
///
/// ```
/// use limitgen::game::{Entrant, Rules, Strategy, Sweep};
/// use limitgen::{Algorithm, Family, Limits, Loading};
///
/// let family = Family::open("slide", &Loading::default())?;
/// let targets = Sweep::all_targets(&family, &Limits::default())?;
/// let sweep = Sweep { family, targets, seeds: 3, rounds: 20, strategy: Strategy::Random, rules: Rules::default() };
/// let result = sweep.play(&[Entrant::BuiltIn(Algorithm::Cautious)], || ())?;
/// assert_eq!(result.players[0].games, 9);
/// # Ok::<(), limitgen::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Sweep {
    /// The family played.
    pub family: Family,
    /// Its languages that are played.
    pub targets: Vec<Member>,
    /// The games on each target. Their seeds count up from that of the rules.
    pub seeds: usize,
    /// The length of each game.
    pub rounds: usize,
    /// Who chooses the inputs.
    pub strategy: Strategy,
    /// How each game is played.
    pub rules: Rules,
}

/// What a [`Sweep`] found.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct SweepResult {
    /// In the order of the entrants.
    pub players: Vec<Standing>,
    /// Anything that qualifies the result.
    pub remarks: Vec<String>,
}

/// One player's games. A spread is over those that were finished, and `None` if there are none.
#[derive(Clone, Debug, Default, serde::Serialize)]
#[non_exhaustive]
pub struct Standing {
    /// The player.
    pub algorithm: String,
    /// The games that it finished.
    pub games: usize,
    /// The games that a limit ended.
    pub stopped: usize,
    /// See [`GameResult::scope`].
    pub scope: String,
    /// Its mistakes in a game.
    pub mistakes: Option<Spread>,
    /// Those that are outside the target.
    pub invalid: Option<Spread>,
    /// Those that had been used.
    pub copies: Option<Spread>,
    /// The round of the last one, or 0.
    pub last_mistake: Option<Spread>,
    /// See [`GameResult::density`].
    pub density: Option<Spread>,
    /// Each game that it finished.
    pub results: Vec<SweptGame>,
    /// The limits that ended a game, or cut a part of one short.
    pub limits_reached: Vec<LimitReached>,
}

/// One player's result in one game of a sweep.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct SweptGame {
    /// The index of the target.
    pub target: usize,
    /// The seed that replays it.
    pub seed: u64,
    /// How it went.
    #[serde(flatten)]
    pub result: GameResult,
}

/// A figure over some games.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Spread {
    /// Its mean.
    pub mean: f64,
    /// Its sample standard deviation, which is 0 for one game.
    pub deviation: f64,
    /// Its least value.
    pub min: f64,
    /// Its greatest.
    pub max: f64,
}

impl Spread {
    pub(crate) fn of(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        let values: Vec<f64> = values.into_iter().collect();
        let (count, all) = (values.len() as f64, || values.iter().copied());
        let mean = all().sum::<f64>() / count;
        let squares: f64 = all().map(|value| (value - mean).powi(2)).sum();
        let deviation = (squares / (count - 1.0).max(1.0)).sqrt();
        Some(Self { mean, deviation, min: all().reduce(f64::min)?, max: all().reduce(f64::max)? })
    }
}

impl Sweep {
    /// Every language of a finite list that has a string.
    ///
    /// # Errors
    /// [`Unsupported`](crate::ErrorKind::Unsupported) for an infinite family, or a limit.
    pub fn all_targets(family: &Family, limits: &Limits) -> Result<Vec<Member>> {
        let (members, account) = family.hold(family.list_length_for("a game on every target")?, limits)?;
        let mut targets = Vec::new();
        for member in members {
            // One that is too costly to tell stays in, and its games count as stopped.
            let budget = account.budget();
            if budget.unless_limit("", member.language.is_empty(&budget))? != Some(true) {
                targets.push(member);
            }
        }
        Ok(targets)
    }

    /// Plays all the games, and calls `progress` after each.
    ///
    /// # Errors
    /// Bad input if there are no games, a limit if their records pass the memory, or a player's own error.
    /// Any other limit ends only one game.
    pub fn play(&self, entrants: &[Entrant], mut progress: impl FnMut()) -> Result<SweepResult> {
        let games = self.targets.len().saturating_mul(self.seeds).saturating_mul(entrants.len());
        if games == 0 {
            return Err(Error::input(
                "there is no game to play: that takes a target with a string, a seed and a player",
            ));
        }
        let budget = self.rules.options.limits.budget();
        let mut held = budget.reservation();
        held.add(games.saturating_mul(BYTES_PER_GAME))
            .map_err(|error| error.about("the results of the games"))?;
        let mut players = Vec::new();
        for entrant in entrants {
            let mut standing = Standing { algorithm: entrant.name(), ..Standing::default() };
            for (target, number) in
                self.targets.iter().flat_map(|target| (0..self.seeds).map(move |number| (target, number)))
            {
                let seed = self.rules.options.seed.wrapping_add(number as u64);
                match self.play_one(entrant, target, seed) {
                    Ok(result) => {
                        held.add(size_of_val(result.mistakes.as_slice()))?;
                        merge_shortfalls(&mut standing.limits_reached, result.limits_reached.clone());
                        standing.results.push(SweptGame { target: target.index, seed, result });
                    }
                    Err(Error::Limit(limit)) => {
                        merge_shortfalls(&mut standing.limits_reached, [*limit]);
                        standing.stopped += 1;
                    }
                    Err(error) => return Err(error),
                }
                progress();
            }
            players.push(standing.summed_up());
        }
        Ok(SweepResult { remarks: self.remarks(&players)?, players })
    }

    fn play_one(&self, entrant: &Entrant, target: &Member, seed: u64) -> Result<GameResult> {
        let mut rules = self.rules.clone();
        rules.options.seed = seed;
        let mut game = Game::new(&self.family, target, &rules)?;
        entrant.join(&mut game)?;
        let mut adversary = self.strategy.build(&game, self.rounds)?;
        for _ in 0..self.rounds {
            if game.round(adversary.as_mut())?.is_none() {
                break;
            }
        }
        let mut result = game.results()?.swap_remove(0);
        result.notes.extend(adversary.remarks());
        merge_shortfalls(&mut result.limits_reached, adversary.limits_reached().to_vec());
        Ok(result)
    }

    fn remarks(&self, players: &[Standing]) -> Result<Vec<String>> {
        let (mut remarks, mut small) = (Vec::new(), 0);
        for target in &self.targets {
            let budget = self.rules.options.limits.budget();
            let size = budget.unless_limit("", target.language.size(&budget))?;
            small += usize::from(matches!(size, Some(Size::Finite(size)) if size <= self.rounds.into()));
        }
        if small > 0 {
            let targets = counted(small, "target");
            remarks.push(format!("A game can use up {targets}, and from then on every output is wrong."));
        }
        if players.iter().any(|player| player.stopped > 0) {
            remarks.push("The figures leave out the games that a limit stopped.".into());
        }
        if players.iter().flat_map(|player| &player.results).any(|game| game.result.rounds < self.rounds) {
            remarks.push("The adversary ended some games early.".into());
        }
        Ok(remarks)
    }
}

impl Standing {
    fn summed_up(self) -> Self {
        let results = || self.results.iter().map(|game| &game.result);
        let spread =
            |count: fn(&GameResult) -> usize| Spread::of(results().map(|result| count(result) as f64));
        Self {
            games: self.results.len(),
            scope: results().next().map(|result| result.scope.clone()).unwrap_or_default(),
            mistakes: spread(|result| result.mistakes.len()),
            invalid: spread(|result| result.invalid),
            copies: spread(|result| result.copies),
            last_mistake: spread(|result| result.mistakes.last().copied().unwrap_or(0)),
            density: Spread::of(results().map(|result| result.density)),
            ..self
        }
    }
}
