//! The shortlex-least string of a product.

use std::collections::VecDeque;

use hashbrown::HashSet;

use super::antichain::Antichain;
use super::product::Product;
use super::{START, State, character};
use crate::error::Result;
use crate::limits::Budget;

/// Tuples that are reached by the same least string form a *group*, and their edges are sorted together.
/// Otherwise a large character out of one would be tried before a small character out of the next.
pub(super) fn breadth_first(mut product: Product, budget: &Budget) -> Result<Option<String>> {
    let mut antichain = Antichain::default();
    let mut seen = Vec::with_capacity(256);
    seen.push(true);
    // For each group, the group before it and the character that leads from there.
    let mut groups = Vec::with_capacity(128);
    groups.push((0, 0));
    let mut queue: VecDeque<(u32, State)> = VecDeque::with_capacity(32);
    queue.push_back((0, START));
    let mut moves = Vec::with_capacity(16);
    if product.accepts_at(START) {
        return Ok(Some(String::new()));
    }
    while let Some((group, state)) = queue.pop_front() {
        product.successors(state, |label, target| {
            if seen.get(target as usize) != Some(&true) {
                moves.push((label.least(), target));
            }
        })?;
        if queue.front().is_some_and(|&(next, _)| next == group) {
            continue;
        }
        moves.sort_unstable();
        budget.spend(2 * moves.len())?;
        if seen.len() < product.tuples.len() {
            seen.resize(256.max(2 * product.tuples.len()), false);
        }
        for (c, target) in moves.drain(..) {
            if std::mem::replace(&mut seen[target as usize], true)
                || !antichain.admit(&product, target, budget)?
            {
                continue;
            }
            if groups.len() == 1 || groups.last() != Some(&(group, c)) {
                groups.push((group, c));
            }
            if product.accepts_at(target) {
                return Ok(Some(spell(&groups)));
            }
            queue.push_back((groups.len() as u32 - 1, target));
        }
        product.search_bytes = seen.len() + 8 * (groups.len() + queue.len() + moves.capacity());
    }
    Ok(None)
}

/// Chooses one character after another: the least from which a shortest string goes on. Each test may
/// visit tuples in any order, which lets antichains drop far more of them than in the order of strings.
pub(super) fn by_extension(mut product: Product, budget: &Budget) -> Result<Option<String>> {
    let Some(length) = distance(&mut product, &[START], usize::MAX, budget)? else { return Ok(None) };
    let (mut least, mut current) = (String::new(), vec![START]);
    for left in (0..length).rev() {
        let mut moves = Vec::new();
        for &state in &current {
            product.successors(state, |label, target| moves.push((label.least(), target)))?;
        }
        moves.sort_unstable();
        moves.dedup();
        for alike in moves.chunk_by(|a, b| a.0 == b.0) {
            current = alike.iter().map(|&(_, target)| target).collect();
            if distance(&mut product, &current, left, budget)?.is_some() {
                least.push(character(alike[0].0));
                break;
            }
        }
    }
    Ok(Some(least))
}

/// The length of a shortest string from one of some tuples, if that is at most `most`.
fn distance(product: &mut Product, from: &[State], most: usize, budget: &Budget) -> Result<Option<usize>> {
    let (mut antichain, mut seen, mut layer) = (Antichain::default(), HashSet::new(), from.to_vec());
    for length in 0..=most {
        if layer.iter().any(|&state| product.accepts_at(state)) {
            return Ok(Some(length));
        }
        budget.spend(10 + 8 * layer.len())?;
        product.search_bytes = 16 * (seen.len() + layer.len());
        // Small subsets come first, so that their supersets are dropped.
        layer.sort_by_cached_key(|&state| product.excluded_states(state));
        for state in std::mem::take(&mut layer) {
            if length < most && seen.insert(state) && antichain.admit(product, state, budget)? {
                product.successors(state, |_, target| layer.push(target))?;
            }
        }
        if layer.is_empty() {
            break;
        }
    }
    Ok(None)
}

/// The string of the last group.
fn spell(groups: &[(u32, u32)]) -> String {
    let mut backwards = Vec::new();
    let mut group = groups.len() - 1;
    while group != 0 {
        backwards.push(character(groups[group].1));
        group = groups[group].0 as usize;
    }
    backwards.iter().rev().collect()
}
