//! Exactly uniform strings of a given length.

use std::collections::BTreeMap;
use std::sync::Arc;

use hashbrown::HashMap;
use num_bigint::{BigRng010 as _, BigUint};
use num_traits::{ToPrimitive, Zero};
use rand::Rng;

use crate::automaton::{Automaton, START, State, push_ordinal};
use crate::error::Result;
use crate::language::lengths::{Endings, Weight};
use crate::language::rank::ranges;
use crate::limits::{Budget, allowance};

/// The source of random numbers. The same seed gives the same numbers on every platform.
pub type Random = rand::rngs::Xoshiro256PlusPlus;

/// A place has this many guides, one for each value of a random number's top bits.
const GUIDES: usize = 32;
/// The most strings in one batch, and the most characters.
const MOST_LANES: usize = 32;
const MOST_CHARACTERS: usize = 4096;

/// A range of characters that leads out of a *place*: a state with the number of characters left. The
/// branches of a place are adjacent in the table, and the place has the number of its first branch.
#[derive(Clone, Copy, Default)]
struct Branch {
    /// The chance of this branch or an earlier one, in 32 binary digits, rounded down.
    threshold: u32,
    low: u32,
    count: u32,
    /// The place that it leads to, or 0 if that is not made yet.
    next: u32,
}

/// A range of ordinals, by its first and its length, and the state that it leads to.
type Way = (u32, u32, State);

/// Chooses each character with a chance in proportion to the number of strings that continue with it.
/// Those numbers are big integers, but a 32-bit comparison decides unless it ties.
pub(crate) struct Paths {
    dfa: Arc<Automaton>,
    endings: Endings<BigUint>,
    places: HashMap<(State, u32), u32>,
    branches: Vec<Branch>,
    /// Each branch's target state. This and `ends` are rarely read, so they are kept out of [`Branch`].
    targets: Vec<State>,
    /// For each branch, the end of its place's branches.
    ends: Vec<u32>,
    /// The least `longest` among the states with several edges. A state with a smaller `longest` has a
    /// single path ahead, so one place serves it for every length.
    nearest_fork: Option<u32>,
    /// For each place and each value of a random number's top bits, how many branches to skip. The next
    /// branch is nearly always the right one, so the processor can predict the search.
    guides: Vec<[u8; GUIDES]>,
    /// Scratch: the characters of a batch, string by string.
    ordinals: Vec<u32>,
}

impl Paths {
    pub fn new(dfa: Arc<Automaton>) -> Self {
        let forks = dfa.states().filter(|&state| dfa.edges(state).len() > 1);
        Self {
            nearest_fork: forks.map(|state| dfa.reach(state).longest).min(),
            endings: Endings::new(dfa.clone()),
            dfa,
            places: HashMap::new(),
            // Place 0 stands for every place that is not made yet. No number chooses its two branches.
            branches: vec![Branch::default(); 2],
            targets: vec![START; 2],
            ends: vec![2; 2],
            guides: vec![[0; GUIDES]; 2],
            ordinals: Vec::new(),
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.endings.bytes() + (size_of::<Branch>() + 20 + GUIDES) * self.branches.len()
    }

    /// Drops tables that have outgrown their share of the memory. The counts go first: they are the
    /// bulk, and a place that is made does not need them again.
    #[cold]
    fn shrink_to(&mut self, room: usize) {
        self.endings = Endings::new(self.dfa.clone());
        if self.bytes() > room / 2 {
            *self = Self::new(self.dfa.clone());
        }
    }

    /// Passes from 1 to `wanted` independent strings to `take`, and returns their number. The language
    /// must have a string of this length.
    ///
    /// Each character depends on the one before it. So the strings of a batch advance side by side in
    /// *lanes*, which lets the processor overlap their look-ups.
    pub fn draw(
        &mut self,
        length: usize,
        wanted: usize,
        random: &mut Random,
        budget: &Budget,
        take: impl FnMut(&str),
    ) -> Result<usize> {
        let lanes = wanted.min(MOST_LANES).min(MOST_CHARACTERS / length.max(1)).max(1);
        budget.spend(lanes * (2 + length / 3))?;
        let room = budget.bytes_for(allowance::LOOKUP_TABLES);
        if self.bytes() > room {
            self.shrink_to(room);
        }
        let (mut ordinals, mut taken, mut numbers) =
            (std::mem::take(&mut self.ordinals), [0; MOST_LANES], [0; MOST_LANES]);
        ordinals.resize(ordinals.len().max(lanes * length), 0);
        self.branches[0].next = 0;
        for position in 0..length {
            numbers[..lanes].fill_with(|| random.next_u64());
            for (lane, (last, &bits)) in taken[..lanes].iter_mut().zip(&numbers).enumerate() {
                (*last, ordinals[lane * length + position]) = match self.step_by_guide(*last, bits) {
                    Some(step) => step,
                    None => self.step(*last, (length - position) as u32, bits, random, budget)?,
                };
            }
        }
        spell(&ordinals[..lanes * length], lanes, take);
        self.ordinals = ordinals;
        Ok(lanes)
    }

    /// The next branch after `last`, and an ordinal in it. The high half of `bits` chooses the branch,
    /// and the low half the ordinal.
    #[inline(never)]
    fn step(
        &mut self,
        last: u32,
        left: u32,
        bits: u64,
        random: &mut Random,
        budget: &Budget,
    ) -> Result<(u32, u32)> {
        let (state, point) = (self.targets[last as usize], (bits >> 32) as u32);
        if self.branches[last as usize].next == 0 {
            self.branches[last as usize].next = self.place(state, left, budget)?;
        }
        let mut branch = self.guided(last, point);
        branch +=
            self.branches[branch..self.ends[branch] as usize].partition_point(|next| next.threshold < point);
        if self.branches[branch].threshold == point {
            branch = self.break_tie(state, left, point, random, budget)?;
        }
        let Branch { low, count, .. } = self.branches[branch];
        Ok((branch as u32, low + below(count, bits as u32, random)))
    }

    /// [`step`](Self::step) without a loop, for the usual case: the place is made, the guide is at most
    /// one branch short, and there is no tie.
    #[inline]
    fn step_by_guide(&self, last: u32, bits: u64) -> Option<(u32, u32)> {
        let point = (bits >> 32) as u32;
        let mut branch = self.guided(last, point);
        branch += usize::from(self.branches[branch].threshold < point);
        let Branch { threshold, low, count, .. } = self.branches[branch];
        let scaled = u64::from(bits as u32) * u64::from(count);
        (point < threshold && scaled as u32 >= count).then(|| (branch as u32, low + (scaled >> 32) as u32))
    }

    #[inline]
    fn guided(&self, last: u32, point: u32) -> usize {
        let place = self.branches[last as usize].next as usize;
        place + usize::from(self.guides[place][(point >> (32 - GUIDES.ilog2())) as usize])
    }

    /// The expected use of each transition, if `draws` says how many strings of each length are drawn.
    /// `visit` gets a state, an inclusive range of ordinals, and a part of that range's mean count.
    pub fn expected_use(
        &mut self,
        draws: &BTreeMap<usize, u64>,
        budget: &Budget,
        mut visit: impl FnMut(State, (u32, u32), f64),
    ) -> Result<()> {
        let mut layer = BTreeMap::<State, f64>::new();
        for left in (1..=draws.keys().last().copied().unwrap_or(0)).rev() {
            if let Some(&count) = draws.get(&left) {
                *layer.entry(START).or_default() += count as f64;
            }
            for (state, mass) in std::mem::take(&mut layer) {
                let mut before = 0.0;
                for ((low, count, target), sum) in self.running_chances(state, left as u32, budget)? {
                    let share = mass * (sum - std::mem::replace(&mut before, sum));
                    visit(state, (low, low + count - 1), share);
                    *layer.entry(target).or_default() += share;
                }
            }
        }
        Ok(())
    }

    /// The ranges out of a place that can be completed, each with the weight up to its end.
    fn running_totals(&mut self, state: State, left: u32, budget: &Budget) -> Result<Vec<(Way, BigUint)>> {
        let mut ranges = ranges(&self.dfa, state);
        ranges.retain(|&(.., target)| self.dfa.reach(target).spans(left - 1));
        // If all lead to one state, its completions cancel out, and need not be counted.
        let (forks, one) = (ranges.iter().any(|range| range.2 != ranges[0].2), BigUint::one());
        let (mut totals, mut sum) = (Vec::new(), BigUint::ZERO);
        for (low, high, target) in ranges {
            let each = if forks { self.endings.get(target, left - 1, budget)? } else { &one };
            let count = high - low + 1;
            budget.spend(20 + 4 * each.steps())?;
            if !each.is_zero() {
                sum += each * count;
                totals.push(((low, count, target), sum.clone()));
            }
        }
        Ok(totals)
    }

    /// The running totals as fractions of the last, rounded down to 53 binary digits.
    fn running_chances(&mut self, state: State, left: u32, budget: &Budget) -> Result<Vec<(Way, f64)>> {
        let totals = self.running_totals(state, left, budget)?;
        let digits =
            |sum: &BigUint| ((sum << 53u32) / &totals[totals.len() - 1].1).to_f64().unwrap_or_default();
        Ok(totals.iter().map(|(way, sum)| (*way, digits(sum) / (1u64 << 53) as f64)).collect())
    }

    #[inline]
    fn place(&mut self, state: State, left: u32, budget: &Budget) -> Result<u32> {
        let straight = self.nearest_fork.is_none_or(|fork| self.dfa.reach(state).longest < fork);
        let key = (state, if straight { 0 } else { left });
        if let Some(&known) = self.places.get(&key) {
            return Ok(known);
        }
        let place = self.make_place(state, left, budget)?;
        self.places.insert(key, place);
        Ok(place)
    }

    #[cold]
    fn make_place(&mut self, state: State, left: u32, budget: &Budget) -> Result<u32> {
        let first = self.branches.len();
        for ((low, count, target), sum) in self.running_chances(state, left, budget)? {
            // Scaling by a power of two is exact, and the cast rounds down, the last to `u32::MAX`.
            self.branches.push(Branch { threshold: (sum * (1u64 << 32) as f64) as u32, low, count, next: 0 });
            self.targets.push(target);
        }
        let passed = |top: usize| {
            self.branches[first..]
                .partition_point(|branch| branch.threshold < (top as u32) << (32 - GUIDES.ilog2()))
        };
        self.guides.resize(
            self.branches.len(),
            std::array::from_fn(|top| passed(top).try_into().unwrap_or(u8::MAX)),
        );
        self.ends.resize(self.branches.len(), self.branches.len() as u32);
        budget.spend(GUIDES)?;
        budget.check_memory(self.bytes())?;
        Ok(first as u32)
    }

    /// Draws the rest of the random fraction whose first 32 digits are `point`, and returns its branch.
    #[cold]
    fn break_tie(
        &mut self,
        state: State,
        left: u32,
        point: u32,
        random: &mut Random,
        budget: &Budget,
    ) -> Result<usize> {
        let (totals, place) = (self.running_totals(state, left, budget)?, self.place(state, left, budget)?);
        let all = &totals[totals.len() - 1].1;
        let rank = (all * point + random.random_biguint_below(all)) >> 32u32;
        Ok(place as usize + totals.partition_point(|(_, sum)| *sum <= rank))
    }
}

/// Hands over `count` strings of one length, whose characters have these ordinals.
fn spell(ordinals: &[u32], count: usize, mut take: impl FnMut(&str)) {
    let length = ordinals.len() / count;
    // ASCII is narrowed and checked in bulk, which is several times quicker than by character.
    if ordinals.iter().fold(0, |all, ordinal| all | ordinal) < 0x80 {
        let text = String::from_utf8(ordinals.iter().map(|&ordinal| ordinal as u8).collect()).expect("ASCII");
        return (0..count).for_each(|string| take(&text[string * length..(string + 1) * length]));
    }
    let mut text = String::new();
    for string in ordinals.chunks(length) {
        text.clear();
        string.iter().for_each(|&ordinal| push_ordinal(&mut text, ordinal));
        take(&text);
    }
}

/// An exactly uniform number below `bound`, from 32 spare bits unless those would be biased (Lemire 2019).
#[inline]
fn below(bound: u32, mut bits: u32, random: &mut Random) -> u32 {
    loop {
        let scaled = u64::from(bits) * u64::from(bound);
        if scaled as u32 >= bound || scaled as u32 >= bound.wrapping_neg() % bound {
            return (scaled >> 32) as u32;
        }
        bits = random.next_u32();
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;
    use crate::Language;

    /// No seed can be expected to reach a tie, which has a chance of one in four billion.
    #[test]
    fn a_tie_is_broken_in_proportion() {
        let budget = Budget::default();
        let mut paths = Paths::new(Language::new("a|[x-y]").unwrap().dfa(&budget).unwrap());
        // A third of 2^32 is a third past a whole number, so `a` gets a third of that point.
        let mut random = Random::seed_from_u64(0);
        let ties = (0..3000).map(|_| paths.break_tie(START, 1, u32::MAX / 3, &mut random, &budget).unwrap());
        assert!((900..1100).contains(&ties.filter(|&branch| branch == 2).count()));
    }
}
