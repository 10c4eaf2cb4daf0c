//! Whether a reading that fits is really a date or a time. Any small numbers fit some reading.

use std::ops::RangeInclusive;

use super::{Calendar, Part, Role, Written};
use crate::shape::reading::Cut;
use crate::shape::tally::{Tally, power};

/// A four-digit number outside these is not taken for a sign of a date, though it may be in one.
const USUAL_YEARS: RangeInclusive<u32> = 1800..=2199;
/// A reading that other numbers would fit less often than this is believed.
const ACCIDENT: f64 = 0.002;
/// About this share of short words are in a given list of names.
const NAME_BY_CHANCE: f64 = 0.05;

impl Calendar {
    /// Whether one string is enough to take it for a date or a time.
    pub fn is_evident(&self, cut: &Cut) -> bool {
        let is_name = |part: &Part| part.names().is_some();
        let is_number = |part: &Part| part.written == Written::Number;
        let is_usual_year = |part: &Part| {
            part.role == Role::Year
                && part.value(part.text(cut)).is_some_and(|year| USUAL_YEARS.contains(&year))
        };
        (self.parts.len() > 1 && self.parts.iter().any(is_name))
            || (self.has(Role::Minute) && self.parts.iter().all(is_number))
            || (self.has(Role::Day) && self.parts.iter().any(is_usual_year))
    }

    /// Whether a pattern may hold other strings like these to it. Three small numbers are not enough.
    pub fn is_beyond_doubt(&self, cuts: &[Cut]) -> bool {
        let has_name = self.parts.iter().any(|part| part.names().is_some());
        let is_whole_clock = self.has(Role::Hour) && self.parts.iter().all(|part| part.digits().is_none());
        let is_minutes = self.parts.len() == 1 && self.has(Role::Minute);
        let is_evident = cuts.iter().all(|cut| self.is_evident(cut));
        let is_unlikely = self.chance_of_accident(cuts) < ACCIDENT;
        if has_name || self.has(Role::Year) {
            is_evident || (has_name && is_unlikely)
        } else {
            let is_slashed = self.is_full_date() && cuts[0].span(&self.pieces()).contains('/');
            (is_slashed && cuts.len() > 1) || ((is_whole_clock || is_minutes) && cuts.len() > 2)
        }
    }

    /// Whether new strings should keep to it. That costs little if it is an accident.
    pub fn is_convincing(&self, cuts: &[Cut]) -> bool {
        cuts.iter().all(|cut| self.is_evident(cut))
            || self.chance_of_accident(cuts) < ACCIDENT
            || self.is_beyond_doubt(cuts)
    }

    /// The chance that other numbers or words would fit it as these strings do.
    fn chance_of_accident(&self, cuts: &[Cut]) -> f64 {
        let (mut chance, mut has_varied) = (1.0, false);
        for part in &self.parts {
            let distinct = Tally::from_iter(cuts.iter().map(|cut| part.text(cut))).distinct();
            // A part that never changes could be anything.
            if distinct == 1 {
                continue;
            }
            let share = match part.written {
                Written::Name(_) => NAME_BY_CHANCE,
                // The first digits that vary are few in any narrow range of numbers.
                Written::Within(_) if !has_varied => 1.0,
                _ => (part.role.values().count() as f64 / 100.0).min(1.0),
            };
            chance *= power(share, distinct);
            has_varied = true;
        }
        chance
    }
}
