//! The automaton of an entry, which reads a code and a string.

use std::cmp::Ordering;
use std::sync::Arc;

use super::shape::{Alternative, Middle, Shape};
use super::tracks::{HowMany, PAD, Track, Tracks};
use crate::automaton::{Automaton, CharSet, Conjunction, Draft, START, State};
use crate::error::Result;
use crate::expr::{Comparison, Expr, IntegerTable};
use crate::family::entry::Entry;
use crate::language::Language;
use crate::limits::Budget;

/// Pairs of a valid code and a string, as minimal DFAs over columns.
pub(super) struct TwoTrack {
    pub tracks: Tracks,
    /// Those whose string is in the code's language.
    pub inside: Arc<Automaton>,
    /// Those whose string is not.
    pub outside: Arc<Automaton>,
    pub codes: Language,
}

impl TwoTrack {
    pub fn of_entry(entry: &Entry, shape: &Shape, letters: &[CharSet], budget: &Budget) -> Result<Self> {
        let tracks = Tracks::new(letters, &shape.characters);
        let builder = Builder { shape, tracks: &tracks, budget };
        let (values, pairs) = (builder.values(entry)?, builder.set(&entry.set, Track::String)?);
        Self::new(tracks, &values, &pairs, budget)
    }

    /// One language, with the empty string for its code.
    pub fn of_language(language: &Language, letters: &[CharSet], budget: &Budget) -> Result<Self> {
        let tracks = Tracks::new(letters, &[]);
        let pairs = Language::of_automaton(tracks.lift(&*language.dfa(budget)?, Track::String, budget)?);
        Self::new(tracks, &Language::all([]), &pairs, budget)
    }

    fn new(tracks: Tracks, values: &Language, pairs: &Language, budget: &Budget) -> Result<Self> {
        let any_string =
            Language::of_automaton(tracks.lift(Automaton::universal(), Track::String, budget)?);
        let valid = (values & &any_string).minimal(budget)?;
        let inside = (&valid & pairs).minimal(budget)?;
        Ok(Self {
            outside: (&valid - &inside).dfa(budget)?,
            inside: inside.nfa(budget)?.into_owned(),
            codes: tracks
                .project(&*valid.nfa(budget)?, Track::Code, HowMany::Some, budget)?
                .minimal(budget)?,
            tracks,
        })
    }

    /// What `relation` pairs with `how_many` of `given`, which are codes or strings as `track` says.
    pub fn partners(
        &self,
        relation: &Automaton,
        (track, given): (Track, &Language),
        how_many: HowMany,
        budget: &Budget,
    ) -> Result<Language> {
        let lifted = self.tracks.lift(&*given.dfa(budget)?, track, budget)?;
        let both = Conjunction::new(&[relation, &lifted], &[]).minimal(budget)?;
        self.tracks.project(
            &both,
            if track == Track::Code { Track::String } else { Track::Code },
            how_many,
            budget,
        )
    }
}

/// Makes languages of columns. Among their strings may be some that spell no valid pair.
struct Builder<'a> {
    shape: &'a Shape,
    tracks: &'a Tracks,
    budget: &'a Budget,
}

impl Builder<'_> {
    /// Each parameter's track holds a value of its set.
    fn values(&self, entry: &Entry) -> Result<Language> {
        let mut conditions = Vec::new();
        for (number, parameter) in entry.parameters.iter().enumerate() {
            let own = Track::Value(number);
            conditions.push(self.lift(&self.shape.values[number], own)?);
            if self.shape.codings[number].unary {
                let bounds = parameter.integers.iter().flat_map(IntegerTable::free_bounds);
                conditions
                    .extend(bounds.map(|(side, other)| self.length_bound(own, side, Track::Value(other))));
            } else if parameter.range.has_parameters() {
                conditions.push(self.set(&parameter.range, own)?);
            }
        }
        Ok(Language::all(conditions))
    }

    fn lift(&self, automaton: &Automaton, track: Track) -> Result<Language> {
        self.tracks.lift(automaton, track, self.budget).map(Language::of_automaton)
    }

    /// The track `subject` holds a string of `set`.
    fn set(&self, set: &Language, subject: Track) -> Result<Language> {
        set.replace_parts(&|part| self.part(part, subject))
    }

    fn part(&self, set: &Language, subject: Track) -> Result<Language> {
        let alternative = |alternative: &Alternative| match alternative {
            Alternative::Fixed(automaton) => self.lift(automaton, subject),
            Alternative::Framed { before, middle, after } => self.framed(before, middle, after, subject),
        };
        Ok(match set.expr() {
            _ if !set.has_parameters() => self.lift(&*set.dfa(self.budget)?, subject)?,
            Expr::Integers(table) => {
                let fixed = Language::of_progression(table.fixed_part(), self.budget)?;
                let mut conditions = vec![self.part(&fixed, subject)?];
                for (side, parameter) in table.free_bounds() {
                    conditions.push(self.bound(subject, side, Track::Value(parameter))?);
                }
                Language::all(conditions)
            }
            _ => Language::any(
                self.shape.patterns[&set.identity()].iter().map(alternative).collect::<Result<Vec<_>>>()?,
            ),
        })
    }

    /// Compares two numbers in unary: where the longer track has ended, so has the shorter.
    fn length_bound(&self, subject: Track, side: Comparison, bound: Track) -> Language {
        let (longer, shorter) = if side == Comparison::AtLeast { (subject, bound) } else { (bound, subject) };
        Language::star(self.tracks.ended(longer).complement().or(&self.tracks.ended(shorter)))
    }

    /// Compares two canonical integers by sign, then by length, then by digits.
    fn bound(&self, subject: Track, side: Comparison, bound: Track) -> Result<Language> {
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        enum Place {
            Start,
            /// Whether both are negative, and how the subject's digits compare with the bound's so far.
            Level(bool, Ordering),
            Decided(Ordering),
        }
        let tracks = self.tracks;
        let signed = |negative, magnitude: Ordering| if negative { magnitude.reverse() } else { magnitude };
        let minus = |letter: usize| tracks.letters[letter].contains('-');
        let digit = |letter: usize| tracks.letters[letter].least();
        let next = |place, column| {
            let (own, other) = (tracks.letter(column, subject), tracks.letter(column, bound));
            match place {
                Place::Start if minus(other) != minus(own) => Place::Decided(minus(other).cmp(&minus(own))),
                Place::Start => Place::Level(minus(other), digit(own).cmp(&digit(other))),
                Place::Level(negative, _) if (other == PAD) != (own == PAD) => {
                    Place::Decided(signed(negative, (other == PAD).cmp(&(own == PAD))))
                }
                Place::Level(negative, so_far) => {
                    Place::Level(negative, so_far.then(digit(own).cmp(&digit(other))))
                }
                decided @ Place::Decided(_) => decided,
            }
        };
        let orderings = [Ordering::Less, Ordering::Equal, Ordering::Greater];
        let places = orderings.map(|ordering| {
            [Place::Level(false, ordering), Place::Level(true, ordering), Place::Decided(ordering)]
        });
        let draft = Draft::unfold(Place::Start, self.budget, |&place, edges| {
            self.budget.spend(4 * tracks.column_count())?;
            let targets: Vec<Place> = (0..tracks.column_count()).map(|column| next(place, column)).collect();
            for &target in places.as_flattened() {
                edges.push((tracks.columns(|column| targets[column] == target), target));
            }
            Ok(match place {
                Place::Start => false,
                Place::Level(negative, magnitude) => side.allows(signed(negative, magnitude)),
                Place::Decided(ordering) => side.allows(ordering),
            })
        })?;
        Ok(Language::of_automaton(draft.finish()))
    }

    /// The columns that can be within the middle of a pattern, and those that can come beyond it.
    fn columns_of(&self, middle: &Middle, subject: Track) -> (CharSet, CharSet) {
        let tracks = self.tracks;
        let ended = |parameter: usize| tracks.ended(Track::Value(parameter));
        match middle {
            &Middle::Text(parameter) => {
                let alike =
                    |column| tracks.letter(column, subject) == tracks.letter(column, Track::Value(parameter));
                (tracks.columns(alike).minus(&ended(parameter)), ended(parameter))
            }
            Middle::Run { class, at_least, at_most } => (
                tracks.reading(subject, class).minus(&at_most.map_or(CharSet::EMPTY, ended)),
                at_least.map_or_else(|| tracks.columns(|_| true), ended),
            ),
        }
    }

    /// The subject is `before`, then `middle` beside its parameters, then `after`.
    fn framed(
        &self,
        before: &Automaton,
        middle: &Middle,
        after: &Automaton,
        subject: Track,
    ) -> Result<Language> {
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        enum Place {
            Before(State),
            Middle,
            After(State),
            Ended,
        }
        let (within, beyond) = self.columns_of(middle, subject);
        let subject_ended = self.tracks.ended(subject).and(&beyond);
        let leading = self.tracks.lift_labels(before, subject, self.budget)?;
        let trailing = self.tracks.lift_labels(after, subject, self.budget)?;
        let enter = |state| if before.accepts_at(state) { Place::Middle } else { Place::Before(state) };
        let draft = Draft::unfold(enter(START), self.budget, |&place, edges| {
            let state = match place {
                Place::Before(state) => {
                    for edge in before.edges(state) {
                        edges.push((leading[edge.label as usize].clone(), enter(edge.target)));
                    }
                    return Ok(false);
                }
                Place::Ended => {
                    edges.push((subject_ended.clone(), Place::Ended));
                    return Ok(true);
                }
                Place::Middle => {
                    edges.push((within.clone(), Place::Middle));
                    START
                }
                Place::After(state) => state,
            };
            for edge in after.edges(state) {
                edges.push((trailing[edge.label as usize].and(&beyond), Place::After(edge.target)));
            }
            if after.accepts_at(state) {
                edges.push((subject_ended.clone(), Place::Ended));
            }
            Ok(after.accepts_at(state))
        })?;
        Ok(Language::of_automaton(draft.finish()))
    }
}
