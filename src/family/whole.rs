//! Sorts the entries of a family by the method that can speak of all their languages at once.

use std::sync::Arc;

use super::Family;
use super::automatic::{Automatic, Shape};
use super::entry::Entry;
use super::kind::{Form, Named};
use super::thin::Thin;
use super::tuples::Tuples;
use crate::automaton::CharSet;
use crate::error::{ErrorKind, Result};
use crate::limits::{Budget, Weigh};

/// An entry that is not automatic is written out if it has at most this many languages.
const MOST_WRITTEN_OUT: usize = 1000;

pub(super) enum Method {
    Automatic(Shape),
    WrittenOut(Vec<Named>),
    Thin(Thin),
}

impl Method {
    /// The error is [`ErrorKind::Unsupported`] if there is none, and says why the entry is not automatic.
    pub fn for_entry(entry: &Arc<Entry>, budget: &Budget) -> Result<Self> {
        let why = match Shape::of(entry, budget) {
            Err(why) if why.kind() == ErrorKind::Unsupported => why,
            shape => return shape.map(Self::Automatic),
        };
        match written_out(entry, budget)? {
            Some(languages) => Ok(Self::WrittenOut(languages)),
            None => Thin::of(entry).map(Self::Thin).ok_or_else(|| why.about(&entry.origin)),
        }
    }
}

/// Lists the tuples and returns their number, unless they are too many to write out.
pub(super) fn count_if_few(tuples: &mut Tuples, budget: &Budget) -> Result<Option<usize>> {
    for count in 0..=MOST_WRITTEN_OUT {
        if !tuples.advance(budget)? {
            return Ok(Some(count));
        }
    }
    Ok(None)
}

fn written_out(entry: &Entry, budget: &Budget) -> Result<Option<Vec<Named>>> {
    if !entry.is_finite() {
        return Ok(None);
    }
    let mut tuples = Tuples::new(entry);
    let Some(count) = count_if_few(&mut tuples, budget)? else { return Ok(None) };
    let (mut languages, mut alive) = (Vec::new(), budget.reservation());
    for number in 0..count {
        let (name, language) = entry.build(&tuples.get(number), budget)?;
        alive.add(language.bytes())?;
        languages.push((name, language));
    }
    Ok(Some(languages))
}

/// All the languages of a family.
pub(crate) struct Parts {
    /// Those that stand alone, and those of entries that were written out.
    pub plain: Vec<Named>,
    pub automatic: Automatic,
    pub thin: Vec<Thin>,
    /// If there are others: why no method covers them.
    pub uncovered: Option<String>,
}

impl Parts {
    pub fn of(family: &Family, budget: &Budget) -> Result<Self> {
        let plain = family.shared.plain.iter().flatten();
        let mut plain: Vec<Named> =
            plain.map(|member| (member.name.to_string(), member.language.clone())).collect();
        let (mut shapes, mut thin, mut uncovered) = (Vec::new(), Vec::new(), None);
        for kind in family.kinds()? {
            let entry = kind.form().and_then(Form::into_template).map(|template| &template.entry);
            match entry.and_then(|entry| Ok((entry, Method::for_entry(entry, budget)?))) {
                Ok((entry, Method::Automatic(shape))) => shapes.push((entry.clone(), shape)),
                Ok((_, Method::WrittenOut(languages))) => plain.extend(languages),
                Ok((_, Method::Thin(entry))) => thin.push(entry),
                Err(why) if why.kind() == ErrorKind::Unsupported => {
                    _ = uncovered.get_or_insert(why.to_string())
                }
                Err(error) => return Err(error),
            }
        }
        // The two methods cannot be compared with each other, so an entry that has both joins the thin ones.
        if !thin.is_empty() {
            for (entry, shape) in std::mem::take(&mut shapes) {
                match Thin::of(&entry) {
                    Some(both) => thin.push(both),
                    None => shapes.push((entry, shape)),
                }
            }
        }
        let automatic = Automatic::new(shapes, plain.iter().map(|(_, language)| language), budget)?;
        Ok(Self { plain, automatic, thin, uncovered })
    }
}

impl Family {
    /// The alphabet, if the family has every regular language over it.
    pub(crate) fn every_regular_over(&self) -> Option<&CharSet> {
        self.kinds().ok()?.iter().find_map(|kind| match kind.form() {
            Ok(Form::EveryRegular(alphabet)) => Some(alphabet),
            _ => None,
        })
    }
}
