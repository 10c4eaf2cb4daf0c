//! Plain regexes, each stored once so that equal ones have equal numbers, and their text.

use std::rc::Rc;

use indexmap::IndexMap;

use crate::automaton::CharSet;
use crate::error::{Error, Resource, Result};
use crate::expr::portable;
use crate::limits::Budget;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Term(u32);

pub(super) const EMPTY_STRING: Term = Term(0);

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Form {
    Class(CharSet),
    Sequence(Rc<[Term]>),
    Either(Rc<[Term]>),
    Repeat(Run),
}

/// A term, at least `min` and at most `max` times.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Run {
    pub body: Term,
    pub min: usize,
    pub max: Option<usize>,
}

#[derive(Default)]
struct Facts {
    /// Of its text, without brackets around it.
    length: usize,
    /// Of the groups in its text.
    depth: u32,
    has_empty_string: bool,
}

pub(super) struct Terms<'b> {
    all: IndexMap<Form, Facts, hashbrown::DefaultHashBuilder>,
    pub bytes: usize,
    pub budget: &'b Budget,
}

impl<'b> Terms<'b> {
    pub fn new(budget: &'b Budget) -> Self {
        let empty_string = (Form::Sequence([].into()), Facts { has_empty_string: true, ..Facts::default() });
        Self { all: IndexMap::from_iter([empty_string]), bytes: 0, budget }
    }

    pub fn form(&self, term: Term) -> &Form {
        self.all.get_index(term.0 as usize).expect("a term of this store").0
    }

    pub fn length(&self, term: Term) -> usize {
        self.all[term.0 as usize].length
    }

    pub fn has_empty_string(&self, term: Term) -> bool {
        self.all[term.0 as usize].has_empty_string
    }

    pub fn class(&mut self, set: CharSet) -> Result<Term> {
        self.number(Form::Class(set))
    }

    /// The term of a form, as it stands.
    pub fn number(&mut self, form: Form) -> Result<Term> {
        let size = match &form {
            Form::Class(set) => 8 * set.weight(),
            Form::Sequence(parts) | Form::Either(parts) => parts.len(),
            Form::Repeat(_) => 0,
        };
        self.budget.spend(12 + size)?;
        if let Some(known) = self.all.get_index_of(&form) {
            return Ok(Term(known as u32));
        }
        let (facts, most) = (self.facts(&form), self.budget.limits().pattern_length);
        if facts.length as u64 > most {
            return Err(Error::limit(Resource::PatternLength, most));
        }
        self.budget.check_nesting(facts.depth)?;
        self.bytes += 200 + 4 * size;
        self.budget.check_memory(self.bytes)?;
        Ok(Term(self.all.insert_full(form, facts).0 as u32))
    }

    fn facts(&self, form: &Form) -> Facts {
        // Those of a part, with its brackets.
        let of_part = |part: Term| {
            let (own, grouped) = (&self.all[part.0 as usize], needs_group(self.form(part), form));
            Facts {
                length: own.length + 2 * usize::from(grouped),
                depth: own.depth + u32::from(grouped),
                ..*own
            }
        };
        let of_parts = |parts: &[Term], marks: usize, has_empty_string: bool| Facts {
            length: marks + parts.iter().map(|&part| of_part(part).length).sum::<usize>(),
            depth: parts.iter().map(|&part| of_part(part).depth).max().unwrap_or(0),
            has_empty_string,
        };
        let is_optional = |&part: &Term| self.has_empty_string(part);
        match form {
            Form::Class(set) => Facts { length: portable::class(set).len(), ..Facts::default() },
            Form::Sequence(parts) => of_parts(parts, 0, parts.iter().all(is_optional)),
            Form::Either(options) => of_parts(options, options.len() - 1, options.iter().any(is_optional)),
            Form::Repeat(run) => {
                let count = portable::repeated("", run.min, run.max).len();
                of_parts(&[run.body], count, run.min == 0 || is_optional(&run.body))
            }
        }
    }

    pub fn spell(&self, term: Term) -> Result<String> {
        self.budget.spend(4 * self.length(term))?;
        let mut text = String::new();
        self.write(term, &mut text);
        Ok(if text.is_empty() { "()".into() } else { text })
    }

    fn write(&self, term: Term, text: &mut String) {
        let form = self.form(term);
        let write_part = |part: Term, text: &mut String| {
            let grouped = needs_group(self.form(part), form);
            text.extend(grouped.then_some('('));
            self.write(part, text);
            text.extend(grouped.then_some(')'));
        };
        match form {
            Form::Class(set) => *text += &portable::class(set),
            Form::Sequence(parts) => parts.iter().for_each(|&part| write_part(part, text)),
            Form::Either(options) => {
                for (place, &option) in options.iter().enumerate() {
                    text.extend((place > 0).then_some('|'));
                    write_part(option, text);
                }
            }
            Form::Repeat(run) => {
                let mut unit = String::new();
                write_part(run.body, &mut unit);
                *text += &shortest_run(&unit, run);
            }
        }
    }
}

fn needs_group(part: &Form, whole: &Form) -> bool {
    match whole {
        Form::Repeat(_) => !matches!(part, Form::Class(_)),
        _ => matches!(part, Form::Either(_)),
    }
}

/// People write `http` and not `ht{2}p`. So a count is written out where that is no longer.
fn shortest_run(unit: &str, &Run { min, max, .. }: &Run) -> String {
    let counted = portable::repeated(unit, min, max);
    if unit.len() * min > counted.len() {
        return counted;
    }
    let written_out = unit.repeat(min);
    match max {
        Some(max) if max == min => written_out,
        Some(max) if max == min + 1 && written_out.len() + unit.len() < counted.len() => {
            written_out + unit + "?"
        }
        _ => counted,
    }
}
