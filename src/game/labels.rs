//! The two languages that the membership adversary makes up as it goes.

use std::collections::BTreeMap;

use crate::error::{Error, Result};
use crate::expr::spell_literal;
use crate::limits::{Budget, Weigh};
use crate::oracle::Membership;

/// A search for a string in both languages never ends here, so a round has at most this many queries.
const MOST_QUERIES: usize = 10_000;

#[derive(Clone, Copy, PartialEq)]
enum Label {
    Both,
    Only(usize),
}

impl Label {
    fn is_in(self, language: usize) -> bool {
        self == Self::Both || self == Self::Only(language)
    }
}

#[derive(Default)]
pub(super) struct Labels {
    of: BTreeMap<String, Label>,
    bytes: usize,
    /// How many strings have been put in one language alone.
    alone: usize,
    /// Every string before this one in shortlex order has a label.
    next_rank: usize,
    /// The queries of this round.
    pub queries: usize,
    pub out_of_queries: bool,
}

impl Labels {
    pub fn new() -> Self {
        let mut labels = Self::default();
        // The first two strings go to one language each, so that the two differ.
        labels.label("");
        labels.label("a");
        labels
    }

    /// Begins a round, and returns its input: the least string without a label, which joins both languages.
    pub fn begin_round(&mut self) -> String {
        (self.queries, self.out_of_queries) = (0, false);
        loop {
            self.next_rank += 1;
            // Binary numbers without their leading 1 are the strings over two letters, in shortlex order.
            let string = format!("{:b}", self.next_rank)[1..].replace('0', "a").replace('1', "b");
            if !self.of.contains_key(&string) {
                self.insert(&string, Label::Both);
                return string;
            }
        }
    }

    /// Whether the string is in `target` and has not been shown.
    pub fn is_new_in(&mut self, target: usize, string: &str) -> bool {
        self.label(string) == Label::Only(target)
    }

    fn label(&mut self, string: &str) -> Label {
        if !self.of.contains_key(string) {
            self.insert(string, Label::Only(1 + self.alone % 2));
            self.alone += 1;
        }
        self.of[string]
    }

    fn insert(&mut self, string: &str, label: Label) {
        self.bytes += 128 + 3 * string.len();
        self.of.insert(string.to_owned(), label);
    }

    /// A family file of two regular languages: the labelled strings of each, and one infinite tail for
    /// both, which lies beyond every string that came up.
    pub fn as_family_file(&self) -> String {
        let tail = 1 + self.of.keys().map(|string| string.chars().count()).max().unwrap_or(0);
        let mut file =
            "description = \"Two languages that replay a run against the membership adversary\"\n".to_owned();
        if self.of.keys().all(|string| string.chars().all(|c| "ab".contains(c))) {
            file += "alphabet = '[ab]'\n";
        }
        for language in [1, 2] {
            let held = self.of.iter().filter(|(_, label)| label.is_in(language));
            let pattern: String = held
                .map(|(string, _)| spell_literal(string) + "|")
                .chain([format!("a{{{tail},}}")])
                .collect();
            file += &format!("\n[[language]]\npattern = {}\n", toml::Value::String(pattern));
        }
        file
    }
}

/// It includes the family file, which is made from the labels at the end.
impl Weigh for Labels {
    fn bytes(&self) -> usize {
        self.bytes
    }
}

impl Membership for Labels {
    fn contains(&mut self, index: usize, string: &str, budget: &Budget) -> Result<bool> {
        if self.queries == MOST_QUERIES {
            self.out_of_queries = true;
            return Err(Error::Cancelled);
        }
        self.queries += 1;
        budget.spend(30)?;
        Ok(self.label(string).is_in(index))
    }
}
