//! All the ways to read dates and times out of one string.
//!
//! Which readings are tried depends only on the kinds of the pieces and on the marks. So the readings
//! that fit several strings are the same whichever string they are taken from.

use super::Role::{self, Day, DaySuffix, Hour, HourOfHalfDay, Minute, Month, ShortYear, Weekday, Year};
use super::names::lists_with;
use super::{Calendar, Part, Written};
use crate::shape::reading::{Cut, Kind};

/// The next number of a date is at most this many pieces away, as in `4th, 2018`.
const NUMBER_REACH: usize = 4;
/// After a month's name the year may follow the time, as in `Nov 23 14:23:28 UTC 2025`.
const LATE_YEAR_REACH: usize = 14;
const WEEKDAY_REACH: usize = 5;

/// The orders of a date that is written as one number.
const JOINED_DATES: [&[Role]; 9] = [
    &[Year, Month, Day],
    &[ShortYear, Month, Day],
    &[Day, Month, Year],
    &[Month, Day, Year],
    &[Day, Month, ShortYear],
    &[Month, Day, ShortYear],
    &[Year, Month],
    &[ShortYear, Month],
    &[Month, Year],
];
const JOINED_TIMES: [&[Role]; 2] = [&[Hour, Minute], &[Hour, Minute, Minute]];
/// Such a time stands alone, or after such a date.
const JOINED_TIME_OFFSETS: [usize; 3] = [0, 6, 8];

pub(in crate::shape) fn calendars_of(cut: &Cut) -> Vec<Calendar> {
    let numbers = (0..cut.len()).filter(|&piece| cut.kind(piece) == Kind::Digits).count();
    let mut search = Search { cut, numbers, found: Vec::new() };
    for piece in 0..cut.len() {
        match cut.kind(piece) {
            Kind::Mark => {}
            Kind::Digits => search.read_number(piece),
            Kind::Letters | Kind::Syllable => search.read_word(piece),
        }
    }
    search.found
}

struct Search<'a> {
    cut: &'a Cut<'a>,
    /// How many pieces are numbers.
    numbers: usize,
    found: Vec<Calendar>,
}

fn number(role: Role, piece: usize) -> Part {
    Part { role, piece, written: Written::Number }
}

impl Search<'_> {
    /// Returns whether the string fits.
    fn try_parts(&mut self, parts: impl IntoIterator<Item = Part>) -> bool {
        let calendar = Calendar::new(parts);
        let holds = calendar.holds(self.cut);
        if holds {
            self.found.push(calendar);
        }
        holds
    }

    fn text(&self, piece: usize) -> &str {
        self.cut.piece_or_empty(Some(piece))
    }

    fn is_number(&self, piece: usize) -> bool {
        Kind::at_start(self.text(piece)) == Kind::Digits
    }

    fn number_before(&self, piece: usize) -> Option<usize> {
        (piece.saturating_sub(NUMBER_REACH)..piece).rfind(|&other| self.is_number(other))
    }

    fn number_after(&self, piece: usize) -> Option<usize> {
        (piece + 1..=piece + NUMBER_REACH).find(|&other| self.is_number(other))
    }

    /// Each way to read a piece as a name.
    fn names(&self, role: Role, piece: usize) -> Vec<Part> {
        let word = self.text(piece);
        if matches!(Kind::at_start(word), Kind::Mark | Kind::Digits) {
            return Vec::new();
        }
        lists_with(role, word).map(|names| Part { role, piece, written: Written::Name(names) }).collect()
    }

    fn read_word(&mut self, piece: usize) {
        for weekday in self.names(Weekday, piece) {
            self.try_parts([weekday]);
        }
        for month in self.names(Month, piece) {
            self.try_parts([month]);
            self.read_around_month(month);
        }
    }

    fn read_number(&mut self, piece: usize) {
        self.read_around_month(number(Month, piece));
        for suffix in self.names(DaySuffix, piece + 1) {
            self.try_parts([number(Day, piece), suffix]);
        }
        if self.text(piece + 1) == ":" && self.is_number(piece + 2) {
            let minute = number(Minute, piece + 2);
            self.try_parts([minute]);
            self.try_parts([number(Hour, piece), minute]);
            self.try_parts([number(HourOfHalfDay, piece), minute]);
        }
        let dates = JOINED_DATES.map(|roles| (roles, 0));
        let times =
            JOINED_TIMES.into_iter().flat_map(|roles| JOINED_TIME_OFFSETS.map(|offset| (roles, offset)));
        for (roles, mut offset) in dates.into_iter().chain(times) {
            self.try_parts(roles.iter().map(|&role| {
                let written = Written::Within(offset);
                offset += role.widths().end();
                Part { role, piece, written }
            }));
        }
    }

    fn read_around_month(&mut self, month: Part) {
        if month.value(self.text(month.piece)).is_none() {
            return;
        }
        let is_named = month.written != Written::Number;
        for neighbour in
            [self.number_before(month.piece), self.number_after(month.piece)].into_iter().flatten()
        {
            self.try_parts([month, number(Year, neighbour)]);
            let day = number(Day, neighbour);
            if is_named || self.numbers == 2 {
                self.try_parts([month, day]);
            }
            let last = month.piece.max(day.piece);
            let mut years = Vec::from_iter(self.number_after(last));
            if month.piece < day.piece {
                years.extend(self.number_before(month.piece));
            }
            for &year in &years {
                self.try_date([month, day, number(Year, year)]);
                // Two digits before a colon are an hour.
                if self.text(year + 1) != ":" {
                    self.try_date([month, day, number(ShortYear, year)]);
                }
            }
            if is_named {
                for year in last + 1..=last + LATE_YEAR_REACH {
                    if self.is_number(year) && !years.contains(&year) {
                        self.try_date([month, day, number(Year, year)]);
                    }
                }
            }
        }
    }

    /// Tries a whole date, alone and with each weekday near it.
    fn try_date(&mut self, parts: [Part; 3]) {
        if !self.try_parts(parts) {
            return;
        }
        let pieces = Calendar::new(parts).pieces();
        for piece in pieces.start.saturating_sub(WEEKDAY_REACH)..pieces.end + WEEKDAY_REACH {
            for weekday in self.names(Weekday, piece) {
                if parts.iter().all(|part| part.piece != piece) {
                    self.try_parts(parts.into_iter().chain([weekday]));
                }
            }
        }
    }
}
