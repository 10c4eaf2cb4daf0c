//! The two-track automaton of an entry.

use std::cmp::Ordering;
use std::sync::Arc;

use super::shape::{Alternative, Middle, Shape};
use super::tracks::{PAD, Side, Tracks};
use crate::automaton::{Automaton, CharSet, Draft, START, State};
use crate::error::Result;
use crate::expr::{Comparison, Expr};
use crate::language::Language;
use crate::limits::Budget;

/// Pairs of a valid code and a string, as minimal DFAs over columns.
pub(super) struct TwoTrack {
    /// Those whose string is in the code's language.
    pub inside: Arc<Automaton>,
    /// Those whose string is not.
    pub outside: Arc<Automaton>,
}

impl TwoTrack {
    pub fn of_entry(set: &Language, shape: &Shape, tracks: &Tracks, budget: &Budget) -> Result<Self> {
        Self::new(&pairs(set, shape, tracks, budget)?, &shape.codes, tracks, budget)
    }

    /// One language, with the empty string for its code.
    pub fn of_language(language: &Language, tracks: &Tracks, budget: &Budget) -> Result<Self> {
        let pairs = lift(&*language.dfa(budget)?, Side::String, tracks, budget)?;
        Self::new(&pairs, &Language::of_strings([""], budget)?, tracks, budget)
    }

    fn new(pairs: &Language, codes: &Language, tracks: &Tracks, budget: &Budget) -> Result<Self> {
        let valid = &lift(codes.nfa(budget)?.as_ref(), Side::Code, tracks, budget)?
            & &lift(Automaton::universal(), Side::String, tracks, budget)?;
        let inside = (&valid & pairs).minimal(budget)?;
        Ok(Self { outside: (&valid - &inside).dfa(budget)?, inside: inside.nfa(budget)?.into_owned() })
    }
}

fn lift(automaton: &Automaton, side: Side, tracks: &Tracks, budget: &Budget) -> Result<Language> {
    tracks.lift(automaton, side, budget).map(Language::of_automaton)
}

/// The strings of columns that `set` accepts. Among them may be some that spell no valid pair.
fn pairs(set: &Language, shape: &Shape, tracks: &Tracks, budget: &Budget) -> Result<Language> {
    let operands =
        || set.operands().map(|operand| pairs(operand, shape, tracks, budget)).collect::<Result<Vec<_>>>();
    let alternative = |alternative: &Alternative| match alternative {
        Alternative::Fixed(automaton) => lift(automaton, Side::String, tracks, budget),
        Alternative::Framed { before, middle, after } => {
            Ok(Language::of_automaton(framed(before, middle, after, tracks, budget)?.finish()))
        }
    };
    Ok(match set.expr() {
        _ if !set.has_parameters() => lift(&*set.dfa(budget)?, Side::String, tracks, budget)?,
        Expr::All(_) => Language::all(operands()?),
        Expr::Any(_) => Language::any(operands()?),
        Expr::Not(inner) => !&pairs(inner, shape, tracks, budget)?,
        Expr::Bound(side, _) => Language::of_automaton(bound(*side, tracks, budget)?.finish()),
        _ => Language::any(
            shape.patterns[&set.identity()].iter().map(alternative).collect::<Result<Vec<_>>>()?,
        ),
    })
}

/// Compares two canonical integers by sign, then by length, then by digits.
fn bound(side: Comparison, tracks: &Tracks, budget: &Budget) -> Result<Draft> {
    #[derive(Clone, Copy, PartialEq, Eq, Hash)]
    enum Place {
        Start,
        /// Whether both are negative, and how the string's digits compare with the code's so far.
        Level(bool, Ordering),
        Decided(Ordering),
    }
    let signed = |negative, magnitude: Ordering| if negative { magnitude.reverse() } else { magnitude };
    let minus = |letter: usize| tracks.letters[letter].contains('-');
    let digit = |letter: usize| tracks.letters[letter].least();
    let next = |place, code, string| match place {
        Place::Start if minus(code) != minus(string) => Place::Decided(minus(code).cmp(&minus(string))),
        Place::Start => Place::Level(minus(code), digit(string).cmp(&digit(code))),
        Place::Level(negative, _) if (code == PAD) != (string == PAD) => {
            Place::Decided(signed(negative, (code == PAD).cmp(&(string == PAD))))
        }
        Place::Level(negative, so_far) => {
            Place::Level(negative, so_far.then(digit(string).cmp(&digit(code))))
        }
        decided @ Place::Decided(_) => decided,
    };
    let orderings = [Ordering::Less, Ordering::Equal, Ordering::Greater];
    let places = orderings.map(|ordering| {
        [Place::Level(false, ordering), Place::Level(true, ordering), Place::Decided(ordering)]
    });
    Draft::unfold(Place::Start, budget, |&place, edges| {
        budget.spend(4 * tracks.column_count())?;
        for &target in places.as_flattened() {
            edges.push((tracks.columns(|code, string| next(place, code, string) == target), target));
        }
        Ok(match place {
            Place::Start => false,
            Place::Level(negative, magnitude) => side.allows(signed(negative, magnitude)),
            Place::Decided(ordering) => side.allows(ordering),
        })
    })
}

/// The pairs whose string is `before`, then `middle` beside the code, then `after`.
fn framed(
    before: &Automaton,
    middle: &Middle,
    after: &Automaton,
    tracks: &Tracks,
    budget: &Budget,
) -> Result<Draft> {
    #[derive(Clone, Copy, PartialEq, Eq, Hash)]
    enum Place {
        Before(State),
        Middle,
        After(State),
        Ended,
    }
    let code_ended = tracks.columns_with(Side::Code, |code| code == PAD);
    let counting = |class: &CharSet| {
        tracks.columns_with(Side::String, |string| tracks.letters[string].meets(class)).minus(&code_ended)
    };
    // The columns that can be `within` the middle, and those that can come `beyond` it.
    let (within, beyond) = match middle {
        Middle::Text => (tracks.columns(|code, string| code == string && code != PAD), code_ended.clone()),
        Middle::Exactly(class) => (counting(class), code_ended.clone()),
        Middle::AtMost(class) => (counting(class), tracks.columns(|_, _| true)),
    };
    let string_ended = tracks.columns_with(Side::String, |string| string == PAD).and(&beyond);
    let (leading, trailing) =
        (tracks.lift_labels(before, Side::String, budget)?, tracks.lift_labels(after, Side::String, budget)?);
    let enter = |state| if before.accepts_at(state) { Place::Middle } else { Place::Before(state) };
    Draft::unfold(enter(START), budget, |&place, edges| {
        let state = match place {
            Place::Before(state) => {
                for edge in before.edges(state) {
                    edges.push((leading[edge.label as usize].clone(), enter(edge.target)));
                }
                return Ok(false);
            }
            Place::Ended => {
                edges.push((string_ended.clone(), Place::Ended));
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
            edges.push((string_ended.clone(), Place::Ended));
        }
        Ok(after.accepts_at(state))
    })
}
