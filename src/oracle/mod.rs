//! The questions that an algorithm may ask about a family's languages, which it knows by index.
//!
//! [`Exact`] answers them from automata. [`Cached`] and [`Metered`] wrap any oracle.

mod exact;
mod wrappers;

use std::hash::{Hash, Hasher};

pub use exact::Exact;
pub use wrappers::{Cached, Calls, Metered};

pub use crate::language::{Random, Seen};

use crate::automaton::{Extent, Finiteness};
use crate::error::Result;
use crate::family::Family;
use crate::language::{Language, Size, StringSet};
use crate::limits::{Budget, Weigh};

/// Is this string in that language?
pub trait Membership {
    /// Whether language `index` holds `string`.
    ///
    /// # Errors
    /// A limit, or the error of building a language.
    fn contains(&mut self, index: usize, string: &str, budget: &Budget) -> Result<bool>;
}

/// How do two languages differ?
pub trait Inclusion {
    /// Whether `inner` lies inside `outer`.
    ///
    /// # Errors
    /// A limit, or the error of building a language.
    fn is_subset(&mut self, inner: usize, outer: usize, budget: &Budget) -> Result<bool>;

    /// How many strings of `first` are not in `second`.
    ///
    /// # Errors
    /// A limit, or the error of building a language.
    fn difference(&mut self, first: usize, second: usize, budget: &Budget) -> Result<Finiteness>;

    /// The least string that exactly one of the two holds.
    ///
    /// # Errors
    /// A limit, or the error of building a language.
    fn separator(&mut self, first: usize, second: usize, budget: &Budget) -> Result<Option<String>>;
}

/// What do several languages share?
pub trait Intersection {
    /// Whether their intersection is empty, finite or infinite, with evidence.
    ///
    /// # Errors
    /// A limit, or the error of building a language.
    fn extent(&mut self, indices: &[usize], budget: &Budget) -> Result<Extent>;

    /// The exact size of their intersection.
    ///
    /// # Errors
    /// A limit, or the error of building a language.
    fn size(&mut self, indices: &[usize], budget: &Budget) -> Result<Size>;

    /// Some string of `set` that is not used. Between calls, `seen` may only grow.
    ///
    /// # Errors
    /// A limit, or the error of building a language.
    fn unused(&mut self, set: &Selection, seen: &Seen, budget: &Budget) -> Result<Option<String>>;

    /// The least unused string of `set`, or a random one. Between calls, `seen` may only grow.
    ///
    /// # Errors
    /// A limit, or the error of building a language.
    fn pick(&mut self, set: &Selection, order: Order, seen: &Seen, budget: &Budget)
    -> Result<Option<String>>;

    /// The strings shared by every language of the whole family that holds the examples. Finite
    /// languages count only `with_finite`. Between calls, `examples` may only grow.
    ///
    /// # Errors
    /// A limit, or the error of building a language.
    fn closure(&mut self, _examples: &StringSet, _with_finite: bool, _budget: &Budget) -> Result<Closure> {
        Ok(Closure::Unknown)
    }

    /// What ever fewer of the languages that fit have in common, as of the last [`closure`](Self::closure)
    /// with finite languages. Only a family without indices has these.
    fn loosened_closures(&self) -> &[Language] {
        &[]
    }
}

/// All three kinds of question. An algorithm that needs fewer takes a narrower trait.
pub trait Oracle: Membership + Inclusion + Intersection {
    /// The questions counted so far, if a [`Metered`] is among the wrappers.
    fn calls(&self) -> Calls {
        Calls::default()
    }
}

/// Which string [`Intersection::pick`] gives.
pub enum Order<'a> {
    /// The least in shortlex order.
    Least,
    /// A length at random, and then a string of that length.
    Random(&'a mut Random),
}

/// The answer of [`Intersection::closure`].
#[derive(Clone, Debug)]
pub enum Closure {
    /// The family is a short list, which needs none, or its closure cannot be computed from these examples.
    Unknown,
    /// No language of the whole family holds the examples.
    NothingFits,
    /// The strings that every language holding the examples holds.
    Strings(Language),
}

/// A lazy set: the intersection of some of a family's languages.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// Their indices.
    pub languages: Vec<usize>,
    /// One more language to intersect, from outside the family.
    pub within: Option<Language>,
}

impl Selection {
    /// The intersection of these languages.
    pub fn of(languages: impl Into<Vec<usize>>) -> Self {
        Self { languages: languages.into(), within: None }
    }

    /// The strings of one language from outside the family.
    pub fn within(language: Language) -> Self {
        Self { languages: Vec::new(), within: Some(language) }
    }

    pub(crate) fn parts(&self, family: &Family) -> Result<Vec<Language>> {
        let members = self.languages.iter().map(|&index| family.language(index));
        self.within.iter().cloned().map(Ok).chain(members).collect()
    }

    /// The `within` language is alive for as long as this is, so its identity is sound.
    fn key(&self) -> (&[usize], Option<usize>) {
        (&self.languages, self.within.as_ref().map(Language::identity))
    }
}

impl Weigh for Selection {
    fn bytes(&self) -> usize {
        size_of_val(self.languages.as_slice()).saturating_add(self.within.as_ref().map_or(0, Weigh::bytes))
    }
}

/// Selections are equal if they are written alike, with clones of the same `within`.
impl PartialEq for Selection {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Selection {}

impl Hash for Selection {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.key().hash(hasher);
    }
}
