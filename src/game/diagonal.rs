//! Gold's diagonal argument (1967), for any target without a tell-tale.
//!
//! In each phase, take a proper sub-language that holds all that was shown, and enumerate it until
//! the player commits to it. Then show the least string of the target that it lacks. If every phase
//! ends, the player settles for too little at each end; if one never does, it fails on that sub-language.
//! A finite game shows neither, so the remarks say only what was seen.

use super::adversary::{Adversary, InOrder, View};
use crate::analysis::is_below;
use crate::automaton::Finiteness;
use crate::error::Result;
use crate::family::Member;
use crate::family::automatic::Condition;
use crate::generator::Output;
use crate::language::Language;
use crate::oracle::Selection;
use crate::text::{quoted, spans};

/// A phase has stalled this many rounds after its language can have come into scope.
const PATIENCE: usize = 100;
/// A player that names no set commits by this many new strings of the sub-language in a row.
const RUN: usize = 5;
/// How many languages are tried for the next phase.
const SEARCHED: usize = 5000;

pub(super) struct Diagonal {
    phase: Option<Phase>,
    /// Languages up to this index are no use any more.
    tried: usize,
    /// The rounds in which the player committed by its set or its guess.
    ends: Vec<usize>,
    /// Those in which it did by a run of outputs.
    ends_by_run: Vec<usize>,
    /// Why it gave up, if it has.
    gave_up: Option<String>,
    rest: InOrder,
}

struct Phase {
    bait: Member,
    strings: InOrder,
    start: usize,
    /// How many outputs were not new strings of the bait, and how many have been since the last such.
    strays: usize,
    run: usize,
}

impl Diagonal {
    pub fn new(rest: InOrder) -> Self {
        Self { phase: None, tried: 0, ends: Vec::new(), ends_by_run: Vec::new(), gave_up: None, rest }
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
                    strays: 0,
                    run: 0,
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

/// Whether the player commits to `bait` by what it names, or `None` if it names no set and no guess. An
/// exhaustive generator commits when it would leave `bait` only finitely often; any other, when it never would.
fn commits(view: &View, bait: &Language) -> Result<Option<bool>> {
    let of_set = |set: &Selection| set.parts(view.family).map(Language::all);
    let trusted = match view.last_move.map(|last| (&last.output, last.guess)) {
        Some((_, Some(guess))) if view.manner.identifies => {
            return view.family.language(guess)?.equals(bait, view.budget).map(Some);
        }
        _ if view.manner.identifies => return Ok(Some(false)),
        Some((Output::Draw(set), _)) => of_set(set)?,
        Some((Output::Mixture(sets), _)) => {
            Language::any(sets.iter().map(|(set, _)| of_set(set)).collect::<Result<Vec<_>>>()?)
        }
        Some((_, Some(guess))) => view.family.language(guess)?,
        _ => return Ok(None),
    };
    let outside = Language::finiteness_of([&!bait, &trusted], view.budget)?;
    Ok(Some(outside <= if view.manner.exhaustive { Finiteness::Finite } else { Finiteness::Empty }))
}

impl Phase {
    fn take_output(&mut self, view: &View) -> Result<()> {
        let is_right = match view.last_output {
            Some(output) => {
                !view.shown.contains(output) && self.bait.language.contains(output, view.budget)?
            }
            None => false,
        };
        self.run = if is_right { self.run + 1 } else { 0 };
        self.strays += usize::from(!is_right);
        Ok(())
    }

    fn stalled(&self, view: &View) -> String {
        let (name, rounds) = (quoted(&self.bait.name), view.round - self.start);
        format!(
            "Stalled: the player did not commit to {name} in the {rounds} rounds from round {}. With that as the \
             target, {} of its outputs in them would be wrong. A longer game might end otherwise.",
            self.start, self.strays
        )
    }
}

impl Adversary for Diagonal {
    fn next_input(&mut self, view: &View) -> Result<Option<String>> {
        if let Some(phase) = &mut self.phase {
            phase.take_output(view)?;
            let by_name =
                if view.round > phase.start + 1 { commits(view, &phase.bait.language)? } else { Some(false) };
            if by_name.unwrap_or(phase.run >= RUN) {
                let opening =
                    (&view.target.language - &phase.bait.language).least(view.budget)?.map(str::to_owned);
                let ends = if by_name.is_some() { &mut self.ends } else { &mut self.ends_by_run };
                ends.push(view.round - 1);
                self.begin(opening.as_deref(), view)?;
                return Ok(opening);
            }
            if view.round > PATIENCE + phase.bait.index.max(phase.start) {
                self.gave_up = Some(phase.stalled(view));
                return Ok(None);
            }
        } else if self.gave_up.is_none() {
            self.begin(None, view)?;
        }
        match &mut self.phase {
            Some(phase) => phase.strings.next_input(view),
            None => self.rest.next_input(view),
        }
    }

    fn remarks(&self) -> Vec<String> {
        let mut remarks = Vec::new();
        if !self.ends.is_empty() {
            remarks.push(format!(
                "The player committed to a smaller language than the target in rounds {}.",
                spans(&self.ends)
            ));
        }
        if !self.ends_by_run.is_empty() {
            remarks.push(format!(
                "In rounds {} the player's last {RUN} outputs lay in a smaller language than the target, which is no mistake.",
                spans(&self.ends_by_run)
            ));
        }
        remarks.extend(self.gave_up.clone());
        remarks
    }
}
