//! Atoms: the strings that lie in exactly the same languages.

use bit_set::BitSet;

use crate::error::Result;
use crate::language::{Language, Size, shortlex_order};
use crate::limits::{Budget, Weigh};

pub(super) struct Atom {
    /// The positions of the languages that hold it.
    pub signature: BitSet,
    pub strings: Language,
    pub least: String,
}

/// The atoms within `whole` that are not empty, ordered by their least strings.
pub(super) fn atoms<'a>(
    whole: &Language,
    languages: impl IntoIterator<Item = &'a Language>,
    budget: &Budget,
) -> Result<Vec<Atom>> {
    let mut parts = vec![(BitSet::new(), whole.minimal(budget)?)];
    let mut alive = budget.reservation();
    for (position, language) in languages.into_iter().enumerate() {
        for part in 0..parts.len() {
            let (signature, strings) = parts[part].clone();
            budget.spend(4 + position / 256)?;
            if strings.is_subset(language, budget)? {
                parts[part].0.insert(position);
            } else if !(&strings & language).is_empty(budget)? {
                let inside = (&strings & language).minimal(budget)?;
                let outside = (&strings - language).minimal(budget)?;
                alive
                    .add((inside.bytes() + outside.bytes() + position / 4).saturating_sub(strings.bytes()))?;
                parts[part].0.insert(position);
                parts[part].1 = inside;
                parts.push((signature, outside));
            }
        }
    }
    let mut atoms = Vec::new();
    for (signature, strings) in parts {
        if let Some(least) = strings.least(budget)?.map(str::to_owned) {
            atoms.push(Atom { signature, strings, least });
        }
    }
    atoms.sort_by(|a, b| shortlex_order(&a.least, &b.least));
    Ok(atoms)
}

/// All atoms of some languages with their sizes. The size of any *core*, the intersection of some of
/// the languages, follows from them.
pub(super) struct Atoms {
    pub atoms: Vec<Atom>,
    pub sizes: Vec<Size>,
    pub languages: usize,
}

impl Atoms {
    pub fn new<'a>(languages: impl IntoIterator<Item = &'a Language>, budget: &Budget) -> Result<Self> {
        let languages: Vec<&Language> = languages.into_iter().collect();
        let atoms = atoms(&Language::all([]), languages.iter().copied(), budget)?;
        let sizes = atoms.iter().map(|atom| atom.strings.size(budget)).collect::<Result<_>>()?;
        Ok(Self { atoms, sizes, languages: languages.len() })
    }

    /// The first of each set of equal languages, among `positions`.
    pub fn distinct(&self, positions: impl IntoIterator<Item = usize>) -> BitSet {
        let mut columns = hashbrown::HashSet::new();
        let column =
            |position| self.atoms.iter().map(|atom| atom.signature.contains(position)).collect::<Vec<_>>();
        positions.into_iter().filter(|&position| columns.insert(column(position))).collect()
    }

    /// The size of the intersection of some of the languages.
    pub fn core(&self, positions: &BitSet, budget: &Budget) -> Result<Size> {
        budget.spend(2 * self.atoms.len())?;
        let inside =
            self.atoms.iter().zip(&self.sizes).filter(|(atom, _)| positions.is_subset(&atom.signature));
        Ok(inside.map(|(_, size)| size.finite()).sum::<Option<_>>().map_or(Size::Infinite, Size::Finite))
    }
}
