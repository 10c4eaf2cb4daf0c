//! Dates and times, composed from their parts. A [`Calendar`] says where in a string each part stands.

mod evidence;
mod names;
mod search;

use std::ops::{Range, RangeInclusive};

use smallvec::SmallVec;
use time::{Date, Month};

pub(super) use names::{NAMES, Names};
pub(super) use search::calendars_of;

use super::reading::Cut;

/// Two-digit years from here on are in the 1900s, as in POSIX.
const FIRST_OF_LAST_CENTURY: u32 = 69;
/// A date without a year may be in a leap year.
const LEAP_YEAR: u32 = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Year,
    ShortYear,
    Month,
    Day,
    Weekday,
    /// The `st` of `1st`.
    DaySuffix,
    Hour,
    HourOfHalfDay,
    /// Or a second.
    Minute,
}

impl Role {
    pub fn values(self) -> RangeInclusive<u32> {
        match self {
            Self::Year => 0..=9999,
            Self::ShortYear => 0..=99,
            Self::Month | Self::HourOfHalfDay => 1..=12,
            Self::Day | Self::DaySuffix => 1..=31,
            Self::Weekday => 1..=7,
            Self::Hour => 0..=23,
            Self::Minute => 0..=59,
        }
    }

    /// How many digits it is written with.
    fn widths(self) -> RangeInclusive<usize> {
        match self {
            Self::Year => 4..=4,
            Self::ShortYear | Self::Minute => 2..=2,
            _ => 1..=2,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Written {
    /// As the whole piece, padded or not.
    Number,
    /// As the padded digits at this offset in the piece, as in `20240314`.
    Within(usize),
    Name(&'static Names),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Part {
    pub role: Role,
    pub piece: usize,
    pub written: Written,
}

impl Part {
    /// Which bytes of its piece it takes, unless it takes all.
    pub fn digits(&self) -> Option<Range<usize>> {
        let Written::Within(offset) = self.written else { return None };
        Some(offset..offset + self.role.widths().end())
    }

    pub fn names(&self) -> Option<&'static Names> {
        if let Written::Name(names) = self.written { Some(names) } else { None }
    }

    /// It is empty if the piece is too short.
    fn text<'a>(&self, cut: &Cut<'a>) -> &'a str {
        let piece = cut.piece(self.piece);
        self.digits().map_or(piece, |digits| piece.get(digits).unwrap_or_default())
    }

    /// The beginning of a text after one more character, or one that has the same endings. `None` if no
    /// text begins like that.
    pub fn extended(&self, beginning: &str, c: char) -> Option<String> {
        let text = format!("{beginning}{c}");
        match self.written {
            Written::Name(names) => names.words.iter().any(|name| name.starts_with(&text)).then_some(text),
            // The calendar repeats every 400 years.
            _ if self.role == Role::Year && text.len() <= 2 => Some(format!(
                "{:0width$}",
                text.parse::<usize>().ok()? % (2 * text.len()),
                width = text.len()
            )),
            _ => (text.len() <= *self.role.widths().end()).then_some(text),
        }
    }

    pub fn value(&self, text: &str) -> Option<u32> {
        match self.written {
            Written::Name(names) => names.words.iter().position(|name| name == text).map(|at| at as u32 + 1),
            _ if !self.role.widths().contains(&text.len()) => None,
            _ => text.parse().ok().filter(|value| self.role.values().contains(value)),
        }
    }
}

/// The parts of one date or time, in the order in which they stand.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Calendar {
    pub parts: SmallVec<Part, 4>,
}

fn full_year(short_year: u32) -> u32 {
    short_year + if short_year < FIRST_OF_LAST_CENTURY { 2000 } else { 1900 }
}

/// What the parts say, where they say it.
#[derive(Default)]
struct Day {
    year: Option<u32>,
    month: Option<u32>,
    day: Option<u32>,
}

impl Day {
    fn date(&self) -> Option<Date> {
        let month = Month::try_from(self.month.unwrap_or(1) as u8).ok()?;
        Date::from_calendar_date(self.year.unwrap_or(LEAP_YEAR) as i32, month, self.day.unwrap_or(1) as u8)
            .ok()
    }

    /// The name that a part must have because of the others.
    fn name_for(&self, part: &Part) -> Option<&'static str> {
        let names = part.names()?;
        let value = match part.role {
            Role::Weekday if self.year.is_some() => self.date()?.weekday().number_from_monday().into(),
            Role::DaySuffix => self.day?,
            _ => return None,
        };
        Some(&names.words[value as usize - 1])
    }
}

impl Calendar {
    fn new(parts: impl IntoIterator<Item = Part>) -> Self {
        let mut parts: SmallVec<Part, 4> = parts.into_iter().collect();
        parts.sort_by_key(|part| part.piece);
        Self { parts }
    }

    /// From its first piece to its last.
    pub fn pieces(&self) -> Range<usize> {
        self.parts[0].piece..self.parts[self.parts.len() - 1].piece + 1
    }

    pub fn has(&self, role: Role) -> bool {
        self.parts.iter().any(|part| part.role == role)
    }

    pub fn is_full_date(&self) -> bool {
        self.has(Role::Day) && (self.has(Role::Year) || self.has(Role::ShortYear))
    }

    /// Whether it has a name that follows from its other parts.
    pub fn has_dependent_name(&self) -> bool {
        self.has(Role::DaySuffix) || (self.has(Role::Weekday) && self.is_full_date())
    }

    fn texts<'a>(&self, cut: &Cut<'a>) -> impl Iterator<Item = &'a str> + Clone {
        self.parts.iter().map(move |part| part.text(cut))
    }

    fn read<'a>(&self, texts: impl Iterator<Item = &'a str>) -> Option<Day> {
        let mut day = Day::default();
        for (part, text) in self.parts.iter().zip(texts) {
            let value = part.value(text)?;
            match part.role {
                Role::Year => day.year = Some(value),
                Role::ShortYear => day.year = Some(full_year(value)),
                Role::Month => day.month = Some(value),
                Role::Day => day.day = Some(value),
                _ => {}
            }
        }
        Some(day)
    }

    /// Whether the parts exist together, given the text of each.
    pub fn agrees<'a>(&self, texts: impl Iterator<Item = &'a str> + Clone) -> bool {
        let Some(day) = self.read(texts.clone()) else { return false };
        day.date().is_some()
            && self
                .parts
                .iter()
                .zip(texts)
                .all(|(part, text)| day.name_for(part).is_none_or(|name| name == text))
    }

    /// A text that the other parts cannot tell from this valid one. An automaton remembers that instead,
    /// and so has a few states for each part, not one for each value.
    pub fn simplest_like(&self, part: &Part, text: &str) -> String {
        let (has_weekday, value) = (self.has(Role::Weekday), part.value(text).unwrap_or(0));
        let calendar_of = |value: u32| {
            let year = if part.role == Role::Year { value } else { full_year(value) };
            let first_of_march = Day { year: Some(year), month: Some(3), day: None }.date();
            first_of_march.map(|date| (date.ordinal(), has_weekday.then(|| date.weekday())))
        };
        let simplest = match (part.written, part.role) {
            (Written::Name(_), _) | (_, Role::Month) => return text.into(),
            (_, Role::Day) if value > 28 || self.has(Role::DaySuffix) => value,
            (_, Role::Day) if has_weekday => (value - 1) % 7 + 1,
            (_, Role::Year | Role::ShortYear) => {
                (0..value).find(|&other| calendar_of(other) == calendar_of(value)).unwrap_or(value)
            }
            _ => 1,
        };
        format!("{simplest:0width$}", width = part.role.widths().end())
    }

    pub fn holds(&self, cut: &Cut) -> bool {
        self.agrees(self.texts(cut))
    }

    pub fn date(&self, cut: &Cut) -> Option<Date> {
        self.read(self.texts(cut))?.date()
    }

    /// A piece whose name does not follow from the other parts, with the one that does.
    pub fn wrong_name(&self, cut: &Cut) -> Option<(usize, &'static str)> {
        let day = self.read(self.texts(cut))?;
        let wrong =
            |part: &Part| Some((part.piece, day.name_for(part).filter(|&name| name != part.text(cut))?));
        self.parts.iter().find_map(wrong)
    }
}
