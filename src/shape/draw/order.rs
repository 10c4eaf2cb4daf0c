//! Numbers, dates and times of which one never exceeds the other, such as a minimum and a maximum.

use crate::shape::calendar::{Calendar, Role};
use crate::shape::reading::{Cut, Kind};

/// Order is looked for between a quantity and this many of its kind before it.
const NEIGHBOURS: usize = 2;

pub(super) struct Order {
    less: Quantity,
    more: Quantity,
}

#[derive(Clone)]
enum Quantity {
    /// The number, with its sign and decimals, whose first digits are this piece.
    Number(usize),
    /// The time whose hour is this piece.
    Clock(usize),
    Date(Calendar),
}

impl Order {
    pub fn holds(&self, cut: &Cut) -> bool {
        self.less.value(cut) <= self.more.value(cut)
    }

    /// All that some strings keep to, which have these dates and times.
    pub fn all_of(cuts: &[Cut], calendars: &[Calendar]) -> Vec<Self> {
        let is_dated =
            |piece| calendars.iter().flat_map(|calendar| &calendar.parts).any(|part| part.piece == piece);
        let numbers = (0..cuts[0].len()).filter(|&piece| !is_dated(piece)).map(Quantity::Number);
        let hours =
            calendars.iter().filter(|calendar| calendar.has(Role::Hour)).map(|clock| clock.pieces().start);
        let mut dates: Vec<Calendar> =
            calendars.iter().filter(|calendar| calendar.is_full_date()).cloned().collect();
        // One date may have several readings.
        dates.dedup_by_key(|date| date.pieces().end);
        let kinds: [Vec<Quantity>; 3] = [
            numbers.collect(),
            hours.map(Quantity::Clock).collect(),
            dates.into_iter().map(Quantity::Date).collect(),
        ];
        let mut orders = Vec::new();
        for mut quantities in kinds {
            quantities.retain(|quantity| cuts.iter().all(|cut| quantity.value(cut).is_some()));
            for (position, later) in quantities.iter().enumerate() {
                for earlier in &quantities[position.saturating_sub(NEIGHBOURS)..position] {
                    orders.push(Self { less: earlier.clone(), more: later.clone() });
                    orders.push(Self { less: later.clone(), more: earlier.clone() });
                }
            }
        }
        orders.retain(|order| cuts.iter().all(|cut| order.holds(cut)));
        orders
    }
}

impl Quantity {
    fn value(&self, cut: &Cut) -> Option<f64> {
        match self {
            Self::Number(piece) => decimal_at(cut, *piece),
            Self::Clock(piece) => seconds_at(cut, *piece),
            Self::Date(calendar) => Some(calendar.date(cut)?.to_julian_day().into()),
        }
    }
}

fn is_digits(text: &str) -> bool {
    Kind::at_start(text) == Kind::Digits
}

/// `None` unless the piece begins a number. Decimals do not, nor is a dash a sign after a run.
fn decimal_at(cut: &Cut, piece: usize) -> Option<f64> {
    let near = |offset: isize| cut.piece_or_empty(piece.checked_add_signed(offset));
    if !is_digits(near(0)) || (near(-1) == "." && is_digits(near(-2))) {
        return None;
    }
    if near(-1) != "-"
        && near(1) != "."
        && let Ok(whole) = near(0).parse::<u32>()
    {
        return Some(whole.into());
    }
    let has_sign = near(-1) == "-" && Kind::at_start(near(-2)) == Kind::Mark;
    let has_decimals = near(1) == "." && is_digits(near(2));
    cut.span(&(piece - usize::from(has_sign)..piece + if has_decimals { 3 } else { 1 })).parse().ok()
}

/// `None` unless the piece begins a time with colons.
fn seconds_at(cut: &Cut, piece: usize) -> Option<f64> {
    let near = |offset: isize| cut.piece_or_empty(piece.checked_add_signed(offset));
    if near(1) != ":" || (near(-1) == ":" && near(-2).len() <= 2) {
        return None;
    }
    let number = |offset| near(offset).parse::<f64>().ok();
    let seconds = if near(3) == ":" { number(4)? } else { 0.0 };
    Some(3600.0 * number(0)? + 60.0 * number(2)? + seconds)
}
