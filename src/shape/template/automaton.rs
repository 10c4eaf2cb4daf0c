//! The automaton of a [`Tightest`]: its fields one after another, with its rules read alongside.

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use super::{Tightest, Token};
use crate::automaton::{Automaton, CharSet, Draft, START, State, split_regions};
use crate::error::Result;
use crate::expr::{Checksum, Progress};
use crate::limits::{Budget, Weigh};
use crate::shape::calendar::{Calendar, NAMES};
use crate::shape::reading::is_mark;
use crate::shape::rule::{Rule, lengths_of};

/// Ends the text of each part of a date in a [`Memory::Parts`].
const PART_END: char = '|';

/// No date or check digit tells two other characters apart.
static TOLD_APART: LazyLock<CharSet> = LazyLock::new(|| {
    let in_names: CharSet =
        NAMES.iter().flat_map(|names| &names.words).flat_map(|word| word.chars()).collect();
    in_names.or(&CharSet::from_mask(u128::MAX))
});

/// A mark, a piece, or a run that is read whole.
struct Slot {
    pieces: Range<usize>,
    dfa: Automaton,
}

/// Something that reads several slots.
enum Watcher<'a> {
    Calendar(&'a Calendar),
    Checksum(&'a Checksum),
    Dfa(Arc<Automaton>),
}

/// What a watcher remembers.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Memory {
    /// It has not begun, or has finished.
    Nothing,
    /// The texts of the parts so far, and how many bytes of the present piece have been read.
    Parts(String, usize),
    /// With the number of characters.
    Sums(Progress, usize),
    State(State),
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Place {
    slot: usize,
    state: State,
    /// Of the watchers that cover the slot.
    memories: Vec<Memory>,
}

struct Builder<'a> {
    slots: Vec<Slot>,
    watchers: Vec<(Range<usize>, Watcher<'a>)>,
    /// For each slot, the numbers of the watchers that cover it.
    covering: Vec<Vec<usize>>,
}

impl Tightest {
    pub(super) fn automaton(&self, budget: &Budget) -> Result<Automaton> {
        let builder = Builder::new(self, budget)?;
        let (mut alive, start) = (budget.reservation(), builder.enter(0, &[]));
        alive.add(builder.slots.iter().map(|slot| slot.dfa.bytes()).sum())?;
        let draft = Draft::unfold(start, budget, |place, edges| {
            builder.add_edges(place, edges);
            let next = builder.leave(place);
            let is_last = place.slot + 1 >= builder.slots.len();
            if let Some(next) = next.as_ref().filter(|_| !is_last) {
                builder.add_edges(next, edges);
            }
            budget.spend(edges.len() * (10 + 10 * place.memories.len()))?;
            alive.add(2 * size_of_val(place.memories.as_slice()))?;
            Ok(is_last && next.is_some())
        })?;
        Ok(draft.finish())
    }
}

impl<'a> Builder<'a> {
    fn new(tightest: &'a Tightest, budget: &Budget) -> Result<Self> {
        let (mut slots, mut watchers) = (Vec::<Slot>::new(), Vec::new());
        for token in &tightest.tokens {
            let next = slots.last().map_or(0, |slot| slot.pieces.end);
            match token {
                Token::Mark(mark) => {
                    let dfa = Automaton::of_strings([mark.to_string().as_str()], budget)?;
                    slots.push(Slot { pieces: next..next + 1, dfa });
                }
                Token::Run(run) if run.fields.is_empty() => {
                    slots.push(Slot { pieces: run.pieces.clone(), dfa: run.whole.automaton(budget)? });
                }
                Token::Run(run) => {
                    for (piece, (_, field)) in run.pieces.clone().zip(&run.fields) {
                        slots.push(Slot { pieces: piece..piece + 1, dfa: field.automaton(budget)? });
                    }
                    if run.needs_whole() {
                        watchers
                            .push((run.pieces.clone(), Watcher::Dfa(run.whole.automaton(budget)?.into())));
                    }
                }
            }
        }
        for rule in &tightest.rules {
            let watcher = match rule {
                Rule::Calendar(calendar) => Watcher::Calendar(calendar),
                Rule::Checksum(_, checksum) => Watcher::Checksum(checksum),
                Rule::Phrases(_, phrases) => Watcher::Dfa(phrases.automaton(budget)?.into()),
                Rule::Format(_, language) => Watcher::Dfa(language.dfa(budget)?),
            };
            watchers.push((rule.pieces(), watcher));
        }
        // One more slot stands for the end.
        let mut covering = vec![Vec::new(); slots.len() + 1];
        for (number, (pieces, _)) in watchers.iter().enumerate() {
            let slot_of = |piece: usize| slots.partition_point(|slot| slot.pieces.start < piece);
            covering[slot_of(pieces.start)..slot_of(pieces.end)]
                .iter_mut()
                .for_each(|list| list.push(number));
        }
        Ok(Self { slots, watchers, covering })
    }

    /// The start of a slot. `carried` has the memories of the watchers that go on from the last one.
    fn enter(&self, slot: usize, carried: &[(usize, Memory)]) -> Place {
        let memory = |&number: &usize| match carried.iter().find(|(other, _)| *other == number) {
            Some((_, memory)) => memory.clone(),
            None => self.watchers[number].1.start(),
        };
        Place { slot, state: START, memories: self.covering[slot].iter().map(memory).collect() }
    }

    /// The start of the next slot, if this one may end here.
    fn leave(&self, place: &Place) -> Option<Place> {
        let slot = &self.slots[place.slot];
        if !slot.dfa.accepts_at(place.state) {
            return None;
        }
        let mut carried = Vec::new();
        for (&number, memory) in self.covering[place.slot].iter().zip(&place.memories) {
            let (pieces, watcher) = &self.watchers[number];
            let memory = watcher.end_piece(memory, slot.pieces.start)?;
            if pieces.end > slot.pieces.end {
                carried.push((number, memory));
            } else if !watcher.accepts(&memory) {
                return None;
            }
        }
        Some(self.enter(place.slot + 1, &carried))
    }

    fn add_edges(&self, place: &Place, edges: &mut Vec<(CharSet, Place)>) {
        let (slot, covering) = (&self.slots[place.slot], &self.covering[place.slot]);
        for (label, state) in slot.dfa.transitions(place.state) {
            for letters in self.alike_to_watchers(label, place) {
                let read = |(&number, memory): (&usize, &Memory)| {
                    self.watchers[number].1.read(memory, slot.pieces.start, letters.representative())
                };
                if let Some(memories) = covering.iter().zip(&place.memories).map(read).collect() {
                    edges.push((letters, Place { slot: place.slot, state, memories }));
                }
            }
        }
    }

    /// Splits a label into sets whose characters the watchers treat alike.
    fn alike_to_watchers(&self, label: &CharSet, place: &Place) -> Vec<CharSet> {
        let mut regions = vec![label.clone()];
        for (&number, memory) in self.covering[place.slot].iter().zip(&place.memories) {
            match (&self.watchers[number].1, memory) {
                (Watcher::Dfa(dfa), &Memory::State(state)) => {
                    dfa.transitions(state).for_each(|(own, _)| _ = split_regions(&mut regions, own));
                }
                (_, Memory::Nothing) => {}
                _ => {
                    let each: Vec<CharSet> = label.and(&TOLD_APART).chars().map(CharSet::single).collect();
                    regions.iter_mut().for_each(|region| *region = region.minus(&TOLD_APART));
                    regions.retain(|region| !region.is_empty());
                    regions.extend(each);
                }
            }
        }
        regions
    }
}

impl Watcher<'_> {
    fn start(&self) -> Memory {
        match self {
            Self::Calendar(_) => Memory::Parts(String::new(), 0),
            Self::Checksum(checksum) => Memory::Sums(checksum.start(), 0),
            Self::Dfa(_) => Memory::State(START),
        }
    }

    /// `None` if no string goes on like this.
    fn read(&self, memory: &Memory, piece: usize, c: char) -> Option<Memory> {
        match (self, memory) {
            (Self::Dfa(dfa), &Memory::State(state)) => dfa.step(state, c).map(Memory::State),
            (Self::Checksum(checksum), &Memory::Sums(progress, length)) if !is_mark(c) => {
                Some(Memory::Sums(checksum.step(progress, c)?, length + 1))
            }
            (Self::Calendar(calendar), Memory::Parts(texts, offset)) => {
                let part = &calendar.parts[texts.matches(PART_END).count()];
                if part.piece != piece {
                    return Some(memory.clone());
                }
                let (ended, mut own) = split_last(texts);
                if part.digits().is_none_or(|digits| digits.contains(offset)) {
                    own = part.extended(&own, c)?;
                }
                let texts = format!("{ended}{own}");
                match part.digits() {
                    Some(digits) if digits.end == offset + 1 => end_part(calendar, &texts, offset + 1),
                    _ => Some(Memory::Parts(texts, offset + 1)),
                }
            }
            _ => Some(memory.clone()),
        }
    }

    fn end_piece(&self, memory: &Memory, piece: usize) -> Option<Memory> {
        match (self, memory) {
            (Self::Calendar(calendar), Memory::Parts(texts, _))
                if calendar.parts[texts.matches(PART_END).count()].piece == piece =>
            {
                // A part inside a piece has ended already, unless the piece is too short for it.
                let is_whole_piece = calendar.parts[0].digits().is_none();
                end_part(calendar, texts, 0).filter(|_| is_whole_piece)
            }
            _ => Some(memory.clone()),
        }
    }

    fn accepts(&self, memory: &Memory) -> bool {
        match (self, memory) {
            (Self::Dfa(dfa), &Memory::State(state)) => dfa.accepts_at(state),
            (Self::Checksum(checksum), &Memory::Sums(progress, length)) => {
                checksum.accepts(progress) && lengths_of(checksum).contains(&length)
            }
            _ => *memory == Memory::Nothing,
        }
    }
}

/// The texts of the parts that have ended, and that of the present one.
fn split_last(texts: &str) -> (&str, String) {
    let (ended, own) = texts.split_at(texts.rfind(PART_END).map_or(0, |end| end + 1));
    (ended, own.into())
}

/// A date is judged as soon as its last part ends, so that it need not be remembered.
fn end_part(calendar: &Calendar, texts: &str, offset: usize) -> Option<Memory> {
    let (number, (ended, own)) = (texts.matches(PART_END).count(), split_last(texts));
    let part = &calendar.parts[number];
    part.value(&own)?;
    if number + 1 == calendar.parts.len() {
        return calendar.agrees(texts.split(PART_END)).then_some(Memory::Nothing);
    }
    Some(Memory::Parts(format!("{ended}{}{PART_END}", calendar.simplest_like(part, &own)), offset))
}
