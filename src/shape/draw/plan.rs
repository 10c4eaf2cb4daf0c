//! An example as segments, adjusted to the ties of its skeleton.

use std::ops::Range;
use std::sync::Arc;

use super::known::{before_padding, telephone_network};
use super::segment::{Boldness, Digit, Segment, Source};
use super::ties::Ties;
use crate::shape::calendar::{Role, Written};
use crate::shape::reading::Cut;

/// Words that are equal in fewer examples than this may be so by chance.
const FEWEST_FOR_EQUAL_WORDS: usize = 3;

pub(super) struct Plan {
    pub segments: Vec<Segment>,
    pub ties: Arc<Ties>,
    /// The text of all segments, and where each starts in it.
    pub example: Box<str>,
    pub starts: Vec<usize>,
}

impl Plan {
    /// `countries` are the bytes at which all examples have the code of one.
    pub fn new(example: &str, segments: Vec<Segment>, ties: &Arc<Ties>, countries: &[Range<usize>]) -> Self {
        let starts = segments
            .iter()
            .scan(0, |end, segment| Some(std::mem::replace(end, *end + segment.text.len())))
            .collect();
        let mut plan = Self { segments, ties: ties.clone(), example: example.into(), starts };
        let cut = ties.cut(example);
        plan.take_calendar_roles(&cut, ties);
        plan.keep_prefixes(&cut, ties);
        plan.allow_swaps(&cut, ties);
        for code in countries {
            plan.segments_in(code.clone()).for_each(|segment| segment.is_free = false);
        }
        before_padding(example).into_iter().for_each(|last| plan.keep(last));
        plan.keep_telephone_network();
        plan
    }

    fn take_calendar_roles(&mut self, cut: &Cut, ties: &Ties) {
        for calendar in ties.calendars.iter().filter(|calendar| calendar.parts.len() > 1) {
            for part in &calendar.parts {
                self.segments_in(cut.bytes_of(part.piece))
                    .for_each(|segment| segment.take_role(part.role, part.written));
            }
        }
    }

    fn keep_prefixes(&mut self, cut: &Cut, ties: &Ties) {
        for &(short, long) in &ties.prefixes {
            let (short, long) = (cut.bytes_of(short), cut.bytes_of(long));
            if short.len() < long.len() || ties.examples >= FEWEST_FOR_EQUAL_WORDS {
                self.keep(long.start..long.start + short.len());
                self.keep(short);
            }
        }
    }

    fn allow_swaps(&mut self, cut: &Cut, ties: &Ties) {
        for (piece, texts) in &ties.independent {
            for segment in self.segments_in(cut.bytes_of(*piece)) {
                let is_whole_piece = *segment.text == *cut.piece(*piece);
                if is_whole_piece && !segment.is_free && !matches!(segment.source, Source::Fixed) {
                    segment.swaps = Some(texts.clone());
                }
            }
        }
    }

    /// The segments that lie within these bytes of the example.
    fn segments_in(&mut self, bytes: Range<usize>) -> impl Iterator<Item = &mut Segment> {
        let mut end = 0;
        self.segments.iter_mut().filter(move |segment| {
            end += segment.text.len();
            bytes.start + segment.text.len() <= end && end <= bytes.end
        })
    }

    /// Keeps these bytes as they are.
    fn keep(&mut self, bytes: Range<usize>) {
        let mut start = 0;
        for segment in &mut self.segments {
            let end = start + segment.text.len();
            match &mut segment.source {
                Source::Word { kept, .. } if start == bytes.start && bytes.end < end && segment.is_free => {
                    *kept = segment.text[..bytes.len()].chars().count().max(*kept);
                }
                // A constant may still be given up in the end.
                Source::Word { column, .. } if !column.varies() => {}
                _ if start < bytes.end && bytes.start < end => *segment = Segment::fixed(&segment.text),
                _ => {}
            }
            start = end;
        }
    }

    fn keep_telephone_network(&mut self) {
        if let [plus, number] = &mut self.segments[..]
            && &*plus.text == "+"
            && let Some(kept) = telephone_network(&number.text)
            && let Source::Number { digits, .. } = &mut number.source
        {
            *digits = vec![Digit::Kept; kept];
        }
    }

    pub fn gains_from(&self, boldness: Boldness) -> bool {
        self.segments.iter().any(|segment| segment.gains_from(boldness))
    }
}

impl Segment {
    fn take_role(&mut self, role: Role, written: Written) {
        match (&mut self.source, written) {
            (_, Written::Name(_)) if role != Role::Month => *self = Self::fixed(&self.text),
            (Source::Word { column, .. }, Written::Name(names)) => {
                (self.is_free, self.source) = (column.varies(), Source::Name(names));
            }
            (Source::Character(_), Written::Name(_)) => *self = Self::fixed(&self.text),
            (Source::Number { in_calendar, .. }, Written::Number)
                if !matches!(role, Role::Year | Role::ShortYear) =>
            {
                *in_calendar = Some(role.values());
            }
            _ => {}
        }
    }
}
