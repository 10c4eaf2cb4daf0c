//! Angluin's condition and its weak form, decided on three tracks: two codes α and β, and a string.
//!
//! L_α has no tell-tale exactly if, for every n, some sub-language L_β agrees with it on all strings
//! of up to n characters. For the weak condition, L_β must also miss infinitely many strings.
//!
//! There are millions of columns of three letters, but the two entries treat most of them alike. So the
//! automata here read *kinds* of column. Two columns are of one kind only if they still behave alike
//! once a track is projected away, which keeps the answer exact.

use super::tracks::{HowMany, PAD, Tracks, continues, members, relabel, symbols};
use super::two_track::TwoTrack;
use super::{Automatic, CONDITIONS, not_automatic};
use crate::automaton::{Automaton, CharSet, Conjunction, Draft, Lists};
use crate::error::Result;
use crate::language::Language;
use crate::limits::Budget;

/// Each kind of column needs a symbol of its own in a [`CharSet`].
const MOST_KINDS: usize = 500_000;

impl Automatic {
    /// The codes of an entry's languages that have no tell-tale, and those that have no weak one.
    pub fn entry_lacking(&self, entry: usize, budget: &Budget) -> Result<[Language; 2]> {
        self.lacking(&self.entries[entry].pairs, budget)
    }

    /// Whether one language of the family has no tell-tale, and whether it has no weak one.
    pub fn lacks(&self, language: &Language, budget: &Budget) -> Result<[bool; 2]> {
        if self.entries.is_empty() {
            return Ok([false; 2]);
        }
        let [strict, weak] = self.lacking(&TwoTrack::of_language(language, &self.tracks, budget)?, budget)?;
        Ok([!strict.is_empty(budget)?, !weak.is_empty(budget)?])
    }

    fn lacking(&self, upper: &TwoTrack, budget: &Budget) -> Result<[Language; 2]> {
        let mut found = [Vec::new(), Vec::new()];
        // Finitely many sub-languages can always be ruled out.
        for lower in self.entries.iter().filter(|lower| !lower.entry.is_finite()) {
            let columns = Columns::new(upper, &lower.pairs, &self.tracks, budget)?;
            for (all, more) in found.iter_mut().zip(columns.lacking(upper, &lower.pairs, budget)?) {
                all.push(more);
            }
        }
        Ok(found.map(Language::any))
    }
}

/// The kinds of column. A *triple* is a kind of (α, β, string). A *pair* is a kind of (α, β).
///
/// Pairs carry an extra bit, which is 1 in the first n columns and 0 after, and so spells the length n.
/// The symbol of a pair is 2 × pair + bit.
struct Columns<'a> {
    tracks: &'a Tracks,
    /// A column of each triple: the letters of α, β and the string.
    triples: Vec<[usize; 3]>,
    /// For each triple, the pairs that it can come from.
    pairs_of: Vec<Vec<usize>>,
    /// For each pair, the letters that α can have in it.
    alphas: Vec<Vec<usize>>,
}

/// For each two-track column, a number that it shares with those that `relation` treats alike.
fn kinds(relation: &TwoTrack, tracks: &Tracks, budget: &Budget) -> Result<Vec<u32>> {
    let padding = [tracks.columns(|code, _| code == PAD), tracks.columns(|_, string| string == PAD)];
    let mut labels_of = vec![Vec::new(); tracks.column_count()];
    for (number, label) in
        (0..).zip(relation.inside.labels().iter().chain(relation.outside.labels()).chain(&padding))
    {
        budget.spend(label.len() as usize)?;
        members(label).for_each(|column| labels_of[column].push(number));
    }
    let mut distinct = Lists::default();
    Ok(labels_of.iter().map(|labels| distinct.number(labels)).collect())
}

impl<'a> Columns<'a> {
    fn new(upper: &TwoTrack, lower: &TwoTrack, tracks: &'a Tracks, budget: &Budget) -> Result<Self> {
        let (upper, lower) = (kinds(upper, tracks, budget)?, kinds(lower, tracks, budget)?);
        let mut columns = Self { tracks, triples: Vec::new(), pairs_of: Vec::new(), alphas: Vec::new() };
        let (mut triples, mut pairs, mut triples_of_pair) = (Lists::default(), Lists::default(), Vec::new());
        for alpha in 0..tracks.code_letters {
            for beta in 0..tracks.code_letters {
                budget.spend(2 * tracks.letters.len())?;
                budget.check_memory(128 * columns.triples.len())?;
                triples_of_pair.clear();
                for string in 0..tracks.letters.len() {
                    let triple = triples
                        .number(&[upper[tracks.column(alpha, string)], lower[tracks.column(beta, string)]]);
                    if triple as usize == columns.triples.len() {
                        columns.triples.push([alpha, beta, string]);
                        columns.pairs_of.push(Vec::new());
                    }
                    triples_of_pair.push(triple);
                }
                triples_of_pair.sort_unstable();
                triples_of_pair.dedup();
                let pair = pairs.number(&triples_of_pair) as usize;
                if pair == columns.alphas.len() {
                    columns.alphas.push(Vec::new());
                    triples_of_pair.iter().for_each(|&triple| columns.pairs_of[triple as usize].push(pair));
                }
                if columns.alphas[pair].last() != Some(&alpha) {
                    columns.alphas[pair].push(alpha);
                }
            }
        }
        if columns.triples.len() > MOST_KINDS {
            return Err(not_automatic(format!("the family has more than {MOST_KINDS} kinds of column")));
        }
        Ok(columns)
    }

    fn lacking(&self, upper: &TwoTrack, lower: &TwoTrack, budget: &Budget) -> Result<Vec<Language>> {
        let both = |of_alpha, of_beta| {
            Conjunction::new(&[&self.lift(of_alpha, 0, budget)?, &self.lift(of_beta, 1, budget)?], &[])
                .minimal(budget)
        };
        // The strings of L_α that L_β misses, and those of L_β that L_α lacks.
        let (missed, extra) = (both(&upper.inside, &lower.outside)?, both(&upper.outside, &lower.inside)?);
        let not_below = self.for_strings(&extra, HowMany::Some, budget)?;
        // Some missed string has at most n characters, so the bit is 1 in all of its columns.
        let accepting: Vec<bool> = missed.states().map(|state| missed.accepts_at(state)).collect();
        let missed_early =
            relabel(&missed, |triples| self.to_pairs(triples, |string| string != PAD), &accepting, budget)?
                .determinize(budget)?;
        let unary = Draft::unfold(1, budget, |&bit, edges| {
            edges.extend((0..=bit).map(|next| (self.pairs(|_, own| own == next), next)));
            Ok(true)
        })?;
        // The (α, β, n) where L_β lies inside L_α and agrees with it on strings of up to n characters.
        let agreeing = Conjunction::new(&[&unary.finish()], &[&not_below, &missed_early]).minimal(budget)?;
        let lacking = CONDITIONS.iter().map(|condition| {
            let proper = self.for_strings(&missed, condition.missing(), budget)?;
            self.for_every_length(&Conjunction::new(&[&agreeing, &proper], &[]).minimal(budget)?, budget)
        });
        lacking.collect()
    }

    /// A two-track automaton as one over triples, with its code on `track`.
    fn lift(&self, relation: &Automaton, track: usize, budget: &Budget) -> Result<Automaton> {
        let column = |triple: &[usize; 3]| {
            crate::automaton::character(self.tracks.column(triple[track], triple[2]) as u32)
        };
        let label = |columns: &CharSet| {
            symbols((0..self.triples.len()).filter(|&triple| columns.contains(column(&self.triples[triple]))))
        };
        budget.spend(relation.labels().len() * self.triples.len())?;
        relabel(
            relation,
            label,
            &relation.states().map(|state| relation.accepts_at(state)).collect::<Vec<_>>(),
            budget,
        )
    }

    /// The (α, β) that have `how_many` strings in `relation`, whatever the bits.
    fn for_strings(&self, relation: &Automaton, how_many: HowMany, budget: &Budget) -> Result<Automaton> {
        let alone = |&triple: &usize| matches!(self.triples[triple], [PAD, PAD, string] if string != PAD);
        let tail = symbols((0..self.triples.len()).filter(alone));
        let accepting = continues(relation, &tail, how_many, |state| relation.accepts_at(state));
        relabel(relation, |triples| self.to_pairs(triples, |_| false), &accepting, budget)?
            .determinize(budget)
    }

    /// The α for which there are infinitely many n with some β in `relation`.
    fn for_every_length(&self, relation: &Automaton, budget: &Budget) -> Result<Language> {
        let after_alpha = |bit| self.pairs(|pair, own| self.alphas[pair] == [PAD] && own == bit);
        let finishes =
            continues(relation, &after_alpha(0), HowMany::Some, |state| relation.accepts_at(state));
        let accepting =
            continues(relation, &after_alpha(1), HowMany::InfinitelyMany, |state| finishes[state as usize]);
        let characters = |label: &CharSet| {
            let with_bit = members(label).filter(|symbol| symbol % 2 == 1);
            CharSet::union(
                with_bit
                    .flat_map(|symbol| &self.alphas[symbol / 2])
                    .map(|&letter| &self.tracks.letters[letter]),
            )
        };
        relabel(relation, characters, &accepting, budget).map(Language::of_automaton)
    }

    fn pairs(&self, wanted: impl Fn(usize, usize) -> bool) -> CharSet {
        symbols((0..2 * self.alphas.len()).filter(|symbol| wanted(symbol / 2, symbol % 2)))
    }

    /// Projects the string away from a set of triples. Where `needs_bit` holds of the string's letter,
    /// the bit must be 1.
    fn to_pairs(&self, triples: &CharSet, needs_bit: impl Fn(usize) -> bool) -> CharSet {
        let mut allowed = vec![[false; 2]; self.alphas.len()];
        for triple in members(triples) {
            for &pair in &self.pairs_of[triple] {
                allowed[pair][0] |= !needs_bit(self.triples[triple][2]);
                allowed[pair][1] = true;
            }
        }
        self.pairs(|pair, bit| allowed[pair][bit])
    }
}
