//! Walker's alias method: a choice among 128 symbols with one look-up and one comparison.

pub(super) const SYMBOLS: usize = 128;
/// The weights of all symbols add up to this.
pub(super) const UNITS: u64 = 1 << 32;
const UNITS_IN_COLUMN: u64 = UNITS / SYMBOLS as u64;

/// Its first outcome has the units below the threshold, and its second the rest.
#[derive(Clone, Copy, Default)]
struct Column {
    threshold: u32,
    outcomes: [u32; 2],
}

/// At first each outcome is its symbol.
#[derive(Clone)]
pub(super) struct Alias([Column; SYMBOLS]);

impl Alias {
    pub fn new(mut weights: [u64; SYMBOLS]) -> Self {
        let mut columns = [Column::default(); SYMBOLS];
        let (mut light, mut heavy): (Vec<usize>, Vec<usize>) =
            (0..SYMBOLS).partition(|&symbol| weights[symbol] <= UNITS_IN_COLUMN);
        // Each light symbol gets a column, which a heavy one fills up. That may leave the heavy one light.
        while let Some(own) = light.pop() {
            let other = heavy.last().copied().unwrap_or(own);
            columns[own] = Column { threshold: weights[own] as u32, outcomes: [own as u32, other as u32] };
            weights[other] -= UNITS_IN_COLUMN - weights[own];
            light.extend(heavy.pop_if(|heavy| weights[*heavy] <= UNITS_IN_COLUMN));
        }
        Self(columns)
    }

    #[inline]
    pub fn outcome(&self, unit: u32) -> u32 {
        let column = &self.0[(u64::from(unit) / UNITS_IN_COLUMN) as usize];
        let [first, second] = column.outcomes;
        std::hint::select_unpredictable(unit % (UNITS_IN_COLUMN as u32) < column.threshold, first, second)
    }

    pub fn outcomes_mut(&mut self) -> impl Iterator<Item = &mut u32> {
        self.0.iter_mut().flat_map(|column| &mut column.outcomes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_symbol_gets_exactly_its_units() {
        let mut weights: [u64; SYMBOLS] =
            std::array::from_fn(|symbol| (symbol as u64 % 5).pow(3) * 1_000_003);
        weights[7] += UNITS - weights.iter().sum::<u64>();
        let mut found = [0; SYMBOLS];
        for Column { threshold, outcomes } in Alias::new(weights).0 {
            found[outcomes[0] as usize] += u64::from(threshold);
            found[outcomes[1] as usize] += UNITS_IN_COLUMN - u64::from(threshold);
        }
        assert_eq!(found, weights);
    }
}
