//! Angluin's condition and its weak form, decided on three tracks: two codes α and β, and a string.
//!
//! L_α has no tell-tale exactly if, for every n, some sub-language L_β agrees with it on all strings
//! of up to n characters. For the weak condition, L_β must be infinite and miss infinitely many strings.
//!
//! There are millions of columns of three letters, but the two entries treat most of them alike. So the
//! automata here read *kinds* of column. Two columns are of one kind only if they still behave alike
//! once a track is projected away, which keeps the answer exact.

use super::not_automatic;
use super::tracks::{HowMany, PAD, Track, continues, distinct_letters, members, relabel, symbols};
use super::two_track::TwoTrack;
use crate::automaton::{Automaton, CharSet, Conjunction, Draft, Lists};
use crate::error::Result;
use crate::language::Language;
use crate::limits::Budget;

/// Each kind of column needs a symbol of its own in a [`CharSet`].
const MOST_KINDS: usize = 500_000;

/// The codes of `upper` that `lower` leaves without a tell-tale, and those without a weak one.
pub(super) fn lacking_codes(
    upper: &TwoTrack,
    lower: &TwoTrack,
    lower_has_finite: bool,
    budget: &Budget,
) -> Result<[Language; 2]> {
    Columns::new(upper, lower, budget)?.lacking(lower_has_finite, budget)
}

/// The kinds of column. A *triple* is a kind of (α, β, string). A *pair* is a kind of (α, β).
///
/// Pairs carry an extra bit, which is 1 in the first n columns and 0 after, and so spells the length n.
/// The symbol of a pair is 2 × pair + bit.
struct Columns<'a> {
    /// The relations of α and of β.
    sides: [&'a TwoTrack; 2],
    /// A column of each triple: the letters of α, β and the string.
    triples: Vec<[usize; 3]>,
    /// For each triple, the pairs that it can come from.
    pairs_of: Vec<Vec<usize>>,
    /// For each pair, the letters that α can have in it.
    alphas: Vec<Vec<usize>>,
}

/// For each two-track column, a number that it shares with those that `relation` treats alike.
fn kinds(relation: &TwoTrack, budget: &Budget) -> Result<Vec<u32>> {
    let tracks = &relation.tracks;
    let padding = [tracks.ended(Track::Code), tracks.ended(Track::String)];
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
    fn new(upper: &'a TwoTrack, lower: &'a TwoTrack, budget: &Budget) -> Result<Self> {
        let (of_alpha, of_beta) = (kinds(upper, budget)?, kinds(lower, budget)?);
        let letters = upper.tracks.letters.len();
        let mut columns =
            Self { sides: [upper, lower], triples: Vec::new(), pairs_of: Vec::new(), alphas: Vec::new() };
        let (mut triples, mut pairs, mut triples_of_pair) = (Lists::default(), Lists::default(), Vec::new());
        for alpha in 0..upper.tracks.code_letters() {
            for beta in 0..lower.tracks.code_letters() {
                budget.spend(2 * letters)?;
                budget.check_memory(128 * columns.triples.len())?;
                triples_of_pair.clear();
                for string in 0..letters {
                    let triple = triples.number(&[
                        of_alpha[upper.tracks.column(alpha, string)],
                        of_beta[lower.tracks.column(beta, string)],
                    ]);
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

    fn lacking(&self, lower_has_finite: bool, budget: &Budget) -> Result<[Language; 2]> {
        let [upper, lower] = self.sides;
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
        let lacking = |conditions: &[&Automaton]| {
            let defeating = Conjunction::new(&[&[&agreeing], conditions].concat(), &[]).minimal(budget)?;
            self.for_every_length(&defeating, budget)
        };
        let strict = lacking(&[&self.for_strings(&missed, HowMany::Some, budget)?])?;
        // A tell-tale is a weak one too.
        if strict.is_empty(budget)? {
            return Ok([strict.clone(), strict]);
        }
        let mut conditions = vec![self.for_strings(&missed, HowMany::InfinitelyMany, budget)?];
        if lower_has_finite {
            let of_beta = self.lift(&lower.inside, 1, budget)?;
            conditions.push(self.for_strings(&of_beta, HowMany::InfinitelyMany, budget)?);
        }
        Ok([strict, lacking(&Vec::from_iter(&conditions))?])
    }

    /// A two-track automaton as one over triples, with its code on `track`.
    fn lift(&self, relation: &Automaton, track: usize, budget: &Budget) -> Result<Automaton> {
        let column = |triple: &[usize; 3]| {
            crate::automaton::character(self.sides[track].tracks.column(triple[track], triple[2]) as u32)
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
            symbols(distinct_letters(with_bit.flat_map(|symbol| &self.alphas[symbol / 2]).copied()))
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
