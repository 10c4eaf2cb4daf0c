//! Charikar and Pabbaraju 2024, Theorem 7: membership queries are not enough for a bound.
//!
//! The adversary makes up two languages as it goes. Only the strings that it shows are in both;
//! each other string is put in one of them, alternately, when it is first asked about or written.
//! So every output is wrong for at least one of the two.

use super::labels::Labels;
use crate::analysis::Fitting;
use crate::error::Result;
use crate::family::{Family, Loading};
use crate::generator::{Algorithm, MembershipGenerator, Options, Output, Round};
use crate::language::{Language, Shortlex};
use crate::limits::{Budget, Limits, Weigh};
use crate::oracle::{Membership, Seen};

/// The game against the adversary of Theorem 7, which needs no family and no target.
///
/// ```
/// use limitgen::game::MembershipGame;
/// use limitgen::{Algorithm, Options};
///
/// let mut game = MembershipGame::new(Algorithm::CriticalMembership, &Options::default())?;
/// for _ in 0..5 {
///     assert!(!game.round()?.wrong_for.is_empty());
/// }
/// assert!(game.result().family.contains("[[language]]"));
/// # Ok::<(), limitgen::Error>(())
/// ```
pub struct MembershipGame {
    generator: Box<dyn MembershipGenerator>,
    labels: Labels,
    family: Family,
    fitting: Fitting,
    seen: Seen,
    horizon: usize,
    noise: usize,
    limits: Limits,
    mistakes: Vec<usize>,
    /// A target for which the last round was wrong.
    failed_target: usize,
}

/// One round of a [`MembershipGame`].
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct MembershipTurn {
    /// From 1.
    pub round: usize,
    /// A string of both languages.
    pub input: String,
    /// `None` if the player was still asking when its queries ran out.
    pub output: Option<String>,
    /// Whether the output is right for both targets, which it never is.
    pub correct: bool,
    /// The targets, 1 or 2, for which it is wrong.
    pub wrong_for: Vec<usize>,
    /// The queries of this round.
    pub queries: usize,
}

/// The end of a [`MembershipGame`].
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct MembershipResult {
    /// The player.
    pub algorithm: String,
    /// The rounds that were wrong for at least one target: all of them.
    pub mistakes: Vec<usize>,
    /// There is none.
    pub bound: Option<String>,
    /// A family file of two regular languages on which the player repeats this run.
    pub family: String,
    /// The inputs for that replay.
    pub inputs: Vec<String>,
    /// A target for which the replay's last round is wrong.
    pub target: usize,
    /// What this shows, and what it does not.
    pub claim: &'static str,
}

const CLAIM: &str = "On these two languages the player repeats the run and errs in its last round, although m is 0 for \
both, so that `non-uniform` is right from round 2. Any number of rounds can be forced, so membership alone gives no bound \
in terms of the index and m. That is all it shows: the theorem's own pair is the limit of these, and need not be regular.";

/// A family of the right length and alphabet. Its languages are never asked about.
fn stand_ins(options: &Options) -> Result<Family> {
    let text = "alphabet = '[ab]'\n[[language]]\npattern = '.*'\n[[language]]\npattern = '.*'";
    Family::from_toml(
        text,
        "the membership adversary",
        &Loading { limits: options.limits.clone(), ..Loading::default() },
    )
}

impl MembershipGame {
    /// Plays a built-in algorithm.
    ///
    /// # Errors
    /// [`ErrorKind::Unsupported`](crate::ErrorKind::Unsupported) if it needs more than membership, or a limit.
    pub fn new(algorithm: Algorithm, options: &Options) -> Result<Self> {
        let options = Options { horizon: options.horizon.or(Some(0)), ..options.clone() };
        Self::with_generator(algorithm.build_for_membership(&stand_ins(&options)?, &options)?, &options)
    }

    /// Plays your own generator.
    ///
    /// # Errors
    /// A limit.
    pub fn with_generator(generator: Box<dyn MembershipGenerator>, options: &Options) -> Result<Self> {
        let family = stand_ins(options)?;
        Ok(Self {
            generator,
            labels: Labels::new(),
            fitting: Fitting::new(&family, options.noise)?,
            seen: Seen::default(),
            horizon: options.horizon.unwrap_or(family.default_horizon()),
            noise: options.noise,
            limits: options.limits.clone(),
            mistakes: Vec::new(),
            failed_target: 1,
            family,
        })
    }

    /// Plays one round.
    ///
    /// # Errors
    /// A limit, or the generator's own error.
    pub fn round(&mut self) -> Result<MembershipTurn> {
        let budget = self.limits.budget();
        let mut labels_held = budget.reservation();
        labels_held.add(self.labels.bytes()).map_err(|error| error.about("the strings asked about"))?;
        let input = self.labels.begin_round();
        self.seen.examples.insert(&input);
        let output = match self.play(&input, &budget) {
            Err(_) if self.labels.out_of_queries => None,
            output => output?,
        };
        let is_wrong_for =
            |&target: &usize| output.as_ref().is_none_or(|output| !self.labels.is_new_in(target, output));
        let wrong_for: Vec<usize> = [1, 2].into_iter().filter(is_wrong_for).collect();
        let round = self.seen.examples.len();
        if let Some(&target) = wrong_for.first() {
            self.mistakes.push(round);
            self.failed_target = target;
        }
        Ok(MembershipTurn {
            round,
            input,
            output,
            correct: wrong_for.is_empty(),
            wrong_for,
            queries: self.labels.queries,
        })
    }

    fn play(&mut self, input: &str, budget: &Budget) -> Result<Option<String>> {
        let examples = &self.seen.examples;
        self.fitting.take_examples(examples, &mut self.labels, budget)?;
        self.fitting.widen(
            self.horizon.saturating_add(examples.len()),
            |_| Ok(true),
            examples,
            &mut self.labels,
            budget,
        )?;
        let round = Round {
            number: examples.len(),
            input: Some(input),
            seen: &self.seen,
            horizon: self.horizon,
            scope: self.fitting.scope(),
            fitting: self.fitting.indices(),
            noise: self.noise,
            answers: &[],
            budget,
        };
        match self.generator.play(&round, &mut self.labels)?.output {
            Output::String(string) => Ok(Some(string)),
            Output::Draw(set) => self.least_unused_in(&set.languages, budget),
            Output::NoAnswer => self.least_unused_in(&[], budget),
            _ => Ok(None),
        }
    }

    /// With membership alone, the only way to draw from a set is to ask about one string after another.
    fn least_unused_in(&mut self, languages: &[usize], budget: &Budget) -> Result<Option<String>> {
        let mut all = Shortlex::new(&Language::star(self.family.characters(budget)?), budget)?;
        'strings: while let Some(string) = all.next_wanted(|string| !self.seen.is_used(string), budget)? {
            for &language in languages {
                if !self.labels.contains(language, &string, budget)? {
                    continue 'strings;
                }
            }
            return Ok(Some(string));
        }
        Ok(None)
    }

    /// The run so far, with two regular languages that replay it.
    pub fn result(&self) -> MembershipResult {
        MembershipResult {
            algorithm: self.generator.name().to_owned(),
            mistakes: self.mistakes.clone(),
            bound: None,
            family: self.labels.as_family_file(),
            inputs: self.seen.examples.iter().map(str::to_owned).collect(),
            target: self.failed_target,
            claim: CLAIM,
        }
    }
}
