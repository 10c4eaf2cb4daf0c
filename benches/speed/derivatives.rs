//! Two solvers that work by derivatives. They read bytes, so each kind of character that a problem tells
//! apart becomes one byte, which spares them UTF-8.

use std::collections::BTreeMap;

use derivre::raw::RelevanceCache;
use derivre::{RegexAst, RegexBuilder};
use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, Hir, HirKind};
use resharp_algebra::NodeId;

use crate::solvers::Problem;

/// A problem's patterns, each with whether it is excluded, and the kinds of character in them.
pub struct Parsed {
    patterns: Vec<(Hir, bool)>,
    /// The first character of each stretch that no class cuts, with its kind.
    stretches: Vec<(char, u8)>,
    kinds: usize,
}

/// `None` if it has an assertion or a class of bytes.
fn add_classes(hir: &Hir, classes: &mut Vec<ClassUnicode>) -> Option<()> {
    match hir.kind() {
        HirKind::Literal(literal) => {
            let chars = str::from_utf8(&literal.0).ok()?.chars();
            classes.extend(chars.map(|c| ClassUnicode::new([ClassUnicodeRange::new(c, c)])));
        }
        HirKind::Class(Class::Unicode(class)) => classes.push(class.clone()),
        HirKind::Class(class) if class.is_empty() => {}
        HirKind::Class(_) | HirKind::Look(_) => return None,
        other => other.subs().iter().try_for_each(|sub| add_classes(sub, classes))?,
    }
    Some(())
}

impl Parsed {
    /// `None` if the solvers cannot be given the problem.
    pub fn new(problem: &Problem) -> Option<Self> {
        let (mut patterns, mut classes) = (Vec::new(), Vec::new());
        for (pattern, is_excluded) in problem.patterns() {
            let hir = regex_syntax::parse(pattern).ok()?;
            add_classes(&hir, &mut classes)?;
            patterns.push((hir, is_excluded));
        }
        classes.sort_unstable_by(|a, b| a.ranges().cmp(b.ranges()));
        classes.dedup();
        let cuts = |range: &ClassUnicodeRange| [Some(range.start()), (range.end()..=char::MAX).nth(1)];
        let mut starts: Vec<char> =
            classes.iter().flat_map(ClassUnicode::iter).flat_map(cuts).flatten().chain(['\0']).collect();
        starts.sort_unstable();
        starts.dedup();
        // With few stretches, each is a kind. Otherwise those in the same classes are one.
        if starts.len() <= 256 {
            return Some(Self {
                patterns,
                kinds: starts.len(),
                stretches: starts.into_iter().zip(0..=255).collect(),
            });
        }
        let (mut holders, mut kinds) = (vec![Vec::new(); starts.len()], BTreeMap::new());
        for (number, class) in classes.iter().enumerate() {
            for range in class.iter() {
                let inside = starts.partition_point(|&c| c < range.start())
                    ..starts.partition_point(|&c| c <= range.end());
                holders[inside].iter_mut().for_each(|holders| holders.push(number));
            }
        }
        let mut stretches = Vec::new();
        for (start, holders) in starts.into_iter().zip(holders) {
            let next = kinds.len();
            stretches.push((start, u8::try_from(*kinds.entry(holders).or_insert(next)).ok()?));
        }
        Some(Self { patterns, stretches, kinds: kinds.len() })
    }

    /// As ranges. The last kind takes the spare bytes too, so that a complement is exact.
    fn bytes_of(&self, ranges: impl Iterator<Item = (char, char)>) -> Vec<(u8, u8)> {
        let mut kinds = Vec::new();
        for (low, high) in ranges {
            let from = &self.stretches[self.stretches.partition_point(|&(start, _)| start < low)..];
            kinds.extend(from.iter().take_while(|&&(start, _)| start <= high).map(|&(_, kind)| kind));
        }
        kinds.sort_unstable();
        kinds.dedup();
        let widen = |kind: u8| if usize::from(kind) + 1 == self.kinds { u8::MAX } else { kind };
        kinds.chunk_by(|a, b| a + 1 == *b).map(|run| (run[0], widen(run[run.len() - 1]))).collect()
    }

    fn build<S: Solver>(&self, hir: &Hir, solver: &mut S) -> S::Term {
        let mut each = |parts: &[Hir]| parts.iter().map(|part| self.build(part, solver)).collect::<Vec<_>>();
        match hir.kind() {
            HirKind::Literal(literal) => {
                let text = String::from_utf8_lossy(&literal.0);
                let chars =
                    text.chars().map(|c| solver.bytes(&self.bytes_of([(c, c)].into_iter()))).collect();
                solver.sequence(chars)
            }
            HirKind::Class(Class::Unicode(class)) => {
                solver.bytes(&self.bytes_of(class.iter().map(|range| (range.start(), range.end()))))
            }
            HirKind::Class(_) => solver.choice(Vec::new()),
            HirKind::Repetition(repeat) => {
                let body = self.build(&repeat.sub, solver);
                solver.repeat(body, repeat.min, repeat.max)
            }
            HirKind::Alternation(options) => {
                let options = each(options);
                solver.choice(options)
            }
            other => {
                let parts = each(other.subs());
                solver.sequence(parts)
            }
        }
    }

    /// `None` if the solver gives up.
    pub fn is_empty<S: Solver>(&self, mut solver: S) -> Option<bool> {
        let terms = self
            .patterns
            .iter()
            .map(|(hir, is_excluded)| (self.build(hir, &mut solver), *is_excluded))
            .collect();
        solver.decide(terms)
    }
}

pub trait Solver {
    type Term;
    fn bytes(&mut self, ranges: &[(u8, u8)]) -> Self::Term;
    fn sequence(&mut self, parts: Vec<Self::Term>) -> Self::Term;
    fn choice(&mut self, options: Vec<Self::Term>) -> Self::Term;
    fn repeat(&mut self, body: Self::Term, min: u32, max: Option<u32>) -> Self::Term;
    /// Whether an intersection is empty. Each term says whether it is excluded.
    fn decide(self, terms: Vec<(Self::Term, bool)>) -> Option<bool>;
}

pub struct Derivre;

impl Solver for Derivre {
    type Term = RegexAst;

    fn bytes(&mut self, ranges: &[(u8, u8)]) -> RegexAst {
        if let &[(low, high)] = ranges
            && low == high
        {
            return RegexAst::Byte(low);
        }
        let mut words = vec![0; 8];
        for byte in ranges.iter().flat_map(|&(low, high)| low..=high) {
            words[usize::from(byte / 32)] |= 1 << (byte % 32);
        }
        RegexAst::ByteSet(words)
    }

    fn sequence(&mut self, parts: Vec<RegexAst>) -> RegexAst {
        RegexAst::Concat(parts)
    }

    fn choice(&mut self, options: Vec<RegexAst>) -> RegexAst {
        RegexAst::Or(options)
    }

    fn repeat(&mut self, body: RegexAst, min: u32, max: Option<u32>) -> RegexAst {
        RegexAst::Repeat(body.into(), min, max.unwrap_or(u32::MAX))
    }

    fn decide(self, terms: Vec<(RegexAst, bool)>) -> Option<bool> {
        let factors = terms
            .into_iter()
            .map(|(term, is_excluded)| if is_excluded { RegexAst::Not(term.into()) } else { term });
        let mut builder = RegexBuilder::new();
        let all = builder.mk(&RegexAst::And(factors.collect())).ok()?;
        Some(!RelevanceCache::new().is_non_empty_limited(&mut builder.into_exprset(), all, u64::MAX).ok()?)
    }
}

impl Solver for resharp_algebra::RegexBuilder {
    type Term = NodeId;

    fn bytes(&mut self, ranges: &[(u8, u8)]) -> NodeId {
        if ranges.is_empty() { NodeId::BOT } else { self.mk_ranges_u8(ranges) }
    }

    fn sequence(&mut self, parts: Vec<NodeId>) -> NodeId {
        self.mk_concats(parts.into_iter())
    }

    fn choice(&mut self, options: Vec<NodeId>) -> NodeId {
        self.mk_unions(options.into_iter())
    }

    fn repeat(&mut self, body: NodeId, min: u32, max: Option<u32>) -> NodeId {
        let counted = self.mk_repeat(body, min, max.unwrap_or(min));
        if max.is_some() {
            return counted;
        }
        let more = self.mk_star(body);
        self.mk_concat(counted, more)
    }

    fn decide(mut self, terms: Vec<(NodeId, bool)>) -> Option<bool> {
        let factors: Vec<NodeId> = terms
            .into_iter()
            .map(|(term, is_excluded)| if is_excluded { self.mk_compl(term) } else { term })
            .collect();
        let all = self.mk_inters(factors.into_iter());
        self.is_empty_lang(all)
    }
}
