//! Exactly uniform strings of a given length, from a DFA.

use std::collections::BTreeMap;
use std::sync::Arc;

use hashbrown::HashMap;
use num_bigint::{BigRng010 as _, BigUint};
use num_integer::Integer;
use num_traits::{ToPrimitive, Zero};
use rand::{Rng, RngExt, SeedableRng};

use super::alias::{Alias, SYMBOLS, UNITS};
use crate::automaton::{Automaton, START, State, character};
use crate::error::Result;
use crate::language::lengths::{Endings, Weight};
use crate::language::rank::ranges;
use crate::limits::{Budget, allowance};

/// The source of random numbers. The same seed gives the same numbers on every platform.
pub type Random = rand::rngs::Xoshiro256PlusPlus;

/// The most strings in one batch, and the most characters.
const MOST_LANES: usize = 128;
const MOST_CHARACTERS: usize = 8192;
/// An outcome is an ASCII character in its low byte, and above that the place that it leads to, or 0 if
/// that is not made yet.
const NEXT_PLACE: u32 = 1 << 8;
const MOST_PLACES: usize = 1 << 23;
/// The outcome that stands for NUL, for all that is not ASCII, and for what rounding left over.
const OTHER: u32 = 0;

/// A range of ordinals, by its first and its length, and the state that it leads to.
type Way = (u32, u32, State);

/// A state, with the number of characters left.
struct Place {
    state: State,
    /// The ways of [`OTHER`], each with the units up to its end and with its next place, or 0. What rounding left
    /// over comes after them.
    others: Vec<(Way, u64, u32)>,
    other_units: u64,
}

/// Chooses each character with a chance in proportion to the number of strings that continue with it.
/// Those numbers are big integers, but their first 32 bits decide all but a few draws in a billion.
pub(crate) struct Paths {
    dfa: Arc<Automaton>,
    endings: Endings<BigUint>,
    /// Places are numbered from 1.
    numbers: HashMap<(State, u32), u32>,
    places: Vec<Place>,
    tables: Vec<Alias>,
    place_bytes: usize,
    /// The least `longest` among the states with several edges. A state with a smaller `longest` has a
    /// single path ahead, so one place serves it for every length.
    nearest_fork: Option<u32>,
    /// Scratch: the characters of a batch, string by string, with NUL where `other_characters` has one.
    text: Vec<u8>,
    other_characters: Vec<char>,
}

impl Paths {
    pub fn new(dfa: Arc<Automaton>) -> Self {
        let forks = dfa.states().filter(|&state| dfa.edges(state).len() > 1);
        Self {
            nearest_fork: forks.map(|state| dfa.reach(state).longest).min(),
            endings: Endings::new(dfa.clone()),
            dfa,
            numbers: HashMap::new(),
            places: Vec::new(),
            tables: Vec::new(),
            place_bytes: 0,
            text: Vec::new(),
            other_characters: Vec::new(),
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.endings.bytes() + self.place_bytes
    }

    /// Drops tables that have outgrown their share of the memory. The counts go first, since a place
    /// that is made does not need them again.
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
        mut take: impl FnMut(&str),
    ) -> Result<usize> {
        let lanes = wanted.min(MOST_LANES).min(MOST_CHARACTERS / length.max(1)).max(1);
        budget.spend(lanes * (2 + length / 3))?;
        if length == 0 {
            (0..lanes).for_each(|_| take(""));
            return Ok(lanes);
        }
        let room = budget.bytes_for(allowance::LOOKUP_TABLES).min(MOST_PLACES * size_of::<Alias>());
        if self.bytes() > room {
            self.shrink_to(room);
        }
        let mut text = std::mem::take(&mut self.text);
        text.resize(lanes * length, 0);
        let mut places = [self.place(START, length as u32, budget)?; MOST_LANES];
        // The few draws that need more have a generator of their own, so that this one stays in registers.
        let mut units = Random::from_rng(random);
        for position in 0..length {
            let left = (length - position) as u32;
            // After the last character no place is needed.
            let least_complete = if left == 1 { OTHER + 1 } else { NEXT_PLACE };
            let (mut index, mut spare) = (position, 0);
            for (lane, place) in places[..lanes].iter_mut().enumerate() {
                spare = if lane % 2 == 0 { units.next_u64() } else { spare >> 32 };
                let mut outcome = self.tables[*place as usize - 1].outcome(spare as u32);
                if outcome < least_complete {
                    outcome = self.complete(outcome, *place, left, index, random, budget)?;
                }
                (*place, text[index]) = (outcome / NEXT_PLACE, outcome as u8);
                index += length;
            }
        }
        self.spell(&text, length, take);
        self.text = text;
        Ok(lanes)
    }

    /// Finds the character and the next place of an outcome that lacks either. It is for this index of the text.
    #[cold]
    #[inline(never)]
    fn complete(
        &mut self,
        outcome: u32,
        place: u32,
        left: u32,
        index: usize,
        random: &mut Random,
        budget: &Budget,
    ) -> Result<u32> {
        let Place { state, ref others, other_units } = self.places[place as usize - 1];
        if outcome == OTHER {
            let unit = random.random_range(0..other_units);
            let chosen = others.partition_point(|&(_, end, _)| end <= unit);
            let ((low, count, target), mut next) = match others.get(chosen) {
                Some(&(way, _, next)) => (way, next),
                None => (self.left_over_way(state, left, random, budget)?, 0),
            };
            if self.other_characters.len() <= index {
                self.other_characters.resize(MOST_CHARACTERS.max(2 * index), '\0');
            }
            self.other_characters[index] = character(low + random.random_range(0..count));
            if next == 0 && left > 1 {
                next = self.place(target, left - 1, budget)?;
                self.places[place as usize - 1]
                    .others
                    .get_mut(chosen)
                    .into_iter()
                    .for_each(|other| other.2 = next);
            }
            return Ok(next * NEXT_PLACE);
        }
        let dfa = self.dfa.clone();
        let (label, target) = dfa
            .transitions(state)
            .find(|(label, _)| label.contains(character(outcome)))
            .expect("it was drawn from an edge");
        let next = self.place(target, left - 1, budget)? * NEXT_PLACE;
        let is_alike =
            |known: &&mut u32| (OTHER + 1..NEXT_PLACE).contains(*known) && label.contains(character(**known));
        self.tables[place as usize - 1].outcomes_mut().filter(is_alike).for_each(|known| *known += next);
        Ok(outcome + next)
    }

    /// Hands over the strings of a batch.
    #[inline]
    fn spell(&self, text: &[u8], length: usize, mut take: impl FnMut(&str)) {
        let text = str::from_utf8(text).expect("ASCII");
        if !text.contains('\0') {
            return (0..text.len()).step_by(length).for_each(|start| take(&text[start..start + length]));
        }
        let mut string = String::new();
        for start in (0..text.len()).step_by(length) {
            string.clear();
            for (index, byte) in (start..).zip(text[start..start + length].bytes()) {
                string.push(if byte == 0 { self.other_characters[index] } else { byte.into() });
            }
            take(&string);
        }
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
        // NUL has no symbol of its own, so it is a range by itself.
        if let Some(&(0, high @ 1.., target)) = ranges.first() {
            ranges.splice(..1, [(0, 0, target), (1, high, target)]);
        }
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

    /// Each way's chance in whole [`UNITS`], and a weight for the rest. The characters of a range that
    /// have symbols get equal units.
    fn rounded_chances(
        &mut self,
        state: State,
        left: u32,
        budget: &Budget,
    ) -> Result<Vec<(Way, u64, BigUint)>> {
        let totals = self.running_totals(state, left, budget)?;
        let (all, mut before) = (&totals[totals.len() - 1].1, &BigUint::ZERO);
        let rounded = totals.iter().map(|(way, sum)| {
            let (weight, parts) =
                (sum - std::mem::replace(&mut before, sum), if has_symbols(*way) { way.1 } else { 1 });
            let (units, rest) = (weight * UNITS).div_rem(&(all * parts));
            (*way, units.to_u64().unwrap_or_default() * u64::from(parts), rest)
        });
        Ok(rounded.collect())
    }

    #[inline]
    fn place(&mut self, state: State, left: u32, budget: &Budget) -> Result<u32> {
        let straight = self.nearest_fork.is_none_or(|fork| self.dfa.reach(state).longest < fork);
        let key = (state, if straight { 0 } else { left });
        if let Some(&known) = self.numbers.get(&key) {
            return Ok(known);
        }
        self.make_place(state, left, budget)?;
        self.numbers.insert(key, self.places.len() as u32);
        Ok(self.places.len() as u32)
    }

    #[cold]
    fn make_place(&mut self, state: State, left: u32, budget: &Budget) -> Result<()> {
        let (mut weights, mut others, mut end) = ([0; SYMBOLS], Vec::new(), 0);
        for (way @ (low, count, _), units, _) in self.rounded_chances(state, left, budget)? {
            if has_symbols(way) {
                weights[low as usize..(low + count) as usize].fill(units / u64::from(count));
            } else {
                end += units;
                others.push((way, end, 0));
            }
        }
        let other_units = UNITS - weights.iter().sum::<u64>();
        weights[OTHER as usize] = other_units;
        // A growing vector holds its old items and twice their room at once.
        self.place_bytes += 2 * size_of::<Alias>() + size_of_val(others.as_slice());
        self.tables.push(Alias::new(weights));
        self.places.push(Place { state, others, other_units });
        budget.spend(SYMBOLS)?;
        budget.check_memory(self.bytes())
    }

    /// Draws a way in proportion to what rounding took from each.
    #[cold]
    fn left_over_way(
        &mut self,
        state: State,
        left: u32,
        random: &mut Random,
        budget: &Budget,
    ) -> Result<Way> {
        let chances = self.rounded_chances(state, left, budget)?;
        let mut rank = random.random_biguint_below(&chances.iter().map(|(.., rest)| rest).sum());
        for (way, _, rest) in &chances {
            if rank < *rest {
                return Ok(*way);
            }
            rank -= rest;
        }
        unreachable!("the rank is below the sum")
    }
}

fn has_symbols((low, ..): Way) -> bool {
    (1..SYMBOLS as u32).contains(&low)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Language;

    /// No seed can be expected to get here, which has a chance of one in four billion.
    #[test]
    fn what_rounding_leaves_over_is_drawn_in_proportion() {
        let budget = Budget::default();
        let mut paths = Paths::new(Language::new("a|[x-y]").unwrap().dfa(&budget).unwrap());
        // A third of 2^32 is a third past a whole number, so each letter has lost a third of a unit.
        let mut random = Random::seed_from_u64(0);
        let ways = (0..3000).map(|_| paths.left_over_way(START, 1, &mut random, &budget).unwrap());
        assert!((900..1100).contains(&ways.filter(|way| way.0 == u32::from('a')).count()));
    }
}
