//! Templates, and what all those that hold some examples have in common.
//!
//! A *template* is a skeleton whose runs are covered by fields. A field takes one run, one piece, or, as a
//! named format, several of them. Each field of a template that fits can be tightened by itself, and can
//! be completed to a template that fits. So a string is in all templates that fit exactly if it is in the
//! tightest field of every kind at every place, and no list of templates is needed.

mod automaton;
mod closure;
mod field;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub(crate) use closure::Layouts;

use super::calendar::{Calendar, Names};
use super::reading::{Cut, Kind, is_mark, pieces, tokens};
use super::rule::{Format, Rule, rules_of};
use super::tally::Tally;
use crate::error::Result;
use crate::expr::Checksum;
use crate::limits::{Budget, Weigh};
use field::Field;

/// One number of this length that passes is evidence enough, since keeping its check costs nothing.
const LONG_NUMBER: usize = 12;

/// What is given up, for strings past those that all templates share.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Loosening {
    /// Ranges, lists, and the dates and check digits that could be accidents.
    Values,
    /// Greatest lengths too, and all named formats but dates.
    Lengths,
}

/// The intersection of all templates that hold some strings of one skeleton.
#[derive(Clone, Debug)]
pub(super) struct Tightest {
    tokens: Vec<Token>,
    /// They count the pieces of the first string.
    rules: Vec<Rule>,
}

#[derive(Clone, Debug)]
enum Token {
    Mark(char),
    Run(Box<Run>),
}

#[derive(Clone, Debug)]
struct Run {
    whole: Field,
    /// Empty unless the run falls into the same kinds of pieces in every string.
    fields: Vec<(Kind, Field)>,
    pieces: Range<usize>,
}

impl Run {
    /// Adds the run's pieces to `cut`, and returns whether they are those of its fields. If not, the
    /// first piece gets the whole run, and the others are empty.
    #[inline]
    fn cut(&self, text: &str, cut: &mut Cut) -> bool {
        let is_alike = pieces(text).map(Kind::at_start).eq(self.fields.iter().map(|&(kind, _)| kind));
        if is_alike && self.fields.len() > 1 {
            pieces(text).for_each(|piece| cut.push(piece.len()));
        } else {
            cut.push(text.len());
            (1..self.pieces.len()).for_each(|_| cut.push(0));
        }
        is_alike
    }

    /// A piece that has one of some `names` may then have any of them.
    fn loosen(&mut self, loosening: Loosening, names: &[(usize, &Names)]) {
        let mut has_name = false;
        for (piece, (kind, field)) in self.pieces.clone().zip(&mut self.fields) {
            for name in names.iter().filter(|(at, _)| *at == piece).flat_map(|(_, names)| &names.words) {
                field.widen(name);
                self.whole.widen(name);
                has_name = true;
            }
            // A piece of syllables has only one, however long the run is.
            field.loosen(if *kind == Kind::Syllable { Loosening::Values } else { loosening });
        }
        self.whole.loosen(if has_name { Loosening::Lengths } else { loosening });
    }

    /// The field of a lone piece says all that the whole run's does.
    fn needs_whole(&self) -> bool {
        self.fields.len() != 1
    }
}

impl Tightest {
    pub fn of(string: &str, formats: &[Format], budget: &Budget) -> Result<Self> {
        budget.check_memory(string.len().saturating_mul(size_of::<Run>()))?;
        let rules = rules_of(&Cut::of(string, pieces(string)), formats, budget)?;
        let (mut own, mut next_piece) = (Vec::new(), 0);
        for token in tokens(string) {
            let first_piece = next_piece;
            next_piece += pieces(token).count();
            own.push(match token.chars().next().filter(|_| Kind::at_start(token) == Kind::Mark) {
                Some(mark) => Token::Mark(mark),
                None => Token::Run(Box::new(Run {
                    whole: Field::of_run(token),
                    fields: pieces(token)
                        .map(|piece| (Kind::at_start(piece), Field::of_piece(piece)))
                        .collect(),
                    pieces: first_piece..next_piece,
                })),
            });
        }
        Ok(Self { tokens: own, rules })
    }

    /// Of one or more strings of the same skeleton, without the formats of any family.
    pub fn of_all(strings: &[&str], budget: &Budget) -> Result<Self> {
        let mut tightest = Self::of(strings[0], &[], budget)?;
        strings[1..].iter().try_for_each(|string| tightest.widen(string, budget))?;
        Ok(tightest)
    }

    /// The pieces that the rules speak of, in a string with the same marks. Any other gets as many pieces.
    pub fn cut<'a>(&self, string: &'a str) -> Cut<'a> {
        let mut cut = Cut::new(string);
        for (token, text) in self.tokens.iter().zip(tokens(string).chain(std::iter::repeat(""))) {
            match token {
                Token::Mark(_) => cut.push(text.len()),
                Token::Run(run) => _ = run.cut(text, &mut cut),
            }
        }
        cut
    }

    /// The string must have its skeleton.
    pub fn holds(&self, string: &str, budget: &Budget) -> Result<bool> {
        budget.spend(2 + string.len())?;
        let mut cut = Cut::new(string);
        for (token, text) in self.tokens.iter().zip(tokens(string)) {
            let Token::Run(run) = token else {
                cut.push(text.len());
                continue;
            };
            let is_alike = run.cut(text, &mut cut);
            let piece_holds = |(piece, (_, field)): (usize, &(Kind, Field))| field.holds(cut.piece(piece));
            let pieces_hold = is_alike && run.pieces.clone().zip(&run.fields).all(piece_holds);
            if !(pieces_hold || run.fields.is_empty()) || (run.needs_whole() && !run.whole.holds(text)) {
                return Ok(false);
            }
        }
        for rule in &self.rules {
            if !rule.holds(&cut, budget)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Drops the templates that miss one more string of its skeleton.
    pub fn widen(&mut self, string: &str, budget: &Budget) -> Result<()> {
        budget.spend(4 + 2 * string.len())?;
        let mut cut = Cut::new(string);
        for (token, text) in self.tokens.iter_mut().zip(tokens(string)) {
            let Token::Run(run) = token else {
                cut.push(text.len());
                continue;
            };
            run.whole.widen(text);
            if run.cut(text, &mut cut) {
                run.pieces
                    .clone()
                    .zip(&mut run.fields)
                    .for_each(|(piece, (_, field))| field.widen(cut.piece(piece)));
            } else if !run.fields.is_empty() {
                run.fields.clear();
                budget.spend(self.rules.len())?;
                self.rules.retain(|rule| rule.survives_joining(&run.pieces));
            }
        }
        let mut kept = 0;
        for position in 0..self.rules.len() {
            if self.rules[position].widen(&cut, budget)? {
                self.rules.swap(kept, position);
                kept += 1;
            }
        }
        self.rules.truncate(kept);
        Ok(())
    }

    pub fn calendars(&self) -> impl Iterator<Item = &Calendar> {
        self.rules
            .iter()
            .filter_map(|rule| if let Rule::Calendar(calendar) = rule { Some(calendar) } else { None })
    }

    /// The widest of the checksums that its strings are unlikely to pass by accident.
    pub fn convincing_checksum(&self, cuts: &[Cut]) -> Option<(Range<usize>, &'static Checksum)> {
        let convincing = self.rules.iter().filter_map(|rule| {
            let Rule::Checksum(pieces, checksum) = rule else { return None };
            let numbers = Tally::from_iter(cuts.iter().map(|cut| cut.span(pieces))).distinct();
            (numbers >= numbers_to_convince(&cuts[0], pieces)).then(|| (pieces.clone(), *checksum))
        });
        convincing.min_by_key(|(pieces, _)| std::cmp::Reverse(pieces.len()))
    }

    /// The intersection of fewer templates. `example` is one of the `examples` that it was made from.
    fn loosened(&self, loosening: Loosening, example: &str, examples: usize) -> Self {
        let (mut loosened, cut) = (self.clone(), self.cut(example));
        loosened.rules.retain(|rule| match rule {
            Rule::Calendar(calendar) => calendar.is_evident(&cut),
            _ if loosening == Loosening::Lengths => false,
            Rule::Checksum(pieces, _) => examples >= numbers_to_convince(&cut, pieces),
            Rule::Phrases(..) => false,
            Rule::Format(..) => true,
        });
        let parts = loosened.calendars().flat_map(|calendar| &calendar.parts);
        let names: Vec<_> = parts.filter_map(|part| Some((part.piece, part.names()?))).collect();
        for token in &mut loosened.tokens {
            if let Token::Run(run) = token {
                run.loosen(loosening, &names);
            }
        }
        loosened
    }
}

/// How many different numbers at these pieces must pass a checksum before that is no accident.
fn numbers_to_convince(cut: &Cut, pieces: &Range<usize>) -> usize {
    let number = cut.span(pieces);
    if number != cut.string {
        4
    } else if number.len() < LONG_NUMBER || number.contains(is_mark) {
        2
    } else {
        1
    }
}

impl Weigh for Tightest {
    fn bytes(&self) -> usize {
        let of_token = |token: &Token| match token {
            Token::Mark(_) => size_of::<Token>(),
            Token::Run(run) => size_of::<Run>() + 2 * size_of_val(run.fields.as_slice()),
        };
        self.tokens.iter().map(of_token).sum::<usize>() + size_of_val(self.rules.as_slice())
    }
}
