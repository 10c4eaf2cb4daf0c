//! Proposing strings that could pass for more examples.
//!
//! A proposal starts from one example, so layouts keep their proportions. Each of its runs is compared
//! with the runs that stand at the same place in the others, and what varies there is drawn afresh.

mod codes;
mod independence;
mod known;
mod numbers;
mod order;
mod plan;
mod propose;
mod runs;
mod segment;
mod ties;
mod words;

use std::sync::Arc;

use hashbrown::HashMap;
use rand::seq::SliceRandom;

pub(crate) use propose::{Refusals, Workspace};
pub(crate) use segment::Boldness;

use super::columns::{group_by, sample, select};
use super::reading::{Kind, skeleton, tokens};
use crate::error::Result;
use crate::language::{Random, StringSet};
use crate::limits::Budget;
use plan::Plan;
use segment::Segment;
use ties::Ties;

/// A third of all pairs of letters are countries, so fewer examples say nothing.
const FEWEST_FOR_COUNTRIES: usize = 3;
const MOST_WIDENINGS: u32 = 30;
const MOST_MORE_DIGITS: u32 = 8;

#[derive(Default)]
pub(crate) struct Model {
    /// In random order.
    plans: Vec<Plan>,
    /// Each boldness that adds something, with the plans that it adds to.
    pub ladder: Vec<(Boldness, Vec<usize>)>,
}

impl Model {
    pub fn new(examples: &StringSet, random: &mut Random, budget: &Budget) -> Result<Self> {
        let examples = sample(examples.len(), |number| &examples[number], random);
        budget.spend(60 * examples.iter().map(|example| example.len()).sum::<usize>())?;
        let mut segments = segments_of(&examples);
        let mut plans = Vec::new();
        let countries =
            if examples.len() < FEWEST_FOR_COUNTRIES { Vec::new() } else { known::country_codes(&examples) };
        for alike in group_by(examples.iter().map(|example| skeleton(example))) {
            let ties = Arc::new(Ties::of(&select(&examples, &alike), budget)?);
            for &number in &alike {
                plans.push(Plan::new(
                    examples[number],
                    std::mem::take(&mut segments[number]),
                    &ties,
                    &countries,
                ));
            }
        }
        plans.shuffle(random);
        let rung =
            |step| (step, (0..plans.len()).filter(|&plan| plans[plan].gains_from(step)).collect::<Vec<_>>());
        let adds_something = |(_, plans): &(Boldness, Vec<usize>)| !plans.is_empty();
        // A range that one widening leaves as it is has reached its bounds.
        let widenings =
            |step: fn(u32) -> Boldness| (1..=MOST_WIDENINGS).map(step).map(rung).take_while(adds_something);
        let ladder = [Boldness::Usual, Boldness::Mixed, Boldness::Open]
            .map(rung)
            .into_iter()
            .chain(widenings(Boldness::Wider))
            .chain(widenings(Boldness::WiderConstants))
            .chain([rung(Boldness::AnyLetter)])
            .chain((1..=MOST_MORE_DIGITS).map(Boldness::Longer).map(rung))
            .filter(adds_something)
            .collect();
        Ok(Self { plans, ladder })
    }

    /// A variation of one example that `accepts` has accepted, if any.
    pub fn propose(
        &self,
        plan: usize,
        boldness: Boldness,
        random: &mut Random,
        work: &mut Workspace,
        refusals: &mut Refusals,
        accepts: impl FnMut(&str) -> Result<bool>,
    ) -> Result<Option<String>> {
        self.plans[plan].propose(boldness, random, work, refusals, accepts)
    }
}

/// Two runs stand at the same place if the marks are the same from the start of their strings to just
/// past them, or from just before them to the end. Of those two columns, a run joins the larger.
fn segments_of(examples: &[&str]) -> Vec<Vec<Segment>> {
    let split: Vec<Vec<&str>> = examples.iter().map(|example| tokens(example).collect()).collect();
    let mut columns = Columns::default();
    let mut places = Vec::new();
    for own in &split {
        let from_start = columns.add(own.iter().copied(), Columns::START);
        let from_end = columns.add(own.iter().rev().copied(), Columns::END);
        places.push(from_start.into_iter().zip(from_end.into_iter().rev()).collect::<Vec<_>>());
    }
    let mut divided = HashMap::new();
    let mut segments_at = |token: &str, (from_start, from_end): (Option<Cell>, Option<Cell>)| {
        let size = |cell: &Cell| columns.runs[cell.column].len();
        let Some(cell) = [from_end, from_start].into_iter().flatten().max_by_key(size) else {
            return vec![Segment::fixed(token)];
        };
        let column = divided.entry(cell.column).or_insert_with(|| runs::divide(&columns.runs[cell.column]));
        std::mem::take(&mut column[cell.row])
    };
    let rows = split.iter().zip(places);
    rows.map(|(own, places)| own.iter().zip(places).flat_map(|(token, at)| segments_at(token, at)).collect())
        .collect()
}

/// Two trees of marks, one read from each end. A node has the runs that its last mark ends.
#[derive(Default)]
struct Columns<'a> {
    /// By a node and the next mark, or `""` for a run and `None` for the end of the string.
    children: HashMap<(usize, Option<&'a str>), usize>,
    runs: Vec<Vec<&'a str>>,
}

#[derive(Clone, Copy)]
struct Cell {
    column: usize,
    row: usize,
}

impl<'a> Columns<'a> {
    const START: usize = usize::MAX;
    const END: usize = usize::MAX - 1;

    /// Returns the cell of each token that is a run.
    fn add(&mut self, tokens: impl Iterator<Item = &'a str>, root: usize) -> Vec<Option<Cell>> {
        let (mut tokens, mut node, mut cells) = (tokens.peekable(), root, Vec::new());
        while let Some(token) = tokens.next() {
            let is_run = Kind::at_start(token) != Kind::Mark;
            node = self.child(node, Some(if is_run { "" } else { token }));
            cells.push(is_run.then(|| {
                let column = self.child(node, tokens.peek().copied());
                self.runs[column].push(token);
                Cell { column, row: self.runs[column].len() - 1 }
            }));
        }
        cells
    }

    fn child(&mut self, node: usize, step: Option<&'a str>) -> usize {
        *self.children.entry((node, step)).or_insert_with(|| {
            self.runs.push(Vec::new());
            self.runs.len() - 1
        })
    }
}
