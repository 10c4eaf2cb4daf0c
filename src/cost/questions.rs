//! What is measured. Each function takes a family of `count` languages.

use crate::automaton::Finiteness;
use crate::error::Result;
use crate::family::Family;
use crate::generator::{Algorithm, Options, Pick};
use crate::language::{Language, LazyIntersection, Shortlex, StringSet};
use crate::limits::{Budget, Weigh};
use crate::oracle::{Exact, Inclusion, Intersection, Membership, Seen, Selection};
use crate::session::{Mode, Session};

const PROBES: usize = 20;

pub(super) struct Measured {
    pub calls: u64,
    pub answer: String,
}

pub(super) type Question = fn(&Family, usize, &Budget) -> Result<Measured>;

pub(super) const ORACLES: [(&str, Question); 5] = [
    ("membership", membership),
    ("inclusion", inclusion),
    ("intersection", intersection),
    ("full product", full_product),
    ("intersection size", intersection_size),
];

fn all(count: usize) -> Vec<usize> {
    (1..=count).collect()
}

/// The first language's first few strings, in every language.
fn membership(family: &Family, count: usize, budget: &Budget) -> Result<Measured> {
    let (mut strings, mut probes) = (Shortlex::new(&family.language(1)?, budget)?, Vec::new());
    while probes.len() < PROBES
        && let Some(probe) = strings.next(budget)?
    {
        probes.push(probe.to_owned());
    }
    let (mut oracle, mut inside) = (Exact::new(family), 0);
    for index in 1..=count {
        for probe in &probes {
            inside += usize::from(oracle.contains(index, probe, budget)?);
        }
    }
    Ok(Measured { calls: (count * probes.len()) as u64, answer: format!("{inside} yes") })
}

/// Every ordered pair.
fn inclusion(family: &Family, count: usize, budget: &Budget) -> Result<Measured> {
    let (mut oracle, mut inside) = (Exact::new(family), 0);
    for inner in 1..=count {
        for outer in (1..=count).filter(|&outer| outer != inner) {
            budget.spend(10)?;
            inside += usize::from(oracle.is_subset(inner, outer, budget)?);
        }
    }
    Ok(Measured { calls: (count * (count - 1)) as u64, answer: format!("{inside} yes") })
}

fn verdict(finiteness: Finiteness) -> Measured {
    Measured { calls: 1, answer: format!("{finiteness:?}").to_lowercase() }
}

fn intersection(family: &Family, count: usize, budget: &Budget) -> Result<Measured> {
    Ok(verdict(Exact::new(family).extent(&all(count), budget)?.finiteness()))
}

fn full_product(family: &Family, count: usize, budget: &Budget) -> Result<Measured> {
    let languages = Language::all(Selection::of(all(count)).parts(family)?);
    let product = languages.ask_product(budget, |factors| factors.product(budget))?;
    Language::of_automaton(product.finish()).finiteness(budget).map(verdict)
}

fn intersection_size(family: &Family, count: usize, budget: &Budget) -> Result<Measured> {
    Ok(Measured { calls: 1, answer: Exact::new(family).size(&all(count), budget)?.to_string() })
}

/// Up to `most` strings of the last language. What all the languages share comes first, since a refuted
/// language costs nothing more.
pub(super) fn inputs(family: &Family, count: usize, most: usize, budget: &Budget) -> Result<StringSet> {
    let mut seen = Seen::default();
    for languages in [all(count), vec![count]] {
        let mut strings = LazyIntersection::new(Selection::of(languages).parts(family)?);
        while seen.examples.len() < most
            && let Some(input) = strings.any_unused(&seen, budget)?
        {
            budget.spend(input.len())?;
            seen.examples.insert(&input);
            budget.check_memory(2 * seen.examples.bytes())?;
        }
    }
    Ok(seen.examples)
}

/// All languages are in scope, and the last is the target. The least string would take a whole
/// product to find and drown the algorithm's own cost, so the pick is the one that `generate` uses.
pub(super) fn play<'a>(
    algorithm: Algorithm,
    family: &Family,
    count: usize,
    inputs: impl Iterator<Item = &'a str>,
    budget: &Budget,
) -> Result<Measured> {
    let options = Options {
        horizon: Some(count),
        pick: Some(Pick::Similar),
        limits: budget.limits().clone(),
        ..Options::default()
    };
    let mut session =
        Session::in_mode(family, algorithm.build(family, &options)?, &options, Mode::Game { repeats: true })?;
    let (target, mut valid) = (family.language(count)?, 0);
    for input in inputs {
        // A session tests each example on a budget of its own, and here the rounds must add up.
        budget.spend(50 + count * (2 + input.len() / 4))?;
        session.observe(input);
        if let Some(output) = session.play(&target, budget)?.output {
            valid += usize::from(target.contains(&output, budget)?);
        }
    }
    let calls = session.calls();
    Ok(Measured {
        calls: calls.membership + calls.inclusion + calls.intersection,
        answer: format!("{valid} valid"),
    })
}
