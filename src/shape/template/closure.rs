//! The closure of some examples in the family `shapes`.
//!
//! A language of that family has one template for each of finitely many skeletons. So the closure has no
//! string of a skeleton that no example has, and each other skeleton is settled by its own examples.

use std::borrow::Cow;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use rpds::RedBlackTreeMapSync;

use super::{Loosening, Tightest};
use crate::automaton::{Automaton, CharSet, Draft};
use crate::error::Result;
use crate::expr::{Deferred, Expr};
use crate::language::Language;
use crate::limits::{Budget, Weigh, allowance};
use crate::shape::Format;
use crate::shape::reading::skeleton;

/// What the map takes for each skeleton.
const BYTES_PER_LAYOUT: usize = 200;

/// The examples, by skeleton. Clones share what they have in common, so each closure can keep its own.
#[derive(Clone)]
pub(crate) struct Layouts {
    by_skeleton: RedBlackTreeMapSync<String, Layout>,
    formats: Arc<[Format]>,
    bytes: usize,
    /// What the layouts of all clones keep of their loosened forms.
    loosened_bytes: Arc<AtomicUsize>,
}

#[derive(Clone)]
struct Layout {
    first_example: Box<str>,
    examples: usize,
    /// `None` while there is one example, since some template holds nothing else.
    tightest: Option<Box<Tightest>>,
    /// By [`Loosening`], once needed.
    loosened: [OnceLock<Box<Tightest>>; 2],
}

impl Layouts {
    pub fn new(formats: Arc<[Format]>) -> Self {
        Self {
            by_skeleton: RedBlackTreeMapSync::new_sync(),
            formats,
            bytes: 0,
            loosened_bytes: Arc::default(),
        }
    }

    pub fn add(&mut self, example: &str, budget: &Budget) -> Result<()> {
        let skeleton = skeleton(example);
        let Some(layout) = self.by_skeleton.get_mut(&skeleton) else {
            self.bytes += BYTES_PER_LAYOUT + skeleton.len() + example.len();
            let layout = Layout {
                first_example: example.into(),
                examples: 1,
                tightest: None,
                loosened: Default::default(),
            };
            self.by_skeleton.insert_mut(skeleton, layout);
            return budget.check_memory(self.bytes);
        };
        layout.examples += 1;
        for outdated in layout.loosened.iter_mut().filter_map(OnceLock::take) {
            self.loosened_bytes.fetch_sub(outdated.bytes(), Ordering::Relaxed);
        }
        if let Some(tightest) = &mut layout.tightest {
            return tightest.widen(example, budget);
        }
        let mut tightest = Tightest::of(&layout.first_example, &self.formats, budget)?;
        tightest.widen(example, budget)?;
        tightest.rules.shrink_to_fit();
        self.bytes += tightest.bytes();
        layout.tightest = Some(Box::new(tightest));
        budget.check_memory(self.bytes)
    }

    /// The strings of every language that holds the examples, or with `loosening` of some of them.
    pub fn closure(&self, loosening: Option<Loosening>) -> Language {
        Language::of_expr(
            Expr::Deferred(Arc::new(Closure { layouts: self.clone(), loosening })),
            CharSet::EMPTY,
        )
    }
}

struct Closure {
    layouts: Layouts,
    loosening: Option<Loosening>,
}

impl Closure {
    /// `None` stands for the layout's one example alone.
    fn strings_of<'a>(&self, layout: &'a Layout, budget: &Budget) -> Result<Option<Cow<'a, Tightest>>> {
        let Some(loosening) = self.loosening else {
            return Ok(layout.tightest.as_deref().map(Cow::Borrowed));
        };
        let (slot, example) = (&layout.loosened[loosening as usize], &layout.first_example);
        if let Some(known) = slot.get() {
            return Ok(Some(Cow::Borrowed(known)));
        }
        let loosened = match &layout.tightest {
            Some(tightest) => tightest.loosened(loosening, example, layout.examples),
            None => Tightest::of(example, &self.layouts.formats, budget)?.loosened(loosening, example, 1),
        };
        budget.spend(loosened.bytes() / 16)?;
        let kept = &self.layouts.loosened_bytes;
        if kept.load(Ordering::Relaxed) + loosened.bytes() > budget.bytes_for(allowance::OTHER_STORE) {
            return Ok(Some(Cow::Owned(loosened)));
        }
        kept.fetch_add(loosened.bytes(), Ordering::Relaxed);
        Ok(Some(Cow::Borrowed(slot.get_or_init(|| Box::new(loosened)))))
    }
}

impl Deferred for Closure {
    fn contains(&self, string: &str, budget: &Budget) -> Result<bool> {
        budget.spend(5 + string.len() / 2)?;
        let Some(layout) = self.layouts.by_skeleton.get(&skeleton(string)) else { return Ok(false) };
        match self.strings_of(layout, budget)? {
            Some(tightest) => tightest.holds(string, budget),
            None => Ok(*layout.first_example == *string),
        }
    }

    fn automaton(&self, budget: &Budget) -> Result<Automaton> {
        let layouts = &self.layouts.by_skeleton;
        let least_states: usize = layouts.values().map(|layout| layout.first_example.len()).sum();
        budget.check_memory(least_states.saturating_mul(Draft::BYTES_PER_STATE + Draft::BYTES_PER_EDGE))?;
        let (mut parts, mut lone, mut alive) = (Vec::new(), Vec::new(), budget.reservation());
        for layout in layouts.values() {
            match self.strings_of(layout, budget)?.filter(|_| !layout.first_example.is_empty()) {
                Some(tightest) => {
                    let part = tightest.automaton(budget)?;
                    alive.add(part.bytes() + tightest.bytes())?;
                    parts.push(part);
                }
                None => lone.push(&*layout.first_example),
            }
        }
        parts.push(Automaton::of_strings(lone, budget)?);
        Automaton::union(&parts.iter().collect::<Vec<_>>(), budget)
    }
}

impl Weigh for Closure {
    fn bytes(&self) -> usize {
        self.layouts.bytes
    }
}
