//! The family of all templates. It has too many languages to number, but its closure is known.

use std::sync::Arc;

use super::kind::{Form, Kind, Named, Narrowing};
use super::{Family, FamilyFile, FileFormat, Loading, builtin};
use crate::error::{Error, ErrorKind, Result};
use crate::language::Language;
use crate::limits::Budget;
use crate::shape::Format;
use crate::shape::template::{Layouts, Loosening};

/// The formats that say something of a part of a string that its runs and marks do not.
const INNER_FORMATS: [&str; 4] = ["uuid-v4", "ulid", "ipv4", "roman-numeral"];

pub(super) struct Shapes {
    formats: Arc<[Format]>,
}

impl Shapes {
    pub fn new(loading: &Loading, budget: &Budget) -> Result<Self> {
        let file = FamilyFile::new("formats", builtin::FORMATS, FileFormat::BuiltIn);
        let family =
            Family::from_file(&file, &Loading { limits: loading.limits.clone(), ..Loading::default() })?;
        let mut formats = Vec::new();
        for member in family.members(usize::MAX) {
            let member = member?;
            // Templates have every checksum anyway, with or without separators.
            if !member.language.has_checksum(budget)? {
                formats.push(Format {
                    is_inner: INNER_FORMATS.contains(&&*member.name),
                    language: member.language,
                });
            }
        }
        Ok(Self { formats: formats.into() })
    }
}

pub(super) fn not_numbered() -> Error {
    Error::new(
        ErrorKind::Unsupported,
        "this needs numbered languages, and `shapes` has too many to number; it serves `generate` with the \
         algorithms `cautious` and `uniform`, and `infer` shows what it finds in some examples",
    )
}

impl Kind for Shapes {
    fn is_finite(&self) -> bool {
        false
    }

    fn is_numbered(&self) -> bool {
        false
    }

    fn advance(&self, _: &Budget) -> Result<Option<usize>> {
        Err(not_numbered())
    }

    fn name(&self, _: usize) -> Option<String> {
        None
    }

    fn build(&self, _: usize, _: usize, _: &Budget) -> Result<Named> {
        Err(not_numbered())
    }

    /// Any language can be made infinite with one more skeleton, so the finite ones change nothing.
    fn closure(&self, _: bool, _: &Budget) -> Result<Box<dyn Narrowing>> {
        Ok(Box::new(Layouts::new(self.formats.clone())))
    }

    fn form(&self) -> Result<Form<'_>> {
        Err(not_numbered())
    }
}

impl Narrowing for Layouts {
    fn narrow(&mut self, examples: &[&str], budget: &Budget) -> Result<Option<Language>> {
        // Each example is a question of its own, so that there may be any number of them.
        let mut own = budget.account().budget();
        for example in examples {
            own.next_question();
            self.add(example, &own)?;
        }
        Ok(Some(self.closure(None)))
    }

    fn loosened(&self) -> Vec<Language> {
        [Loosening::Values, Loosening::Lengths].map(|loosening| self.closure(Some(loosening))).into()
    }
}
