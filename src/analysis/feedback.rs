//! Generation with feedback (Charikar and Pabbaraju 2024), solved exactly on a finite list.
//!
//! A position of the game is the set of languages that agree with all inputs and answers, and the
//! number of distinct inputs. Its value is the largest number of inputs at which the adversary can
//! leave the generator without a safe string.

use bit_set::BitSet;
use hashbrown::HashMap;

use super::Quantity;
use super::atoms::Atoms;
use crate::error::Result;
use crate::family::Member;
use crate::language::Size;
use crate::limits::{Budget, allowance};

pub(crate) struct FeedbackGame {
    atoms: Atoms,
    /// The index of the language at each position.
    indices: Vec<usize>,
    /// The values of positions in which the adversary is to move.
    values: HashMap<(Vec<u32>, usize), usize>,
}

/// The GF dimension of some infinite languages, or a lower bound.
pub(crate) fn feedback_dimension(members: &[Member], budget: &Budget) -> Result<Quantity> {
    FeedbackGame::new(members, budget)?.dimension(budget)
}

impl FeedbackGame {
    pub fn new(members: &[Member], budget: &Budget) -> Result<Self> {
        let atoms = Atoms::new(members.iter().map(|member| &member.language), budget)?;
        Ok(Self {
            atoms,
            indices: members.iter().map(|member| member.index).collect(),
            values: HashMap::new(),
        })
    }

    pub(super) fn atoms(&self) -> &Atoms {
        &self.atoms
    }

    pub(super) fn dimension(&mut self, budget: &Budget) -> Result<Quantity> {
        let (all, mut best) = (self.atoms.distinct(0..self.atoms.languages), 0);
        let exact = budget
            .unless_limit(allowance::CHECK_DIMENSION.purpose, self.show(&all, 0, &mut best, budget))?
            .is_some();
        Ok(Quantity { value: best.into(), exact })
    }

    /// The best query, when the languages `agreeing` are left after `shown` distinct inputs.
    pub fn query(&mut self, agreeing: &[usize], shown: usize, budget: &Budget) -> Result<Option<String>> {
        let alive =
            self.atoms.distinct(agreeing.iter().filter_map(|index| self.indices.binary_search(index).ok()));
        let (_, atom) = self.ask(&alive, shown, budget)?;
        Ok(atom.map(|atom| self.atoms.atoms[atom].least.clone()))
    }

    /// The distinct ways in which a string can cut `alive` in two: the first atom for each, and the
    /// languages that hold it.
    fn cuts(&self, alive: &BitSet, budget: &Budget) -> Result<Vec<(usize, BitSet)>> {
        budget.spend(self.atoms.atoms.len() * (15 + alive.get_ref().len() / 32))?;
        let mut seen = hashbrown::HashSet::new();
        let cut = |signature: &BitSet| {
            let mut holding = alive.clone();
            holding.intersect_with(signature);
            holding
        };
        let cuts = self.atoms.atoms.iter().map(|atom| cut(&atom.signature)).enumerate();
        Ok(cuts
            .filter(|(_, holding)| {
                !holding.is_empty() && !alive.is_subset(holding) && seen.insert(key(holding))
            })
            .collect())
    }

    /// Each query removes a language, so a core larger than this is never used up.
    fn cannot_be_used_up(core: &Size, alive: &BitSet, shown: usize) -> bool {
        alive.count() < 2 || *core > Size::from(shown + alive.count())
    }

    /// The adversary's move. It raises `best` to the value of the position, so `best` is a lower bound
    /// even after an error.
    fn show(&mut self, alive: &BitSet, shown: usize, best: &mut usize, budget: &Budget) -> Result<()> {
        let core = self.atoms.core(alive, budget)?;
        if Self::cannot_be_used_up(&core, alive, shown) {
            return Ok(());
        }
        // It can show a string of the core, which rules out nothing, for as long as one is left.
        if core > Size::from(shown) {
            *best = self.ask(alive, shown + 1, budget)?.0.max(*best);
        }
        for (_, holding) in self.cuts(alive, budget)? {
            *best = self.ask(&holding, shown + 1, budget)?.0.max(*best);
        }
        Ok(())
    }

    /// The generator's move: the value, and the atom to ask about.
    fn ask(&mut self, alive: &BitSet, shown: usize, budget: &Budget) -> Result<(usize, Option<usize>)> {
        let mut best = (usize::MAX, None);
        for (atom, yes) in self.cuts(alive, budget)? {
            let mut no = alive.clone();
            no.difference_with(&yes);
            let mut value = self.after_answer(&yes, shown, budget)?;
            if value < best.0 {
                value = value.max(self.after_answer(&no, shown, budget)?);
            }
            if value < best.0 {
                best = (value, Some(atom));
            }
            if best.0 == 0 {
                break;
            }
        }
        Ok(if best.1.is_some() { best } else { (0, None) })
    }

    fn after_answer(&mut self, alive: &BitSet, shown: usize, budget: &Budget) -> Result<usize> {
        let position = (key(alive), shown);
        if let Some(&value) = self.values.get(&position) {
            return Ok(value);
        }
        // The recursion is as deep as the game is long.
        budget.check_nesting(shown.min(self.atoms.languages - alive.count()) as u32)?;
        let mut value = if self.atoms.core(alive, budget)? == Size::from(shown) { shown } else { 0 };
        self.show(alive, shown, &mut value, budget)?;
        budget.check_memory(self.values.len() * (80 + 4 * position.0.len()))?;
        self.values.insert(position, value);
        Ok(value)
    }
}

/// `BitSet` itself hashes and compares bit by bit.
fn key(set: &BitSet) -> Vec<u32> {
    set.get_ref().storage().to_vec()
}
