//! Gold's diagonal argument (1967), for any target without a tell-tale.
//!
//! In each phase, take a proper sub-language that holds all that was shown, and enumerate it until
//! the player commits to it. Then show the least string of the target that it lacks. If every phase
//! ends, the player is wrong at each end; if one never does, it fails on that sub-language.

use super::adversary::{Adversary, InOrder, View};
use crate::analysis::is_below;
use crate::automaton::Finiteness;
use crate::error::Result;
use crate::family::Member;
use crate::family::automatic::Condition;
use crate::generator::Output;
use crate::language::Language;
use crate::text::{quoted, spans};

/// A phase has stalled this many rounds after its language can have come into scope.
const PATIENCE: usize = 100;
/// How many languages are tried for the next phase.
const SEARCHED: usize = 5000;

pub(super) struct Diagonal {
    phase: Option<Phase>,
    /// Languages up to this index are no use any more.
    tried: usize,
    /// The rounds in which phases ended.
    ends: Vec<usize>,
    /// Why it gave up, if it has.
    gave_up: Option<String>,
    rest: InOrder,
}

struct Phase {
    bait: Member,
    strings: InOrder,
    start: usize,
}

impl Diagonal {
    pub fn new(rest: InOrder) -> Self {
        Self { phase: None, tried: 0, ends: Vec::new(), gave_up: None, rest }
    }

    /// Begins a phase with the first sub-language that holds all that was shown, and `opening`.
    fn begin(&mut self, opening: Option<&str>, view: &View) -> Result<()> {
        let condition = if view.manner.exhaustive { Condition::Weak } else { Condition::Angluin };
        self.phase = None;
        for index in self.tried + 1..=view.family.count_up_to(self.tried + SEARCHED)? {
            self.tried = index;
            let Some(bait) = view.family.build(index, view.budget)? else { continue };
            let least = if view.manner.with_finite { Finiteness::Finite } else { Finiteness::Infinite };
            if holds_all_but_noise(&bait.language, opening.into_iter().chain(view.shown.iter().rev()), view)?
                && bait.language.finiteness(view.budget)? >= least
                && is_below(&bait.language, &view.target.language, condition, view.budget)?
            {
                self.phase = Some(Phase {
                    strings: InOrder::new(&bait.language, view.budget)?,
                    bait,
                    start: view.round,
                });
                return Ok(());
            }
        }
        let (round, tried) = (view.round, self.tried);
        self.gave_up = Some(format!(
            "From round {round} on, no sub-language among the first {tried} could mislead, so the rest was shown in order."
        ));
        Ok(())
    }
}

fn holds_all_but_noise<'a>(
    bait: &Language,
    strings: impl Iterator<Item = &'a str>,
    view: &View,
) -> Result<bool> {
    for string in strings {
        if !bait.contains(string, view.budget)? && view.target.language.contains(string, view.budget)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// An exhaustive generator commits when it would leave `bait` only finitely often; any other, when
/// it would never leave it.
fn commits(view: &View, bait: &Language) -> Result<bool> {
    let mut trusted = match view.last_move.map(|last| (&last.output, last.guess)) {
        Some((Output::Draw(set), _)) => set.parts(view.family)?,
        Some((_, Some(guess))) => vec![view.family.language(guess)?],
        _ => return Ok(false),
    };
    if view.manner.identifies {
        return Language::all(trusted).equals(bait, view.budget);
    }
    trusted.insert(0, !bait);
    let outside = Language::finiteness_of(&trusted, view.budget)?;
    Ok(outside <= if view.manner.exhaustive { Finiteness::Finite } else { Finiteness::Empty })
}

impl Adversary for Diagonal {
    fn next_input(&mut self, view: &View) -> Result<Option<String>> {
        match &self.phase {
            None if self.gave_up.is_none() => self.begin(None, view)?,
            Some(phase) if view.round > phase.start + 1 && commits(view, &phase.bait.language)? => {
                let opening =
                    (&view.target.language - &phase.bait.language).least(view.budget)?.map(str::to_owned);
                self.ends.push(view.round - 1);
                self.begin(opening.as_deref(), view)?;
                return Ok(opening);
            }
            Some(Phase { bait, start, .. }) if view.round > PATIENCE + bait.index.max(*start) => {
                let name = quoted(&bait.name);
                self.gave_up = Some(format!(
                    "Stalled: the player never committed to {name}, shown from round {start}. That is evidence that it fails there, not proof."
                ));
                return Ok(None);
            }
            _ => {}
        }
        match &mut self.phase {
            Some(phase) => phase.strings.next_input(view),
            None => self.rest.next_input(view),
        }
    }

    fn remarks(&self) -> Vec<String> {
        let ends = (!self.ends.is_empty()).then(|| {
            format!(
                "The player committed to a smaller language than the target in rounds {}.",
                spans(&self.ends)
            )
        });
        ends.into_iter().chain(self.gave_up.clone()).collect()
    }
}
