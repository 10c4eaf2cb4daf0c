//! From a question about an intersection to the search that answers it, by the cheapest way first:
//! the patterns' trees, one string, the automata as they were compiled, and only then prepared ones.

use smallvec::SmallVec;

use super::automata::{Factor, Factors, Held};
use super::checked::{ask_checked_product, has_checksum, search_checked_product};
use super::{Language, LazyIntersection, shortlex_order};
use crate::automaton::{Conjunction, Extent, Machine, Prefilter, Question};
use crate::error::Result;
use crate::expr::Expr;
use crate::limits::{Budget, Weigh, allowance};

/// Unions are searched case by case if that makes at most this many searches.
const MOST_CASES: u8 = 64;

/// Hands three factors or more to the strategy for many.
#[inline]
pub(super) fn ask(factors: &[Factor], mut question: Question, budget: &Budget) -> Result<Extent> {
    budget.spend(2 * factors.len())?;
    let common = common_prefilter(factors);
    if common.is_empty() {
        return Ok(Extent::Empty);
    }
    let fewer;
    let factors = if factors.iter().any(|factor| excludes_nothing(factor, &common)) {
        fewer =
            Factors::from_iter(factors.iter().copied().filter(|factor| !excludes_nothing(factor, &common)));
        &fewer
    } else {
        factors
    };
    if let ([Factor { language, negated: false }], false) = (factors, question.wants_evidence())
        && let Expr::Regex(regex) = language.expr()
        && let Some(finiteness) = regex.finiteness()
    {
        return Ok(Extent::blank(finiteness));
    }
    if common.is_finite() {
        question = question.of_finite();
    }
    if !question.wants_cycle()
        && let Some(string) = lucky_string(factors, budget)?
    {
        return Ok(Extent::Finite(string));
    }
    if factors.len() <= 2 {
        return search(factors, question, budget);
    }
    budget.spend(4 * factors.len())?;
    LazyIntersection::new(factors.iter().map(Factor::as_language).collect()).ask(question, budget)
}

#[inline]
fn common_prefilter(factors: &[Factor]) -> Prefilter {
    let mut common = Prefilter::ANYTHING;
    for prefilter in
        factors.iter().filter(|factor| !factor.negated).filter_map(|factor| factor.language.prefilter())
    {
        common.and(prefilter);
    }
    common
}

/// A proof that it is a complement that takes none of the common strings away.
#[inline]
fn excludes_nothing(factor: &Factor, common: &Prefilter) -> bool {
    factor.negated
        && factor.language.prefilter().is_some_and(|own| {
            let mut both = common.clone();
            both.and(own);
            both.is_empty()
        })
}

/// The first string of the pattern that needs the longest ones, if the other factors accept it. That
/// refutes most inclusions, and their prefilters often spare the others from being compiled.
fn lucky_string(factors: &[Factor], budget: &Budget) -> Result<Option<String>> {
    let required = factors.iter().enumerate().filter(|(_, factor)| !factor.negated);
    let longest =
        required.max_by_key(|(_, factor)| factor.language.prefilter().map(|own| own.reach.shortest));
    let string = match longest.map(|(_, factor)| factor.language.expr()) {
        None => Some(String::new()),
        Some(Expr::Regex(regex)) => regex.first_string(),
        Some(_) => None,
    };
    let Some(string) = string else { return Ok(None) };
    budget.spend(10 + string.len())?;
    for (place, factor) in factors.iter().enumerate() {
        let is_source = longest.is_some_and(|(source, _)| source == place);
        if !is_source && factor.language.contains(&string, budget)? == factor.negated {
            return Ok(None);
        }
    }
    Ok(Some(string))
}

/// Searches the product of all the factors.
#[inline]
pub(super) fn search(factors: &[Factor], question: Question, budget: &Budget) -> Result<Extent> {
    if has_checksum(factors) {
        return search_checked_product(factors, budget, |all| all.ask(question, budget));
    }
    let Some(cases) = cases(factors, budget)? else {
        return on_product(factors, Extent::Empty, budget, |all| all.ask(question, budget));
    };
    let mut best = Extent::Empty;
    for case in cases {
        match ask(&case, question, budget)? {
            Extent::Empty => {}
            found @ Extent::Finite(_) if question.wants_cycle() => best = found,
            found => return Ok(found),
        }
    }
    Ok(best)
}

pub(super) fn least(factors: &[Factor], budget: &Budget) -> Result<Option<String>> {
    if has_checksum(factors) {
        return ask_checked_product(factors, budget, |all| all.least(budget));
    }
    if common_prefilter(factors).is_empty() {
        return Ok(None);
    }
    let Some(cases) = cases(factors, budget)? else {
        return on_product(factors, None, budget, |all| all.least(budget));
    };
    let of_cases = cases.iter().map(|case| least(case, budget)).collect::<Result<Vec<_>>>()?;
    Ok(of_cases.into_iter().flatten().min_by(|a, b| shortlex_order(a, b)))
}

/// The intersection with its first union replaced by each of that union's operands, if there is one.
#[inline]
fn cases<'a>(factors: &[Factor<'a>], budget: &Budget) -> Result<Option<Vec<Factors<'a>>>> {
    let Some(place) = factors.iter().position(|factor| factor.language.depth() > 0) else { return Ok(None) };
    if factors.iter().fold(1, |all: u8, factor| all.saturating_mul(factor.language.cases(factor.negated)))
        > MOST_CASES
    {
        return Ok(None);
    }
    let mut cases = Vec::new();
    for operand in factors[place].language.operands() {
        budget.spend(4 * factors.len())?;
        let mut case = Factors::from(&factors[..place]);
        operand.add_factors(factors[place].negated, &mut case, budget)?;
        case.extend(factors[place + 1..].iter().copied());
        cases.push(case);
    }
    Ok(Some(cases))
}

/// What a factor brings to a product.
enum Part<'a> {
    Automaton(Held<'a>),
    Machine(&'a Machine),
}

/// Most searches end long before a DFA or a simulation would have paid off, so those wait for a second try.
#[inline]
fn on_product<T>(
    factors: &[Factor],
    if_empty: T,
    budget: &Budget,
    run: impl Fn(&Conjunction) -> Result<T>,
) -> Result<T> {
    let hasty = with_parts(factors, true, budget, |all, is_deterministic| {
        if is_deterministic {
            run(all).map(Some)
        } else {
            budget.try_within(allowance::HASTY_SEARCH, || run(all))
        }
    })?;
    match hasty {
        Some(found) => Ok(found),
        None if is_empty_without_counts(factors, budget)? => Ok(if_empty),
        None => with_parts(factors, false, budget, |all, _| run(all)),
    }
}

/// Most inclusions of a pattern with long repeats hold whatever its counts are. `false` proves nothing.
#[cold]
fn is_empty_without_counts(factors: &[Factor], budget: &Budget) -> Result<bool> {
    let (counting, others): (Vec<Factor>, Vec<Factor>) =
        factors.iter().partition(|factor| !factor.negated && factor.language.machine().is_some());
    if counting.is_empty() {
        return Ok(false);
    }
    with_parts(&others, true, budget, |others, _| {
        let found = budget.try_within(allowance::HASTY_SEARCH, || {
            let machines = || counting.iter().filter_map(|factor| factor.language.machine());
            budget.spend(machines().map(Weigh::bytes).sum::<usize>() / 8)?;
            let (loosened, mut all): (Vec<Machine>, _) =
                (machines().map(Machine::loosened).collect(), others.clone());
            loosened.iter().for_each(|machine| all.add_machine(machine, false));
            all.ask(Question::Emptiness, budget)
        })?;
        Ok(found == Some(Extent::Empty))
    })
}

/// `work` also learns whether all parts are DFAs.
#[inline]
fn with_parts<T>(
    factors: &[Factor],
    is_hasty: bool,
    budget: &Budget,
    work: impl FnOnce(&Conjunction, bool) -> Result<T>,
) -> Result<T> {
    let (mut parts, mut alive) = (SmallVec::<Part, 4>::new(), budget.reservation());
    for factor in factors {
        let part = if is_hasty {
            factor.language.as_compiled(budget)?
        } else {
            factor.language.as_prepared(budget)?
        };
        if let Part::Automaton(Held::Owned(stored)) = &part {
            alive.add(stored.bytes())?;
        }
        parts.push(part);
    }
    let (mut all, mut is_deterministic) = (Conjunction::default(), true);
    all.is_hasty = is_hasty;
    for (part, factor) in parts.iter().zip(factors) {
        match part {
            Part::Automaton(automaton) => all.add(automaton, factor.negated),
            Part::Machine(machine) => all.add_machine(machine, factor.negated),
        }
        is_deterministic &= matches!(part, Part::Automaton(automaton) if automaton.is_deterministic());
    }
    work(&all, is_deterministic)
}

impl Language {
    #[inline]
    fn as_compiled(&self, budget: &Budget) -> Result<Part<'_>> {
        match self.machine() {
            Some(machine) => Ok(Part::Machine(machine)),
            None => self.nfa(budget).map(Part::Automaton),
        }
    }

    fn as_prepared(&self, budget: &Budget) -> Result<Part<'_>> {
        let Some(machine) = self.machine() else { return self.automaton(budget).map(Part::Automaton) };
        let written_out = budget.try_within(allowance::WRITTEN_OUT, || self.automaton(budget))?;
        Ok(written_out.map_or(Part::Machine(machine), Part::Automaton))
    }
}
