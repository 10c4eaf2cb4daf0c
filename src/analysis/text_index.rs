//! Which languages of a long list may hold a string, by the texts that their strings need. Without it,
//! questions about every rule and every other would take quadratic time.

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use crate::error::{Error, ErrorKind, Result};
use crate::expr::Case;
use crate::family::Member;
use crate::language::StringSet;
use crate::limits::{Account, Budget, Weigh, allowance};

/// What building the searcher takes for each byte of the texts.
const BYTES_PER_BYTE: usize = 64;
const MOST_OPERATORS: u32 = 4;

pub(super) struct TextIndex {
    searcher: AhoCorasick,
    /// For each language, the numbers of the texts of which it needs one.
    needs: Vec<Option<Vec<usize>>>,
    /// For each text, the places of the languages that need it, ascending; and those that need none.
    needed_by: Vec<Vec<usize>>,
    unindexed: Vec<usize>,
}

impl TextIndex {
    /// The languages whose texts do not fit in `room` count as needing none.
    pub fn new(members: &[Member], room: usize) -> Result<Self> {
        let (mut texts, mut needs, mut needed_by, mut unindexed) =
            (StringSet::default(), Vec::new(), Vec::new(), Vec::new());
        let mut bytes = 0;
        for (place, member) in members.iter().enumerate() {
            let own =
                member.language.expr().needed_texts(Case::AnyAscii, MOST_OPERATORS).filter(|_| bytes < room);
            bytes += own.iter().flatten().map(|text| BYTES_PER_BYTE * text.len()).sum::<usize>();
            let numbers: Option<Vec<usize>> =
                own.map(|own| own.iter().map(|text| texts.insert_full(text)).collect());
            needed_by.resize(texts.len(), Vec::new());
            match &numbers {
                Some(numbers) => numbers.iter().for_each(|&number| needed_by[number].push(place)),
                None => unindexed.push(place),
            }
            needs.push(numbers);
        }
        let mut builder = AhoCorasick::builder();
        builder.ascii_case_insensitive(true).prefilter(false).kind(Some(AhoCorasickKind::NoncontiguousNFA));
        let searcher = builder
            .build(texts.iter())
            .map_err(|error| Error::new(ErrorKind::Unsupported, error.to_string()))?;
        Ok(Self { searcher, needs, needed_by, unindexed })
    }

    /// The numbers of the texts in a string.
    fn texts_in(&self, string: &str, budget: &Budget) -> Result<Vec<usize>> {
        let found = self.searcher.find_overlapping_iter(string).map(|found| found.pattern().as_usize());
        let numbers = distinct(found.collect());
        budget.spend(4 * (string.len() + numbers.len())).map(|()| numbers)
    }

    /// The places below `end` of the languages that may hold a string, ascending.
    pub fn may_hold(&self, string: &str, end: usize, budget: &Budget) -> Result<impl Iterator<Item = usize>> {
        let lists = self.texts_in(string, budget)?.into_iter().map(|number| &self.needed_by[number]);
        let indexed: Vec<usize> = lists
            .flat_map(|places| &places[..places.partition_point(|&place| place < end)])
            .copied()
            .collect();
        budget.spend(indexed.len())?;
        let (mut indexed, mut unindexed) =
            (distinct(indexed).into_iter().peekable(), self.unindexed.iter().copied().peekable());
        let merged = std::iter::from_fn(move || {
            unindexed
                .next_if(|place| indexed.peek().is_none_or(|other| place < other))
                .or_else(|| indexed.next())
        });
        Ok(merged.take_while(move |&place| place < end))
    }

    /// Sorts the languages by the texts in one string of each.
    pub fn sort_by_witness(&self, members: &[Member], account: &Account) -> Result<Witnesses> {
        let mut witnesses = Witnesses { having: vec![Vec::new(); self.needed_by.len()], unknown: Vec::new() };
        for (place, member) in members.iter().enumerate() {
            let texts = |budget: &Budget| {
                member.language.witness(budget)?.map(|string| self.texts_in(string, budget)).transpose()
            };
            match account.try_within(allowance::INDEXED_WITNESS, texts)?.flatten() {
                Some(numbers) => numbers.into_iter().for_each(|number| witnesses.having[number].push(place)),
                None => witnesses.unknown.push(place),
            }
        }
        Ok(witnesses)
    }

    /// The places of the languages that may lie inside the one at `place`, ascending. `None` means all.
    pub fn may_lie_inside(&self, place: usize, witnesses: &Witnesses) -> Option<Vec<usize>> {
        let having = self.needs[place].as_ref()?.iter().flat_map(|&number| &witnesses.having[number]);
        Some(distinct(having.chain(&witnesses.unknown).copied().collect()))
    }
}

pub(super) struct Witnesses {
    /// For each text, the places of the languages whose string has it.
    having: Vec<Vec<usize>>,
    /// Those for which no string was found.
    unknown: Vec<usize>,
}

fn distinct(mut numbers: Vec<usize>) -> Vec<usize> {
    numbers.sort_unstable();
    numbers.dedup();
    numbers
}

impl Weigh for TextIndex {
    fn bytes(&self) -> usize {
        self.searcher.memory_usage() + 64 * (self.needs.len() + self.needed_by.len())
    }
}
