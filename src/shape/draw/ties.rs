//! What all the examples of one skeleton keep between their fields, and keeping it in a new string.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use time::Date;

use super::independence::independent_pieces;
use super::known::network;
use super::order::Order;
use crate::error::Result;
use crate::expr::Checksum;
use crate::limits::Budget;
use crate::shape::calendar::Calendar;
use crate::shape::reading::{Cut, Kind, is_mark};
use crate::shape::template::Tightest;

/// Words are compared with each other only among this many at the start.
const MOST_WORDS: usize = 24;

pub(super) struct Ties {
    template: Tightest,
    pub calendars: Vec<Calendar>,
    /// For each calendar that is a whole date, the first and last that the examples show.
    periods: Vec<Option<RangeInclusive<Date>>>,
    checksum: Option<(Range<usize>, &'static Checksum)>,
    orders: Vec<Order>,
    /// Pairs of pieces of which the first always begins the second.
    pub prefixes: Vec<(usize, usize)>,
    /// The pieces that are tied to no other, with their texts.
    pub independent: Vec<(usize, Arc<[Box<str>]>)>,
    /// Whether each example has the address of a network, with no bit set past its prefix.
    has_network: bool,
    pub examples: usize,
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
        Ok(Self {
            periods: calendars.iter().map(period).collect(),
            orders: Order::all_of(&cuts, &calendars),
            calendars,
            checksum: template.convincing_checksum(&cuts),
            prefixes: prefixes(&cuts),
            independent: independent_pieces(&cuts),
            has_network: examples.iter().all(|example| {
                network(example).is_some_and(|(bytes, address)| example[bytes] == address.to_string())
            }),
            examples: examples.len(),
            template,
        })
    }

    pub fn cut<'a>(&self, string: &'a str) -> Cut<'a> {
        self.template.cut(string)
    }

    /// Rewrites the network, weekdays and check digits of a new string, and returns whether it then keeps all
    /// ties. A `modest` string must also keep to the examples' periods and orders.
    pub fn mend(&self, string: &mut String, modest: bool) -> bool {
        if self.has_network {
            let Some((bytes, address)) = network(string) else { return false };
            string.replace_range(bytes, &address.to_string());
        }
        if self.calendars.is_empty() && self.checksum.is_none() && (self.orders.is_empty() || !modest) {
            return true;
        }
        if let Some((pieces, checksum)) = &self.checksum {
            let bytes = self.cut(string).bytes(pieces);
            let Some(completed) = complete(&string[bytes.clone()], checksum) else { return false };
            string.replace_range(bytes, &completed);
        }
        for calendar in self.calendars.iter().filter(|calendar| calendar.has_dependent_name()) {
            let cut = self.cut(string);
            if let Some((bytes, name)) = calendar.wrong_name(&cut).map(|(at, name)| (cut.bytes_of(at), name))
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
                    && self.orders.iter().all(|order| order.holds(&cut))))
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
