//! Patterns that use each other by name. Each is read once, when it is first needed.

use hashbrown::HashMap;

use crate::error::{Error, ErrorKind, Result};
use crate::limits::Budget;

pub(super) struct NamedRules<'a, T> {
    known: HashMap<&'a str, Result<T>>,
    /// Those being read, outermost first.
    open: Vec<&'a str>,
}

impl<'a, T: Clone> NamedRules<'a, T> {
    pub fn new() -> Self {
        Self { known: HashMap::new(), open: Vec::new() }
    }

    /// The rule, if it has been read. Otherwise the caller reads it and then calls [`close`](Self::close).
    pub fn open(&mut self, name: &'a str, budget: &Budget) -> Result<Option<T>> {
        if let Some(known) = self.known.get(name) {
            return known.clone().map(Some);
        }
        if let Some(start) = self.open.iter().position(|&open| open == name) {
            let chain = self.open[start..].join(" → ");
            let message =
                format!("the rule `{name}` uses itself ({chain} → {name}), and recursion is not regular");
            return Err(Error::new(ErrorKind::Family, message));
        }
        budget.spend(1 + self.open.len())?;
        budget.check_nesting(self.open.len() as u32 + 1)?;
        self.open.push(name);
        Ok(None)
    }

    pub fn close(&mut self, rule: Result<T>) -> Result<T> {
        // A limit may be due to the rules that led here, so it is not held against this one.
        if let Some(name) = self.open.pop().filter(|_| !rule.as_ref().is_err_and(Error::is_limit)) {
            self.known.insert(name, rule.clone());
        }
        rule
    }
}
