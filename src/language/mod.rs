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
mod look_ahead;
mod matcher;
mod progression;
mod questions;
mod rank;
mod sample;
mod search;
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
pub use questions::{Compared, Relation};
pub(crate) use sample::{Paths, Sampler};
pub use sample::{Random, Samples, Sampling};
pub(crate) use shortlex::Shortlex;
pub use shortlex::{Strings, shortlex_order};
pub use string_set::StringSet;
pub use unused::Seen;

pub use crate::expr::Language;

use crate::automaton::{Automaton, CharSet, Prefilter};
use crate::error::{Error, ErrorKind, Result};
use crate::expr::{Expr, Pattern};
use crate::limits::{Account, Budget, Limits, allowance};
use crate::pattern::{self, Syntax};
use crate::text::quoted;
use look_ahead::Splitter;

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
    /// [`ErrorKind::Argument`] for a length of 2³² or more.
    pub fn lengths(min: usize, max: Option<usize>, budget: &Budget) -> Result<Self> {
        let count = |length: usize| {
            u32::try_from(length)
                .map_err(|_| Error::new(ErrorKind::Argument, format!("a length is at most {}", u32::MAX)))
        };
        let expr = Expr::Chars(CharSet::ANY).repeated(count(min)?, max.map(count).transpose()?);
        Self::of_regex(expr, CharSet::EMPTY, budget)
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
            Expr::Regex(regex) => regex.contains(string, budget),
            Expr::Progression(members) => members.contains(string, budget),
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
    /// next to nothing, and is false for every combination of languages and wherever it is hard to tell.
    pub fn is_plainly_empty(&self) -> bool {
        let search = |budget: &Budget| self.is_empty(budget);
        self.is_pattern()
            && matches!(
                Account::new(&Limits::default()).try_within(allowance::EMPTY_PATTERN, search),
                Ok(Some(true))
            )
    }

    /// What is known about its strings without a search, if it is one pattern or one automaton.
    #[inline]
    pub(crate) fn prefilter(&self) -> Option<&Prefilter> {
        match self.expr() {
            Expr::Regex(regex) => Some(&regex.prefilter),
            Expr::Automaton(automaton) => Some(automaton.prefilter()),
            _ => None,
        }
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
        Self::of_regex(pattern.expr, pattern.named, budget)
    }

    pub(crate) fn of_regex(expr: Expr, named: CharSet, budget: &Budget) -> Result<Self> {
        Ok(Splitter { named: &named, budget }.language(expr, 0)?.into_pattern(named))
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
