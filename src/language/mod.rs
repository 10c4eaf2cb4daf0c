//! What can be done with a [`Language`]: making one, asking about it, counting it and walking it.

pub(crate) mod alphabet;
mod automata;
mod byte_table;
mod checked;
mod chooser;
mod containing;
mod count;
mod dot;
mod intersection;
mod lengths;
mod matcher;
mod paths;
mod questions;
mod rank;
mod sample;
mod shortlex;
mod string_set;
mod unused;
mod written;

use std::sync::{Arc, LazyLock};

pub(crate) use byte_table::ByteTable;
pub use chooser::Chooser;
pub use count::Size;
pub(crate) use intersection::{LazyIntersection, narrow_pump};
pub use matcher::Matcher;
pub(crate) use matcher::Tester;
pub(crate) use paths::Paths;
pub use paths::Random;
pub use questions::{Compared, Relation};
pub(crate) use sample::Sampler;
pub use sample::{Samples, Sampling};
pub(crate) use shortlex::Shortlex;
pub use shortlex::{Strings, shortlex_order};
pub use string_set::StringSet;
pub use unused::Seen;

pub use crate::expr::Language;

use crate::automaton::{Automaton, CharSet};
use crate::error::Result;
use crate::expr::{Expr, LongRepeats, Number, Pattern, SHORT_STRING, integers};
use crate::limits::Budget;
use crate::pattern::{self, Syntax};
use crate::text::quoted;

impl Language {
    /// The whole strings that match `pattern`, compiled under the default limits.
    ///
    /// # Errors
    /// [`ErrorKind::Pattern`](crate::ErrorKind::Pattern) if it is malformed or not regular, or a limit.
    pub fn new(pattern: &str) -> Result<Self> {
        Self::parse(pattern, Syntax::default(), &Budget::default())
    }

    /// Like [`new`](Self::new), with a choice of syntax and limits.
    ///
    /// # Errors
    /// As for [`new`](Self::new).
    pub fn parse(pattern: &str, syntax: Syntax, budget: &Budget) -> Result<Self> {
        let language =
            pattern::parse(pattern, syntax, &[], budget).and_then(|parsed| Self::of_pattern(parsed, budget));
        language.map_err(|error| if error.is_limit() { error.about(quoted(pattern)) } else { error })
    }

    /// All strings over one character class, such as `[a-z]`.
    ///
    /// # Errors
    /// [`ErrorKind::Pattern`](crate::ErrorKind::Pattern) if `class` is anything else, or a limit.
    pub fn over(class: &str, syntax: Syntax, budget: &Budget) -> Result<Self> {
        pattern::parse_class(class, syntax, budget).map(Self::star)
    }

    /// All strings of at least `min` and at most `max` characters.
    ///
    /// # Errors
    /// A limit, since it takes a state for each length.
    pub fn lengths(min: usize, max: Option<usize>, budget: &Budget) -> Result<Self> {
        Automaton::lengths(min, max, budget).map(Self::of_automaton)
    }

    /// Exactly these strings.
    ///
    /// # Errors
    /// A limit.
    pub fn of_strings<'a>(strings: impl IntoIterator<Item = &'a str>, budget: &Budget) -> Result<Self> {
        let trie = Arc::new(Automaton::of_strings(strings, budget)?);
        let named = trie.alphabet();
        Ok(Self::of_expr(Expr::Automaton(trie), named))
    }

    /// Whether `string` is in the language. This never builds a DFA.
    ///
    /// # Errors
    /// A limit.
    pub fn contains(&self, string: &str, budget: &Budget) -> Result<bool> {
        match self.checked_expr(budget)? {
            Expr::Automaton(automaton) => automaton.accepts(string, budget),
            Expr::LongRepeats(repeats) if string.len() <= SHORT_STRING => {
                repeats.loose.accepts(string, budget)
            }
            Expr::LongRepeats(repeats)
                if repeats.loose_is_superset && !repeats.loose.accepts(string, budget)? =>
            {
                Ok(false)
            }
            Expr::MultipleOf(Number::Fixed(divisor)) => integers::is_multiple(string, divisor, budget),
            Expr::Checksum(checksum) => checksum.contains(string, budget),
            Expr::Deferred(set) => set.contains(string, budget),
            Expr::Not(inner) => Ok(!inner.contains(string, budget)?),
            operator @ (Expr::All(_) | Expr::Any(_)) => {
                let decisive = matches!(operator, Expr::Any(_));
                for operand in self.operands() {
                    if operand.contains(string, budget)? == decisive {
                        return Ok(decisive);
                    }
                }
                Ok(!decisive)
            }
            _ => self.nfa(budget)?.accepts(string, budget),
        }
    }

    pub(crate) fn contains_all(&self, strings: &[impl AsRef<str>], budget: &Budget) -> Result<bool> {
        for string in strings {
            if !self.contains(string.as_ref(), budget)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether it is one pattern that matches nothing. Unlike [`is_empty`](Self::is_empty) this costs
    /// nothing, and is false for every combination of languages.
    pub fn is_plainly_empty(&self) -> bool {
        matches!(self.expr(), Expr::Automaton(automaton) if automaton.is_empty())
    }

    /// Whether its automaton is best not asked for.
    pub(crate) fn is_deferred(&self) -> bool {
        matches!(self.expr(), Expr::Deferred(_))
    }

    pub(crate) fn of_pattern(pattern: Pattern, budget: &Budget) -> Result<Self> {
        if pattern.is_template {
            let named = pattern.named.clone();
            return Ok(Self::of_expr(Expr::Rule(Arc::new(pattern)), named));
        }
        let Pattern { expr, named, .. } = pattern;
        if expr.has_long_repeat() {
            let loose = expr.compile_loosely(budget)?;
            // An empty one is written out after all, so that `is_plainly_empty` can tell.
            if !loose.is_empty() {
                let loose_is_superset = !expr
                    .any(&|part| matches!(part, Expr::Around { side, body } if side.negated && body.has_long_repeat()));
                let repeats = LongRepeats { expr, loose, loose_is_superset };
                return Ok(Self::of_expr(Expr::LongRepeats(Arc::new(repeats)), named));
            }
        }
        Ok(Self::of_expr(Expr::Automaton(Arc::new(expr.compile(&[], budget)?)), named))
    }

    pub(crate) fn star(alphabet: CharSet) -> Self {
        Self::of_automaton(Automaton::star(alphabet))
    }

    /// The decimal integers without leading zeros or `-0`.
    pub(crate) fn canonical_integers() -> Self {
        static ALL: LazyLock<Language> =
            LazyLock::new(|| Language::new("0|-?[1-9][0-9]*").expect("a valid pattern"));
        ALL.clone()
    }

    /// A copy that has nothing cached, for measuring what questions cost.
    pub(crate) fn without_cache(&self, budget: &Budget) -> Result<Self> {
        let copies = || self.operands().map(|operand| operand.without_cache(budget)).collect::<Result<_>>();
        let expr = match self.checked_expr(budget)? {
            Expr::All(_) => Expr::All(copies()?),
            Expr::Any(_) => Expr::Any(copies()?),
            Expr::Not(inner) => Expr::Not(inner.without_cache(budget)?),
            machine => machine.clone(),
        };
        Ok(Self::of_expr(expr, self.named().clone()))
    }

    /// The expression, if it is shallow enough to recurse into.
    #[inline]
    fn checked_expr(&self, budget: &Budget) -> Result<&Expr> {
        if self.depth() > 0 {
            budget.check_nesting(self.depth())?;
            budget.spend(1)?;
        }
        Ok(self.expr())
    }
}
