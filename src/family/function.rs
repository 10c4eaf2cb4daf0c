//! The languages that a caller's function gives by index.

use super::kind::{Form, Kind, Named, Narrowing};
use crate::error::{Error, ErrorKind, Result};
use crate::language::Language;
use crate::limits::Budget;
use crate::pattern::Syntax;
use crate::text::quoted;

pub(super) struct Function<F> {
    pub pattern: F,
    pub syntax: Syntax,
}

impl<F: Fn(usize) -> Result<String> + Send + Sync> Kind for Function<F> {
    fn is_finite(&self) -> bool {
        false
    }

    fn advance(&self, _: &Budget) -> Result<Option<usize>> {
        Ok(Some(0))
    }

    fn name(&self, _: usize) -> Option<String> {
        None
    }

    fn build(&self, _: usize, index: usize, budget: &Budget) -> Result<Named> {
        let pattern = (self.pattern)(index)?;
        let language = Language::parse(&pattern, self.syntax, budget)
            .map_err(|error| error.about(format!("language {index}, {}", quoted(&pattern))))?;
        Ok((pattern, language))
    }

    fn closure(&self, _: bool, _: &Budget) -> Result<Box<dyn Narrowing>> {
        Err(opaque())
    }

    fn form(&self) -> Result<Form<'_>> {
        Err(opaque())
    }
}

fn opaque() -> Error {
    Error::new(ErrorKind::Unsupported, "the languages come from a function, which cannot be inspected")
}
