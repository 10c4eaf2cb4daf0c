//! The regex operators, each of which simplifies as it builds.

use super::terms::{EMPTY_STRING, Form, Run, Term, Terms};
use crate::error::Result;

/// A stretch of more parts than this is not recognised as one more round of a repeat.
const LONGEST_ROUND: usize = 12;

#[derive(Clone, Copy, PartialEq)]
enum End {
    Front,
    Back,
}

impl Run {
    fn plus(self, other: Self) -> Self {
        Self { min: self.min + other.min, max: self.max.zip(other.max).map(|(a, b)| a + b), ..self }
    }

    fn exactly(body: Term, times: usize) -> Self {
        Self { body, min: times, max: Some(times) }
    }

    /// The counts of either, if there is no gap between them.
    fn or(self, other: Self) -> Option<Self> {
        let reaches = |low: Self, high: Self| low.max.is_none_or(|max| max + 1 >= high.min);
        (self.body == other.body && reaches(self, other) && reaches(other, self)).then(|| Self {
            min: self.min.min(other.min),
            max: self.max.zip(other.max).map(|(a, b)| a.max(b)),
            ..self
        })
    }
}

impl Terms<'_> {
    fn as_run(&self, term: Term) -> Run {
        if let Form::Repeat(run) = self.form(term) { *run } else { Run::exactly(term, 1) }
    }

    fn as_parts<'a>(&'a self, term: &'a Term) -> &'a [Term] {
        if let Form::Sequence(parts) = self.form(*term) { parts } else { std::slice::from_ref(term) }
    }

    fn of_run(&mut self, run: Run) -> Result<Term> {
        self.repeat(run.body, run.min, run.max)
    }

    pub fn repeat(&mut self, body: Term, min: usize, max: Option<usize>) -> Result<Term> {
        if body == EMPTY_STRING || max == Some(0) {
            return Ok(EMPTY_STRING);
        }
        if max == Some(1) && (min == 1 || self.has_empty_string(body)) {
            return Ok(body);
        }
        // Rounds of at least 0 or 1 add up to every count between the least and the greatest.
        if let Form::Repeat(inner @ Run { min: 0 | 1, .. }) = *self.form(body) {
            return self.repeat(inner.body, inner.min * min, inner.max.zip(max).map(|(a, b)| a * b));
        }
        self.number(Form::Repeat(Run { body, min, max }))
    }

    pub fn sequence(&mut self, terms: &[Term]) -> Result<Term> {
        let Some((first, others)) = terms.split_first() else { return Ok(EMPTY_STRING) };
        let mut parts = self.as_parts(first).to_vec();
        for term in others {
            for part in self.as_parts(term).to_vec() {
                parts.push(part);
                while self.shorten_end(&mut parts)? {}
            }
        }
        if let [only] = parts[..] { Ok(only) } else { self.number(Form::Sequence(parts.into())) }
    }

    /// Makes one repeat of some parts at the end, if it can.
    fn shorten_end(&mut self, parts: &mut Vec<Term>) -> Result<bool> {
        self.budget.spend(LONGEST_ROUND)?;
        // `x{a}x{b}` is `x{a+b}`.
        if let [.., before, last] = parts[..]
            && self.as_run(before).body == self.as_run(last).body
        {
            let run = self.as_run(before).plus(self.as_run(last));
            return self.replace_end(parts, parts.len() - 2, run);
        }
        // `(x{k})*x` is `x(x{k})*`, which brings the single ones together.
        if let [.., before, last] = parts[..]
            && self.as_run(self.as_run(before).body).body == self.as_run(last).body
        {
            parts.truncate(parts.len() - 2);
            parts.push(last);
            while self.shorten_end(parts)? {}
            parts.push(before);
            return Ok(true);
        }
        for tail_start in (1..=parts.len()).rev().take(LONGEST_ROUND + 1) {
            let (head, tail) = parts.split_at(tail_start);
            // `p(qp){n}q` is `(pq){n+1}`, where either of `p` and `q` may be empty.
            if let Form::Repeat(run) = *self.form(head[tail_start - 1])
                && let Some(lead) = self.as_parts(&run.body).strip_prefix(tail)
                && let Some(kept) = head[..tail_start - 1].strip_suffix(lead)
            {
                let body = self.sequence(&[lead, tail].concat())?;
                return self.replace_end(parts, kept.len(), Run::exactly(body, 1).plus(run));
            }
            // `pp` is `(p){2}`, which pays unless `p` is short.
            if tail.len() > 1
                && head.ends_with(tail)
                && (tail.iter().map(|&part| self.length(part)).sum::<usize>() > "(){2}".len()
                    || head[..tail_start - tail.len()].ends_with(tail))
            {
                let (kept, body) = (tail_start - tail.len(), self.sequence(tail)?);
                return self.replace_end(parts, kept, Run::exactly(body, 2));
            }
        }
        Ok(false)
    }

    fn replace_end(&mut self, parts: &mut Vec<Term>, kept: usize, run: Run) -> Result<bool> {
        parts.truncate(kept);
        parts.push(self.of_run(run)?);
        Ok(true)
    }

    pub fn either(&mut self, first: Term, second: Term) -> Result<Term> {
        self.either_within(first, second, 0)
    }

    /// `depth` counts the options that these were factored out of.
    fn either_within(&mut self, first: Term, second: Term, depth: u32) -> Result<Term> {
        self.budget.check_nesting(depth)?;
        let mut options = self.options(first)?;
        for mut option in self.options(second)? {
            let (mut place, mut own_place) = (0, options.len());
            while place < options.len() {
                let Some(merged) = self.merge(options[place], option, depth)? else {
                    place += 1;
                    continue;
                };
                options.remove(place);
                (option, own_place, place) = (merged, own_place.min(place), 0);
            }
            let merged = self.options(option)?;
            options.splice(own_place..own_place, merged);
        }
        let whole = match options[..] {
            [] => EMPTY_STRING,
            [only] => only,
            _ => self.number(Form::Either(options.into()))?,
        };
        let is_optional = self.has_empty_string(first) || self.has_empty_string(second);
        self.repeat(whole, usize::from(!is_optional), Some(1))
    }

    /// The options of a term, which may leave out the empty string.
    fn options(&mut self, term: Term) -> Result<Vec<Term>> {
        match *self.form(term) {
            Form::Either(ref options) => Ok(options.to_vec()),
            Form::Repeat(Run { body, min: 0, max }) => {
                let at_least_once = self.repeat(body, 1, max)?;
                self.options(at_least_once)
            }
            _ if term == EMPTY_STRING => Ok(Vec::new()),
            _ => Ok(vec![term]),
        }
    }

    /// One term for two options, if that is no longer than they are side by side.
    fn merge(&mut self, first: Term, second: Term, depth: u32) -> Result<Option<Term>> {
        self.budget.spend(4)?;
        if first == second {
            return Ok(Some(first));
        }
        if let (Form::Class(first), Form::Class(second)) = (self.form(first), self.form(second)) {
            return self.class(first.or(second)).map(Some);
        }
        if let Some(run) = self.as_run(first).or(self.as_run(second)) {
            return self.of_run(run).map(Some);
        }
        let (prefix, rests) = self.shared(End::Front, [first, second])?;
        let (suffix, rests) = self.shared(End::Back, rests)?;
        if prefix == EMPTY_STRING && suffix == EMPTY_STRING {
            return Ok(None);
        }
        let middle = self.either_within(rests[0], rests[1], depth + 1)?;
        let factored = self.sequence(&[prefix, middle, suffix])?;
        let apart = self.length(first) + self.length(second) + "|".len();
        Ok(Some(factored).filter(|&factored| self.length(factored) <= apart))
    }

    /// What both terms have at one end, and the rest of each.
    fn shared(&mut self, end: End, terms: [Term; 2]) -> Result<(Term, [Term; 2])> {
        let outermost = |term: &Term| {
            let parts = self.as_parts(term);
            if end == End::Front { parts.first() } else { parts.last() }.map(|&part| self.as_run(part).body)
        };
        if outermost(&terms[0]) != outermost(&terms[1]) {
            return Ok((EMPTY_STRING, terms));
        }
        // Each list has the parts at `end` last.
        let mut rests = terms.map(|term| self.as_parts(&term).to_vec());
        if end == End::Front {
            rests.iter_mut().for_each(|rest| rest.reverse());
        }
        let mut shared = Vec::new();
        while let (Some(&first), Some(&second)) = (rests[0].last(), rests[1].last()) {
            if first == second {
                shared.push(first);
                rests.iter_mut().for_each(|rest| _ = rest.pop());
                continue;
            }
            let runs = [self.as_run(first), self.as_run(second)];
            let rounds = runs[0].min.min(runs[1].min);
            if runs[0].body == runs[1].body && rounds > 0 {
                shared.push(self.of_run(Run::exactly(runs[0].body, rounds))?);
                for (rest, Run { body, min, max }) in rests.iter_mut().zip(runs) {
                    rest.pop();
                    rest.push(self.repeat(body, min - rounds, max.map(|max| max - rounds))?);
                }
            }
            break;
        }
        match end {
            End::Front => rests.iter_mut().for_each(|rest| rest.reverse()),
            End::Back => shared.reverse(),
        }
        Ok((self.sequence(&shared)?, [self.sequence(&rests[0])?, self.sequence(&rests[1])?]))
    }
}
