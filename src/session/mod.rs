//! Runs one generator on a stream of examples: finds the languages that fit, picks strings, proves them
//! certain, and sums up.

mod certainty;
mod diagnosis;
mod edits;
mod pick;
mod round;
mod scope;
mod similar;
mod summary;
mod tightest;

pub(crate) use round::Outcome;
pub use summary::{Hint, Nearest, Summary};
pub(crate) use summary::{PROVISIONAL_NOTE, passed_over_note};

use crate::error::{Error, ErrorKind, LimitReached, Result, merge_shortfalls};
use crate::family::Family;
use crate::generator::{Algorithm, Generator, Manner, Move, Options, Output, Pick};
use crate::limits::{Account, Budget, Limits, Weigh, allowance};
use crate::oracle::{Cached, Calls, Exact, Metered, Oracle, Seen, Selection};
use pick::Picker;
use scope::{Growth, Scope};

/// A new string.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Generated {
    /// It is neither an example nor an earlier output.
    pub string: String,
    /// True if every language of the whole family that fits the examples is proved to hold it,
    /// false if one that fits does not, and `None` if that is not known.
    pub certain: Option<bool>,
}

/// Takes examples and writes new strings, in any order. Each round reuses the work of the last.
///
/// ```
/// use limitgen::{Algorithm, Family, Loading, Options, Session};
///
/// let formats = Family::open("formats", &Loading::default())?;
/// let mut session = Session::new(&formats, Algorithm::Cautious, &Options::default())?;
/// session.observe("10.0.0.1");
/// session.observe("10.0.3.254");
/// let address = session.generate()?.unwrap();
/// assert!(address.string.starts_with("10.0."));
/// assert_eq!(address.certain, Some(true));
/// # Ok::<(), limitgen::Error>(())
/// ```
pub struct Session {
    family: Family,
    options: Options,
    mode: Mode,
    account: Account,
    generator: Box<dyn Generator>,
    manner: Manner,
    horizon: usize,
    sees_whole_list: bool,
    oracle: Box<dyn Oracle>,
    picker: Picker,
    scope: Scope,
    seen: Seen,
    /// The line of each distinct example.
    lines: Vec<usize>,
    /// The number of examples with repeats, and the position of the latest among the distinct ones.
    inputs: usize,
    last_input: Option<usize>,
    /// All strings over the family's characters, once a game has had to fall back on them.
    universe: Option<Selection>,
    record: Record,
}

/// What has happened so far.
#[derive(Default)]
pub(crate) struct Record {
    written: usize,
    certain: usize,
    /// The most languages of any round that were left out for their cost, or hidden for being finite.
    pub abandoned: usize,
    pub passed_over: usize,
    pub provisional: bool,
    limits_reached: Vec<LimitReached>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mode {
    Generating,
    /// There is an output in every round. With `repeats` it may be an earlier one.
    Game {
        repeats: bool,
    },
}

impl Session {
    /// Runs a built-in algorithm.
    ///
    /// # Errors
    /// Those of [`Algorithm::build`], and [`ErrorKind::Unsupported`] for one that needs a game.
    pub fn new(family: &Family, algorithm: Algorithm, options: &Options) -> Result<Self> {
        if algorithm.needs_game() {
            let message =
                format!("`{algorithm}` needs a referee who knows the target, so it runs only in `play`");
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        Self::with_generator(family, algorithm.build(family, options)?, options)
    }

    /// Runs your own generator.
    ///
    /// # Errors
    /// A limit, if the family alone takes more memory than the limits allow.
    pub fn with_generator(family: &Family, generator: Box<dyn Generator>, options: &Options) -> Result<Self> {
        Self::in_mode(family, generator, options, Mode::Generating)
    }

    /// Puts your own oracle in the place of the exact one.
    #[must_use]
    pub fn with_oracle(self, oracle: Box<dyn Oracle>) -> Self {
        Self { oracle, ..self }
    }

    pub(crate) fn in_mode(
        family: &Family,
        generator: Box<dyn Generator>,
        options: &Options,
        mode: Mode,
    ) -> Result<Self> {
        if family.is_finite() {
            // It has been cut to its first languages.
            family.require_numbered()?;
        }
        if options.noise > 0 && !family.is_numbered() {
            let message = "`shapes` takes no noise; a stray line with a layout of its own does no harm there";
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        let manner = generator.manner();
        let usual_pick = if mode == Mode::Generating { Pick::Similar } else { Pick::Shortest };
        let pick = if manner.writes_in_order() { Pick::Shortest } else { options.pick.unwrap_or(usual_pick) };
        let whole_list = if manner.whole_list { family.len()? } else { None };
        let growth = if mode == Mode::Generating && whole_list.is_none() {
            Growth::WhileAffordable
        } else {
            Growth::Required
        };
        Ok(Self {
            family: family.clone(),
            options: options.clone(),
            mode,
            account: Self::account(family, &options.limits)?,
            generator,
            manner,
            horizon: whole_list.or(options.horizon).unwrap_or(family.default_horizon()),
            sees_whole_list: whole_list.is_some(),
            oracle: Box::new(Metered::new(Cached::new(Exact::new(family)))),
            picker: Picker::new(pick, options.seed),
            scope: Scope::new(family, options.noise, manner.with_finite, growth)?,
            seen: Seen { wanted: options.matching.clone(), ..Seen::default() },
            lines: Vec::new(),
            inputs: 0,
            last_input: None,
            universe: None,
            record: Record::default(),
        })
    }

    /// The memory that is left for rounds, beside the family and a session's stores.
    pub(crate) fn account(family: &Family, limits: &Limits) -> Result<Account> {
        let account = family.account(limits)?;
        account.less(account.bytes_for(allowance::SESSION_STORES))
    }

    /// Takes an example. The work is done when the next string is asked for.
    pub fn observe(&mut self, example: &str) {
        self.observe_line(self.inputs + 1, example);
    }

    /// Takes an example from a file, whose line the summary will name if it stands out.
    pub fn observe_line(&mut self, line: usize, example: &str) {
        let position = self.seen.examples.insert_full(example);
        self.lines.resize(self.seen.examples.len(), line);
        (self.inputs, self.last_input) = (self.inputs + 1, Some(position));
    }

    /// The next new string, or `None` if there is none for the examples so far.
    ///
    /// # Errors
    /// A limit, also where one reached earlier may be why there is no string; the error of building a
    /// language; or the generator's own.
    pub fn generate(&mut self) -> Result<Option<Generated>> {
        let budget = self.account.budget();
        let generated = self.next_string(&budget);
        merge_shortfalls(&mut self.record.limits_reached, budget.take_shortfalls());
        let Some(generated) = generated? else {
            return self.record.limits_reached.first().map_or(Ok(None), |limit| Err(limit.clone().into()));
        };
        self.seen.outputs.insert(&generated.string);
        self.record.written += 1;
        self.record.certain += usize::from(generated.certain == Some(true));
        Ok(Some(generated))
    }

    fn next_string(&mut self, budget: &Budget) -> Result<Option<Generated>> {
        let mut decision = self.decide_on_wanted(budget)?;
        if self.options.certain_only {
            self.narrow_to_certain(&mut decision, budget)?;
        }
        let outcome = self.resolve(decision, budget)?;
        let is_new = |string: &String| outcome.is_text() && !outcome.fallback && !self.seen.is_used(string);
        if !outcome.output.as_ref().is_some_and(is_new) {
            return Ok(None);
        }
        let string = outcome.output.unwrap_or_default();
        let certain = self.certainty(&string, &outcome.decision, budget)?;
        if self.options.certain_only && certain != Some(true) {
            return Ok(None);
        }
        Ok(Some(Generated { string, certain }))
    }

    /// A generator that names its own string knows nothing of [`Options::matching`]. One that does not
    /// match counts as written, and the generator is asked again.
    fn decide_on_wanted(&mut self, budget: &Budget) -> Result<Move> {
        loop {
            let decision = self.decide(budget)?;
            match (&decision.output, &self.seen.wanted) {
                (Output::String(string), Some(wanted)) if !wanted.contains(string, budget)? => {
                    budget.spend(100)?;
                    budget.check_memory(self.seen.outputs.bytes())?;
                    if !self.seen.outputs.insert(string) {
                        return Ok(Move::nothing());
                    }
                }
                _ => return Ok(decision),
            }
        }
    }

    /// The limits that have cut some part of the work short.
    pub fn limits_reached(&self) -> &[LimitReached] {
        &self.record.limits_reached
    }

    /// The questions that the oracle has been asked.
    pub fn calls(&self) -> Calls {
        [self.oracle.calls(), self.generator.own_calls()].into_iter().sum()
    }

    pub(crate) fn generator(&self) -> &dyn Generator {
        self.generator.as_ref()
    }

    pub(crate) fn horizon(&self) -> usize {
        self.horizon
    }

    /// How many languages are in scope in round t.
    pub(crate) fn describe_scope(&self) -> String {
        let growth = if self.manner.doubles_scope { "min(2^t, 1024)" } else { "t" };
        match self.horizon.saturating_add(self.manner.lookahead) {
            _ if self.manner.ignores_family => "none".into(),
            _ if self.sees_whole_list => "all".into(),
            0 => growth.into(),
            ahead => format!("{growth} + {ahead}"),
        }
    }

    /// The same as a clause.
    pub(crate) fn explain_scope(&self) -> String {
        if self.sees_whole_list {
            "it sees all of a list from the first round".into()
        } else if self.manner.doubles_scope || self.manner.lookahead > 0 {
            format!("in round t its scope is {}", self.describe_scope())
        } else {
            format!("its horizon is {}", self.horizon)
        }
    }

    /// The last index in scope, and the languages up to it that fit, finite ones included.
    pub(crate) fn view(&self) -> (usize, &[usize]) {
        (self.scope.last(), self.scope.fitting.indices())
    }

    pub(crate) fn record(&self) -> &Record {
        &self.record
    }
}
