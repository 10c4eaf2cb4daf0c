//! The noisy closure dimension (Raman and Raman 2025): the largest sample that some languages each
//! hold but for n strings, while sharing only finitely many.
//!
//! Take a minimal set J of languages with a finite core. Without any one of them the core is
//! infinite, so there is no end of strings that this one alone misses. The best sample is therefore
//! the core and n such strings for each language: |core(J)| + n × |J|, at its largest.

use bit_set::BitSet;

use super::Quantity;
use super::atoms::Atoms;
use crate::error::Result;
use crate::family::Member;
use crate::language::Size;
use crate::limits::{Budget, allowance};

/// For some infinite languages; a lower bound if the budget runs out.
pub(crate) fn noisy_dimension(members: &[Member], noise: usize, budget: &Budget) -> Result<Quantity> {
    from_atoms(&Atoms::new(members.iter().map(|member| &member.language), budget)?, noise, budget)
}

pub(super) fn from_atoms(atoms: &Atoms, noise: usize, budget: &Budget) -> Result<Quantity> {
    let infinite = atoms.atoms.iter().zip(&atoms.sizes).filter(|(_, size)| **size == Size::Infinite);
    let mut search = SampleSearch {
        atoms,
        infinite: infinite.map(|(atom, _)| &atom.signature).collect(),
        noise,
        budget,
        best: Quantity::default(),
    };
    let searched = search.extend(&mut BitSet::new(), atoms.distinct(0..atoms.languages));
    search.best.exact = budget.unless_limit(allowance::CHECK_DIMENSION.purpose, searched)?.is_some();
    Ok(search.best)
}

struct SampleSearch<'a> {
    atoms: &'a Atoms,
    /// The signatures of the infinite atoms. A core is finite if its languages lie in none of them.
    infinite: Vec<&'a BitSet>,
    noise: usize,
    budget: &'a Budget,
    best: Quantity,
}

impl SampleSearch<'_> {
    /// Tries every minimal set with a finite core that has `chosen`, and otherwise only `allowed` languages.
    fn extend(&mut self, chosen: &mut BitSet, mut allowed: BitSet) -> Result<()> {
        self.budget.spend(self.infinite.len() * (6 + chosen.count()))?;
        self.budget.check_nesting(chosen.count() as u32)?;
        // A chosen language is `needed` if it alone excludes some infinite atom. An infinite atom that all
        // of them hold is `unbroken`, and the next language must exclude it. The one in most languages
        // leaves the fewest branches.
        let (mut needed, mut unbroken) = (BitSet::new(), None::<&BitSet>);
        for &signature in &self.infinite {
            let mut outside = chosen.difference(signature);
            match (outside.next(), outside.next()) {
                (None, _) if unbroken.is_none_or(|known| signature.count() > known.count()) => {
                    unbroken = Some(signature)
                }
                (Some(only), None) => _ = needed.insert(only),
                _ => {}
            }
        }
        if needed.count() < chosen.count() {
            return Ok(());
        }
        let Some(unbroken) = unbroken else {
            if let Size::Finite(core) = self.atoms.core(chosen, self.budget)? {
                let sample = core + num_bigint::BigUint::from(self.noise) * chosen.count();
                self.best.value = sample.max(std::mem::take(&mut self.best.value));
            }
            return Ok(());
        };
        for next in allowed.difference(unbroken).collect::<Vec<_>>() {
            allowed.remove(next);
            chosen.insert(next);
            self.extend(chosen, allowed.clone())?;
            chosen.remove(next);
        }
        Ok(())
    }
}
