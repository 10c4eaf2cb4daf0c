//! What all the examples of one skeleton keep between their fields, and keeping it in a new string.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use time::Date;

use super::independence::independent_pieces;
use super::known::network;
use crate::error::Result;
use crate::expr::Checksum;
use crate::limits::Budget;
use crate::shape::calendar::Calendar;
use crate::shape::reading::{Cut, Kind, is_mark};
use crate::shape::template::Tightest;

/// Order is looked for between a number and this many before it.
const NEIGHBOURS: usize = 2;
/// Words are compared with each other only among this many at the start.
const MOST_WORDS: usize = 24;

pub(super) struct Ties {
    template: Tightest,
    pub calendars: Vec<Calendar>,
    /// For each calendar that is a whole date, the first and last that the examples show.
    periods: Vec<Option<RangeInclusive<Date>>>,
    pub checksum: Option<(Range<usize>, &'static Checksum)>,
    /// Pairs of which the first is never greater than the second.
    ordered: Vec<(Quantity, Quantity)>,
    /// Pairs of pieces of which the first always begins the second.
    pub prefixes: Vec<(usize, usize)>,
    /// The pieces that are tied to no other, with their texts.
    pub independent: Vec<(usize, Arc<[Box<str>]>)>,
    /// Whether each example has the address of a network, with no bit set past its prefix.
    has_network: bool,
    pub examples: usize,
}

#[derive(Clone, Copy)]
enum Quantity {
    /// The number, with its sign and decimals, whose first digits are this piece.
    Number(usize),
    /// The date of this calendar.
    Date(usize),
}

impl Ties {
    pub fn of(examples: &[&str], budget: &Budget) -> Result<Self> {
        let template = Tightest::of_all(examples, budget)?;
        let cuts: Vec<Cut> = examples.iter().map(|example| template.cut(example)).collect();
        let calendars: Vec<Calendar> =
            template.calendars().filter(|calendar| calendar.is_convincing(&cuts)).cloned().collect();
        let period = |calendar: &Calendar| {
            let dates = || cuts.iter().filter_map(|cut| calendar.date(cut));
            Some(dates().min()?..=dates().max()?)
                .filter(|period| calendar.is_full_date() && period.start() < period.end())
        };
        let mut ties = Self {
            periods: calendars.iter().map(period).collect(),
            calendars,
            checksum: template.convincing_checksum(&cuts),
            ordered: Vec::new(),
            prefixes: prefixes(&cuts),
            independent: independent_pieces(&cuts),
            has_network: examples.iter().all(|example| {
                network(example).is_some_and(|(bytes, address)| example[bytes] == address.to_string())
            }),
            examples: examples.len(),
            template,
        };
        ties.ordered = ties.orders(&cuts);
        Ok(ties)
    }

    pub fn cut<'a>(&self, string: &'a str) -> Cut<'a> {
        self.template.cut(string)
    }

    fn orders(&self, cuts: &[Cut]) -> Vec<(Quantity, Quantity)> {
        let is_dated = |piece| {
            self.calendars.iter().flat_map(|calendar| &calendar.parts).any(|part| part.piece == piece)
        };
        let numbers = (0..cuts[0].len()).filter(|&piece| !is_dated(piece)).map(Quantity::Number);
        let mut dates: Vec<usize> =
            (0..self.calendars.len()).filter(|&at| self.calendars[at].is_full_date()).collect();
        dates.dedup_by_key(|at| self.calendars[*at].pieces().end);
        let mut ordered = Vec::new();
        for mut quantities in [numbers.collect(), Vec::from_iter(dates.into_iter().map(Quantity::Date))] {
            quantities.retain(|&quantity| cuts.iter().all(|cut| self.value(quantity, cut).is_some()));
            for (position, &later) in quantities.iter().enumerate() {
                for &earlier in &quantities[position.saturating_sub(NEIGHBOURS)..position] {
                    let holds =
                        |pair: &(Quantity, Quantity)| cuts.iter().all(|cut| self.is_in_order(*pair, cut));
                    ordered.extend([(earlier, later), (later, earlier)].into_iter().filter(holds));
                }
            }
        }
        ordered
    }

    fn value(&self, quantity: Quantity, cut: &Cut) -> Option<f64> {
        match quantity {
            Quantity::Date(at) => Some(self.calendars[at].date(cut)?.to_julian_day().into()),
            Quantity::Number(piece) => decimal_at(cut, piece),
        }
    }

    fn is_in_order(&self, (less, more): (Quantity, Quantity), cut: &Cut) -> bool {
        self.value(less, cut) <= self.value(more, cut)
    }

    /// Rewrites the network, weekdays and check digits of a new string, and returns whether it then keeps all ties.
    /// A `modest` string must also keep to the examples' periods and orders.
    pub fn mend(&self, string: &mut String, modest: bool) -> bool {
        if self.has_network {
            let Some((bytes, address)) = network(string) else { return false };
            string.replace_range(bytes, &address.to_string());
        }
        if self.calendars.is_empty() && self.checksum.is_none() && (self.ordered.is_empty() || !modest) {
            return true;
        }
        if let Some((pieces, checksum)) = &self.checksum {
            let bytes = self.cut(string).bytes(pieces);
            let Some(completed) = complete(&string[bytes.clone()], checksum) else { return false };
            string.replace_range(bytes, &completed);
        }
        for calendar in self.calendars.iter().filter(|calendar| calendar.has_dependent_name()) {
            let cut = self.cut(string);
            if let Some((bytes, name)) =
                calendar.wrong_name(&cut).map(|(at, name)| (cut.bytes(&(at..at + 1)), name))
            {
                drop(cut);
                string.replace_range(bytes, name);
            }
        }
        let cut = self.cut(string);
        let is_in_period = |(calendar, period): (&Calendar, &Option<RangeInclusive<Date>>)| {
            period
                .as_ref()
                .is_none_or(|period| calendar.date(&cut).is_some_and(|date| period.contains(&date)))
        };
        self.calendars.iter().all(|calendar| calendar.holds(&cut))
            && (!modest
                || (self.calendars.iter().zip(&self.periods).all(is_in_period)
                    && self.ordered.iter().all(|&pair| self.is_in_order(pair, &cut))))
    }
}

/// The number with the check characters that it needs, and its separators where they were.
fn complete(number: &str, checksum: &Checksum) -> Option<String> {
    let mut counted: Vec<char> = number.chars().filter(|&c| !is_mark(c)).collect();
    if !checksum.complete(&mut counted) {
        return None;
    }
    let mut counted = counted.into_iter();
    number.chars().map(|c| if is_mark(c) { Some(c) } else { counted.next() }).collect()
}

/// `None` unless the piece begins a number. Decimals do not, nor is a dash a sign after a run.
fn decimal_at(cut: &Cut, piece: usize) -> Option<f64> {
    let text =
        |piece: Option<usize>| piece.filter(|&piece| piece < cut.len()).map_or("", |piece| cut.piece(piece));
    let (before, is_digits) =
        (|back| text(piece.checked_sub(back)), |text| Kind::at_start(text) == Kind::Digits);
    if !is_digits(cut.piece(piece)) || (before(1) == "." && is_digits(before(2))) {
        return None;
    }
    let has_sign = before(1) == "-" && Kind::at_start(before(2)) == Kind::Mark;
    let has_decimals = text(Some(piece + 1)) == "." && is_digits(text(Some(piece + 2)));
    cut.span(&(piece - usize::from(has_sign)..piece + if has_decimals { 3 } else { 1 })).parse().ok()
}

fn prefixes(cuts: &[Cut]) -> Vec<(usize, usize)> {
    let is_word = |piece: &usize| cuts.iter().all(|cut| cut.kind(*piece) == Kind::Letters);
    let words: Vec<usize> = (0..cuts[0].len()).filter(is_word).take(MOST_WORDS).collect();
    let begins = |short: usize, long: usize, cut: &Cut| {
        let (short, long) = (cut.piece(short), cut.piece(long));
        long.get(..short.len()).is_some_and(|start| start.eq_ignore_ascii_case(short))
    };
    let pairs = words.iter().flat_map(|&short| words.iter().map(move |&long| (short, long)));
    pairs.filter(|&(short, long)| short != long && cuts.iter().all(|cut| begins(short, long, cut))).collect()
}
