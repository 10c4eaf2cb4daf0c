//! Families of languages, finite or countably infinite, and the files that describe them.
//!
//! A family is a list of *plain* languages, followed by the *generated* ones of its [`Kind`]s.

mod abnf;
pub(crate) mod automatic;
mod builtin;
mod closure;
mod entry;
mod file;
mod function;
mod grok;
mod kind;
mod list_file;
mod loading;
mod named_rules;
mod regular;
mod sequence;
mod shapes;
mod source;
mod template;
mod thin;
mod toml_file;
mod toml_source;
mod tuples;
mod whole;

use std::fmt;
use std::sync::Arc;

pub use builtin::{BUILT_IN, BUILT_IN_EXAMPLES};
pub(crate) use closure::FamilyClosure;
pub use file::{FamilyFile, FileFormat};
pub(crate) use kind::Named;
pub use loading::{Definition, Loading};
pub(crate) use whole::Parts;

use crate::automaton::CharSet;
use crate::error::{Error, ErrorKind, Result, Setting};
use crate::language::Language;
use crate::limits::{Account, Budget, Limits, Weigh, allowance};
use crate::text::quoted;
use kind::Kind;
use sequence::Sequence;

/// How many generated languages an algorithm sees by default.
const HORIZON: usize = 1000;
/// A family with more generated languages than this is not treated as a list.
const LONGEST_LIST: usize = 20_000;

/// Candidate languages, counted from 1. It is cheap to clone, and builds the languages of an
/// infinite family as they are asked for.
///
/// ```
/// use limitgen::{Family, Loading};
///
/// let rays = Family::open("rays", &Loading::default())?;
/// assert_eq!(&*rays.get(5)?.unwrap().name, "at least -2");
///
/// let runs = Family::from_fn(|n| Ok(format!("(a{{{n}}})+")), &Loading::default());
/// assert_eq!(runs.len()?, None);
/// # Ok::<(), limitgen::Error>(())
/// ```
#[derive(Clone)]
pub struct Family {
    shared: Arc<Shared>,
    /// The last index, if [`first`](Self::first) has cut the family.
    cut: Option<usize>,
}

/// One language of a family.
#[derive(Clone, Debug)]
pub struct Member {
    /// Its place, from 1. Skipping invalid languages does not move it.
    pub index: usize,
    /// Its name, or `line N` in a list file.
    pub name: Arc<str>,
    /// Its strings.
    pub language: Language,
}

struct Shared {
    description: Option<String>,
    is_formats: bool,
    alphabet: Option<CharSet>,
    /// `None` where an invalid one was skipped.
    plain: Vec<Option<Member>>,
    plain_bytes: usize,
    generated: Sequence,
    skipped: Vec<Error>,
    notes: Vec<String>,
    limits: Limits,
}

impl Family {
    /// The family cut to its first `count` languages.
    #[must_use]
    pub fn first(&self, count: usize) -> Self {
        Self { shared: self.shared.clone(), cut: Some(self.cut.map_or(count, |cut| cut.min(count))) }
    }

    /// What its file says that it is.
    pub fn description(&self) -> Option<&str> {
        self.shared.description.as_deref()
    }

    /// Why each entry that [`Loading::skip_invalid`] left out could not be used.
    pub fn skipped(&self) -> &[Error] {
        &self.shared.skipped
    }

    /// Remarks on patterns that are valid but probably not what was meant.
    pub fn notes(&self) -> &[String] {
        &self.shared.notes
    }

    /// The number of plain entries plus 1,000: how far ahead an algorithm looks by default.
    pub fn default_horizon(&self) -> usize {
        self.shared.plain.len() + HORIZON
    }

    /// The number of languages, or `None` if there are infinitely many or more than 20,000 come
    /// from templates.
    ///
    /// # Errors
    /// A limit, while listing the values of parameters.
    pub fn len(&self) -> Result<Option<usize>> {
        let most = self.shared.plain.len() + LONGEST_LIST;
        let count = self.count_up_to(most + 1)?;
        Ok((count <= most).then_some(count))
    }

    /// The number of languages, or `most` if there are at least that many.
    ///
    /// # Errors
    /// A limit, while listing the values of parameters.
    #[inline]
    pub fn count_up_to(&self, most: usize) -> Result<usize> {
        let most = most.min(self.cut.unwrap_or(usize::MAX));
        let plain = self.shared.plain.len();
        if most <= plain { Ok(most) } else { Ok(plain + self.shared.generated.count_up_to(most - plain)?) }
    }

    /// The language at `index`. It is `None` past the end, and where an invalid one was skipped.
    ///
    /// # Errors
    /// Whatever building it gives: bad input, a limit, or the error of the family's function.
    pub fn get(&self, index: usize) -> Result<Option<Member>> {
        self.get_charging(index, None)
    }

    /// Like [`get`](Self::get), but a generated language is charged to `budget`, cached or not.
    pub(crate) fn build(&self, index: usize, budget: &Budget) -> Result<Option<Member>> {
        self.get_charging(index, Some(budget))
    }

    fn get_charging(&self, index: usize, budget: Option<&Budget>) -> Result<Option<Member>> {
        if index == 0 || self.count_up_to(index)? < index {
            return Ok(None);
        }
        match self.generated_position(index) {
            Some(position) => self.shared.generated.get(position, index, budget),
            None => Ok(self.shared.plain[index - 1].clone()),
        }
    }

    /// The languages up to index `last`, in order. Each may fail as [`get`](Self::get) does.
    pub fn members(&self, last: usize) -> impl Iterator<Item = Result<Member>> + '_ {
        self.indices(last).filter_map(|index| self.get(index).transpose())
    }

    /// Like [`members`](Self::members), with each one charged to `budget`.
    pub(crate) fn build_each<'a>(
        &'a self,
        last: usize,
        budget: &'a Budget,
    ) -> impl Iterator<Item = Result<Member>> + 'a {
        self.indices(last)
            .filter_map(|index| budget.spend(4).and_then(|()| self.build(index, budget)).transpose())
    }

    /// If counting fails they go on, and the same error comes up when the language is asked for.
    fn indices(&self, last: usize) -> impl Iterator<Item = usize> + '_ {
        (1..=last).take_while(|&index| !self.count_up_to(index).is_ok_and(|count| count < index))
    }

    /// The language with this name, or else with this index.
    ///
    /// # Errors
    /// [`ErrorKind::NotFound`] if there is none, and those of [`get`](Self::get).
    pub fn find(&self, name_or_index: &str) -> Result<Member> {
        let found = match name_or_index.parse() {
            // A number is taken for a name only if a plain language has that name.
            Ok(index) => match self.first(self.shared.plain.len()).named(name_or_index)? {
                None => self.get(index)?,
                named => named,
            },
            Err(_) => self.named(name_or_index)?,
        };
        found.ok_or_else(|| not_found(&quoted(name_or_index)))
    }

    /// The first language with this name, among the plain ones and the next 20,000.
    ///
    /// # Errors
    /// Those of [`get`](Self::get).
    pub fn named(&self, name: &str) -> Result<Option<Member>> {
        let budget = self.shared.limits.budget();
        for index in self.indices(self.shared.plain.len() + LONGEST_LIST) {
            let known_name = self.source_of(index)?.and_then(|(kind, rank)| kind.name(rank));
            if known_name.is_none_or(|known| known == name)
                && let Some(member) = self.build(index, &budget)?
                && &*member.name == name
            {
                return Ok(Some(member));
            }
        }
        Ok(None)
    }

    /// A language that is known to be there.
    #[inline]
    pub(crate) fn member(&self, index: usize) -> Result<Member> {
        self.get(index)?.ok_or_else(|| not_found(&index.to_string()))
    }

    pub(crate) fn language(&self, index: usize) -> Result<Language> {
        self.member(index).map(|member| member.language)
    }

    /// The length of a finite list, or else the error that says that `user` needs one.
    pub(crate) fn list_length_for(&self, user: &str) -> Result<usize> {
        self.require_numbered()?;
        self.len()?.ok_or_else(|| {
            Error::new(ErrorKind::Unsupported, format!("{user} needs a finite list of languages"))
                .advise(Setting::First, "cuts a family to one")
        })
    }

    /// Whether it ends, however long it is.
    pub(crate) fn is_finite(&self) -> bool {
        self.cut.is_some() || self.shared.generated.is_finite()
    }

    /// Whether its languages have indices. Those of `shapes` do not.
    pub(crate) fn is_numbered(&self) -> bool {
        self.shared.generated.kinds().iter().all(|kind| kind.is_numbered())
    }

    /// Whether it is the built-in `formats`, which people reach for when they have no family.
    pub(crate) fn is_formats(&self) -> bool {
        self.shared.is_formats
    }

    pub(crate) fn require_numbered(&self) -> Result<()> {
        if self.is_numbered() { Ok(()) } else { Err(shapes::not_numbered()) }
    }

    pub(crate) fn plain_count(&self) -> usize {
        self.shared.plain.len().min(self.cut.unwrap_or(usize::MAX))
    }

    /// The memory that is left for a job on this family.
    pub(crate) fn account(&self, limits: &Limits) -> Result<Account> {
        let account = Account::new(limits);
        let order = if self.shared.generated.kinds().is_empty() {
            0
        } else {
            account.bytes_for(allowance::FAMILY_ORDER)
        };
        account.less(self.shared.plain_bytes.saturating_add(order)).map_err(|error| error.about("the family"))
    }

    /// The bytes that holding a member adds to what the family holds anyway.
    pub(crate) fn bytes_of(&self, member: &Member) -> Result<usize> {
        let source = self.source_of(member.index)?;
        Ok(source
            .map_or(0, |(kind, _)| member.name.len() + member.language.bytes().saturating_sub(kind.bytes())))
    }

    /// The languages up to index `last` all at once, and the memory that is then left.
    pub(crate) fn hold(&self, last: usize, limits: &Limits) -> Result<(Vec<Member>, Account)> {
        let budget = self.account(limits)?.budget();
        let (mut members, mut held) = (Vec::new(), budget.reservation());
        for member in self.build_each(last, &budget) {
            let kept = member.and_then(|member| held.add(self.bytes_of(&member)?).map(|()| member));
            members.push(kept.map_err(|error| error.about("the languages together"))?);
        }
        Ok((members, budget.account()))
    }

    /// What "all strings" range over: the alphabet, or else the characters that the family uses.
    pub(crate) fn characters(&self, budget: &Budget) -> Result<CharSet> {
        const GENERATED_LOOKED_AT: usize = 100;
        if let Some(alphabet) = &self.shared.alphabet {
            return Ok(alphabet.clone());
        }
        let mut used = Vec::new();
        for member in self.build_each(self.shared.plain.len() + GENERATED_LOOKED_AT, budget) {
            used.push(member?.language.alphabet(budget)?);
        }
        Ok(CharSet::union(&used))
    }

    /// The kinds, if they and the plain languages make up the whole family.
    fn kinds(&self) -> Result<&[Box<dyn Kind>]> {
        if self.cut.is_some() {
            return Err(Error::new(
                ErrorKind::Unsupported,
                "the family is cut to a list that is too long to check",
            ));
        }
        Ok(self.shared.generated.kinds())
    }

    fn generated_position(&self, index: usize) -> Option<usize> {
        index.checked_sub(self.shared.plain.len() + 1)
    }

    /// The kind that a generated language comes from, and its rank there.
    fn source_of(&self, index: usize) -> Result<Option<(&dyn Kind, usize)>> {
        self.generated_position(index).map_or(Ok(None), |position| self.shared.generated.source_of(position))
    }
}

fn not_found(language: &str) -> Error {
    Error::new(ErrorKind::NotFound, format!("the family has no language {language}"))
        .advise(Setting::List, "shows its languages")
}

impl fmt::Debug for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Family({} plain, {} templates)", self.plain_count(), self.shared.generated.kinds().len())
    }
}
