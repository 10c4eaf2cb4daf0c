//! The shared node of the expression tree, and the set operators that build it.

use std::fmt;
use std::mem::discriminant;
use std::ops::{BitAnd, BitOr, Not, Sub};
use std::sync::{Arc, OnceLock};

use num_bigint::BigUint;

use super::{Expr, IntegerTable};
use crate::automaton::{Automaton, CharSet};
use crate::error::Result;
use crate::limits::{Memo, Stored, Weigh};

/// An operator takes over the operands of an equal operator below it, if those are fewer than this.
/// Longer lists stay nested, so that folding `|` over many languages copies little.
const MOST_COPIED_OPERANDS: usize = 32;

/// A regular set of strings.
///
/// It is a lazy expression over automata and cheap to clone: `&`, `|`, `-` and `!` build nothing,
/// and each question builds only what it needs, on the [`Budget`](crate::Budget) that it is given.
///
/// ```
/// use limitgen::{Budget, Language};
///
/// let budget = Budget::default();
/// let even = Language::new("[0-9]*[02468]")?;
/// let short = Language::new("[1-9][0-9]?")?;
/// let both = &even & &short;
/// assert_eq!(both.size(&budget)?.to_string(), "49");
/// assert_eq!((&short - &even).least(&budget)?, Some("1"));
/// assert!(both.contains("42", &budget)?);
/// # Ok::<(), limitgen::Error>(())
/// ```
#[derive(Clone)]
pub struct Language(Arc<Node>);

struct Node {
    expr: Expr,
    /// The characters that its patterns name outright, which count as readable.
    named: CharSet,
    /// How many times the set operator changes on the way down, at most.
    depth: u32,
    /// Whether an operand has the same operator, as a long fold leaves behind.
    is_chain: bool,
    has_parameters: bool,
    /// How many intersections of patterns it is a union of, and the same for its complement.
    cases: [u8; 2],
    /// Whether it is what one pattern was read as.
    is_pattern: bool,
    bytes: usize,
    /// Allocated at the first question that needs it, since most combinations are asked one thing once.
    cache: OnceLock<Box<Cache>>,
}

#[derive(Default)]
pub(crate) struct Cache {
    pub nfa: Stored<Automaton>,
    pub cheap_dfa: Stored<Automaton>,
    pub dfa: Stored<Automaton>,
    /// Of a checksum: the DFA of the layouts that its strings have.
    pub outline: Stored<Automaton>,
    pub witness: Memo<Option<String>>,
    pub least: Memo<Option<String>>,
    /// `None` is infinite.
    pub size: Memo<Option<BigUint>>,
}

impl Language {
    pub(crate) fn of_expr(expr: Expr, named: CharSet) -> Self {
        let cases = count_cases(&expr);
        let (own_bytes, has_parameters) = match &expr {
            Expr::Automaton(automaton) => (automaton.bytes(), false),
            Expr::Regex(regex) => (regex.bytes(), false),
            Expr::Deferred(set) => (set.bytes(), false),
            Expr::Rule(pattern) => (0, pattern.is_template),
            Expr::Integers(table) => (0, table.parameters().next().is_some()),
            _ => (0, false),
        };
        let bytes = size_of::<Node>() + own_bytes;
        let (mut depth, mut is_chain) = (0, false);
        for operand in expr.operands() {
            let continues_chain = discriminant(operand.expr()) == discriminant(&expr);
            is_chain |= continues_chain;
            depth = depth.max(operand.depth() + u32::from(!continues_chain));
        }
        let has_parameters = has_parameters || expr.operands().iter().any(Self::has_parameters);
        let bytes = expr.operands().iter().map(Weigh::bytes).fold(bytes, usize::saturating_add);
        let is_pattern = matches!(expr, Expr::Regex(_) | Expr::Automaton(_));
        Self(Arc::new(Node {
            expr,
            named,
            depth,
            is_chain,
            has_parameters,
            cases,
            is_pattern,
            bytes,
            cache: OnceLock::new(),
        }))
    }

    /// Marks a combination that has just been made as the reading of one pattern.
    pub(crate) fn into_pattern(mut self, named: CharSet) -> Self {
        if let Some(node) = Arc::get_mut(&mut self.0) {
            (node.is_pattern, node.named) = (true, named);
        }
        self
    }

    pub(crate) fn is_pattern(&self) -> bool {
        self.0.is_pattern
    }

    /// How many intersections of patterns it, or its complement, is a union of. It stops at [`u8::MAX`].
    #[inline]
    pub(crate) fn cases(&self, negated: bool) -> u8 {
        self.0.cases[usize::from(negated)]
    }

    pub(crate) fn of_automaton(automaton: Automaton) -> Self {
        Self::of_expr(Expr::Automaton(Arc::new(automaton)), CharSet::EMPTY)
    }

    /// A table that may mention parameters.
    pub(crate) fn of_table(table: IntegerTable) -> Self {
        Self::of_expr(Expr::Integers(Box::new(table)), CharSet::EMPTY)
    }

    /// The same set operators over other parts. A part without parameters is replaced whole.
    pub(crate) fn replace_parts(&self, replace: &impl Fn(&Self) -> Result<Self>) -> Result<Self> {
        let operands =
            || self.operands().map(|operand| operand.replace_parts(replace)).collect::<Result<Vec<_>>>();
        match self.expr() {
            Expr::All(_) if self.has_parameters() => operands().map(Self::all),
            Expr::Any(_) if self.has_parameters() => operands().map(Self::any),
            Expr::Not(inner) if self.has_parameters() => Ok(!&inner.replace_parts(replace)?),
            _ => replace(self),
        }
    }

    /// The intersection. That of no languages is all strings.
    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::join(parts, Expr::All)
    }

    /// The union. That of no languages is empty.
    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::join(parts, Expr::Any)
    }

    fn join(parts: impl IntoIterator<Item = Self>, operator: fn(Vec<Self>) -> Expr) -> Self {
        let own_operator = discriminant(&operator(Vec::new()));
        let mut operands = Vec::new();
        for part in parts {
            let inner = part.expr().operands();
            if discriminant(part.expr()) == own_operator && inner.len() < MOST_COPIED_OPERANDS {
                operands.extend_from_slice(inner);
            } else {
                operands.push(part);
            }
        }
        // Without this, repeating `x = x & x` would double the list each time.
        if operands.len() > 8 {
            let mut seen = hashbrown::HashSet::with_capacity(operands.len());
            operands.retain(|operand| seen.insert(operand.identity()));
        }
        match <[Self; 1]>::try_from(operands) {
            Ok([only]) => only,
            Err(operands) => {
                let named = CharSet::union(operands.iter().map(Self::named));
                Self::of_expr(operator(operands), named)
            }
        }
    }

    #[inline]
    pub(crate) fn expr(&self) -> &Expr {
        &self.0.expr
    }

    /// The operands of its set operator. A chain of that operator is read as one list.
    #[inline]
    pub(crate) fn operands(&self) -> impl Iterator<Item = &Self> {
        let (direct, chained) = if self.0.is_chain {
            (&[][..], self.operands_of_chain())
        } else {
            (self.expr().operands(), Vec::new())
        };
        direct.iter().chain(chained)
    }

    #[cold]
    fn operands_of_chain(&self) -> Vec<&Self> {
        let (mut operands, mut pending, mut seen) = (Vec::new(), vec![self], hashbrown::HashSet::new());
        while let Some(next) = pending.pop() {
            if discriminant(next.expr()) != discriminant(self.expr()) {
                operands.push(next);
            } else if seen.insert(next.identity()) {
                pending.extend(next.expr().operands().iter().rev());
            }
        }
        operands
    }

    /// The same for clones of one value, as long as one of them is alive.
    pub(crate) fn identity(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    pub(crate) fn named(&self) -> &CharSet {
        &self.0.named
    }

    #[inline]
    pub(crate) fn depth(&self) -> u32 {
        self.0.depth
    }

    /// Such a language is a template. It must be filled in before it is asked anything.
    pub(crate) fn has_parameters(&self) -> bool {
        self.0.has_parameters
    }

    pub(crate) fn cache(&self) -> &Cache {
        self.0.cache.get_or_init(Box::default)
    }
}

fn count_cases(expr: &Expr) -> [u8; 2] {
    let of_operands = |negated| expr.operands().iter().map(move |operand| operand.cases(negated));
    // Check digits and deferred sets have their own ways around a large automaton, which cases would undo.
    let is_opaque = |operand: &Language| matches!(operand.expr(), Expr::Checksum(_) | Expr::Deferred(_));
    let least = if expr.operands().iter().any(is_opaque) { u8::MAX } else { 0 };
    // An empty union counts as one, so that it does not hide the cases of the factors beside it.
    let sum = |negated| of_operands(negated).fold(least, u8::saturating_add).max(1);
    let product = |negated| of_operands(negated).fold(least.max(1), u8::saturating_mul);
    match expr {
        Expr::All(_) => [product(false), sum(true)],
        Expr::Any(_) => [sum(false), product(true)],
        Expr::Not(_) => [product(true), product(false)],
        _ => [1, 1],
    }
}

/// The automata that it was made from. What questions build is weighed in the shared store.
impl Weigh for Language {
    fn bytes(&self) -> usize {
        self.0.bytes
    }
}

/// The operators cannot fail, so an expression can be of any depth, and must drop without recursion.
impl Drop for Node {
    fn drop(&mut self) {
        if self.depth < 32 && !self.is_chain {
            return;
        }
        let take_operands =
            |node: &mut Node| std::mem::replace(&mut node.expr, Expr::All(Vec::new())).operands().to_vec();
        let mut pending = take_operands(self);
        while let Some(operand) = pending.pop() {
            if let Some(mut node) = Arc::into_inner(operand.0) {
                pending.append(&mut take_operands(&mut node));
            }
        }
    }
}

impl BitAnd for &Language {
    type Output = Language;

    fn bitand(self, other: Self) -> Language {
        Language::all([self.clone(), other.clone()])
    }
}

impl BitOr for &Language {
    type Output = Language;

    fn bitor(self, other: Self) -> Language {
        Language::any([self.clone(), other.clone()])
    }
}

impl Sub for &Language {
    type Output = Language;

    fn sub(self, other: Self) -> Language {
        Language::all([self.clone(), !other])
    }
}

impl Not for &Language {
    type Output = Language;

    fn not(self) -> Language {
        match self.expr() {
            Expr::Not(inner) => inner.clone(),
            _ => Language::of_expr(Expr::Not(self.clone()), CharSet::EMPTY),
        }
    }
}

impl fmt::Debug for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.expr() {
            Expr::Automaton(automaton) => write!(f, "Language({} states)", automaton.len()),
            Expr::Progression(members) => write!(f, "Language(integers in steps of {})", members.step()),
            Expr::Checksum(checksum) => write!(f, "Language(checksum {})", checksum.name),
            Expr::All(_) => write!(f, "Language(intersection of {})", self.operands().count()),
            Expr::Any(_) => write!(f, "Language(union of {})", self.operands().count()),
            Expr::Not(_) => write!(f, "Language(complement)"),
            _ => write!(f, "Language(a pattern)"),
        }
    }
}
