//! Classes in square brackets.

use std::ops::Range;

use super::dialect::DashAfterSet;
use super::escape::Escaped;
use super::parser::Parser;
use super::respelling::ClassDoubt;
use crate::automaton::CharSet;
use crate::error::{Error, Result};

const MOST_NAMED_BESIDE_ASCII: u32 = 256;

/// A class, and those of its characters that it names outright: not through negation, `\s` or case folding.
pub struct Class {
    pub set: CharSet,
    pub named: CharSet,
}

impl Class {
    pub fn outright(set: CharSet) -> Self {
        Self { named: set.clone(), set }
    }

    pub fn unnamed(set: CharSet) -> Self {
        Self { set, named: CharSet::EMPTY }
    }

    /// If it holds printable ASCII, it names only that.
    pub fn naming_only_ascii(self) -> Self {
        if self.set.meets(&CharSet::PRINTABLE) {
            Self { named: self.named.and(&CharSet::PRINTABLE), ..self }
        } else {
            self
        }
    }

    pub fn negated_if(self, negated: bool) -> Self {
        if negated { Self::unnamed(self.set.complement()) } else { self }
    }

    fn combine(self, operator: char, other: Self) -> Self {
        let set = match operator {
            '&' => self.set.and(&other.set),
            '-' => self.set.minus(&other.set),
            _ => self.set.or(&other.set).minus(&self.set.and(&other.set)),
        };
        Self { named: self.named.or(&other.named).and(&set), set }
    }
}

/// Collects many sets. Adding those beyond ASCII one by one would take quadratic time.
#[derive(Default)]
pub struct Union {
    simple: CharSet,
    wide: Vec<CharSet>,
}

impl Union {
    #[inline]
    pub fn add(&mut self, set: CharSet) {
        if set.weight() == 0 {
            self.simple = self.simple.or(&set);
        } else if self.wide.last() != Some(&set) {
            self.wide.push(set);
        }
    }

    #[inline]
    pub fn finish(self) -> CharSet {
        if self.wide.is_empty() { self.simple } else { CharSet::union(&self.wide).or(&self.simple) }
    }
}

/// The members of a class between two of its operators.
#[derive(Default)]
struct Members {
    set: Union,
    named: Union,
    count: usize,
    follow_operator: bool,
}

enum Member {
    Code(u32),
    Class(Class),
}

impl Parser<'_> {
    /// The characters from one code point to another, in any case if the flags say so.
    #[inline]
    pub fn literal(&self, low: u32, high: u32) -> Result<Class> {
        let named = CharSet::of_codes(low, high);
        if !self.flags.ignore_case {
            return Ok(Class::outright(named));
        }
        Ok(Class { set: (self.rules.folding)(self.flags).apply(&named, self.budget)?, named })
    }

    /// Its opening bracket is at `start`, and the cursor after it.
    pub fn class(&mut self, start: usize) -> Result<Class> {
        let class = self.bracketed(start)?;
        self.end_class(start, &class.set)?;
        // A few accented letters beside ASCII ones are meant to be seen. A wide range only means "anything".
        Ok(if class.named.len() > MOST_NAMED_BESIDE_ASCII { class.naming_only_ascii() } else { class })
    }

    fn bracketed(&mut self, start: usize) -> Result<Class> {
        self.open += 1;
        self.budget.check_nesting(self.open)?;
        self.skip_blanks_in_class();
        let negated = !self.is_quoting && self.eat("^");
        let mut members = self.first_members()?;
        let mut left = None::<(Class, char, usize)>;
        loop {
            self.skip_blanks_in_class();
            let at = self.at;
            let operator = self.operator()?;
            if operator.is_none() && (self.is_quoting || !self.eat("]")) {
                self.add_member(&mut members, start)?;
                continue;
            }
            let Members { set, named, count, .. } =
                std::mem::replace(&mut members, Members { follow_operator: true, ..Members::default() });
            let mut class = Class { set: set.finish(), named: named.finish() };
            if count == 0 && (operator.is_some() || left.is_some()) {
                let at = left.as_ref().map_or(at, |&(_, _, at)| at);
                let message =
                    r"&& is a set operation here, and this one lacks a side; write \& for the character";
                if self.rules.operators == "&" {
                    return Err(self.error(at..at + 2, message));
                }
                // Rust takes the missing side for the empty set.
                self.doubt(ClassDoubt::Operator, at..at + 2);
            }
            if let Some((left, operator, _)) = left.take() {
                self.budget.spend(4 * (left.set.weight() + class.set.weight()))?;
                class = left.combine(operator, class);
            }
            let Some(operator) = operator else {
                self.open -= 1;
                return Ok(class.negated_if(negated));
            };
            left = Some((class, operator, at));
        }
    }

    /// Where `--` is an operator, the dashes that open a class are plain, and so is a `]` there.
    fn first_members(&mut self) -> Result<Members> {
        let mut members = Members::default();
        self.skip_blanks_in_class();
        if self.rules.operators.contains('-') {
            let first = self.peek().filter(|first| "-]".contains(*first));
            let mut next = first;
            while let Some(c) = next {
                self.at += 1;
                self.add(&mut members, Member::Code(c.into()))?;
                self.skip_blanks_in_class();
                next = self.peek().filter(|&next| next == '-' && c == '-');
                self.doubt_first_range(members.count);
            }
        } else if !self.rules.has_empty_class && !self.is_quoting && self.rest().starts_with(']') {
            self.add_member(&mut members, self.at)?;
        }
        Ok(members)
    }

    /// `[--/]` and `[]-a]` have a range in every engine but Rust's.
    fn doubt_first_range(&mut self, members: usize) {
        let after_dash = self.rest().strip_prefix('-');
        if members == 1 && after_dash.is_some_and(|rest| !rest.starts_with([']', '-'])) {
            self.doubt(ClassDoubt::Range, self.at..self.at + 1);
        }
    }

    /// Passes a set operator, if one stands at the cursor.
    fn operator(&mut self) -> Result<Option<char>> {
        let &[first, second, ..] = self.rest().as_bytes() else { return Ok(None) };
        if self.is_quoting || !self.rules.operators.as_bytes().contains(&first) {
            return Ok(None);
        }
        // Java reads these in ways that its documentation does not describe.
        let drops_ampersand =
            self.flags.verbose && self.rules.skips_blanks_in_class && b" \t\n#".contains(&second);
        let is_odd = drops_ampersand
            || self.rest().starts_with("&&&")
            || self.text[..self.at].ends_with('-') && first == second;
        if is_odd && self.rules.operators == "&" {
            return Err(self.error(
                self.at..self.at + 1,
                r"engines differ on an & in this place; write \& for the character, and \- for a dash",
            ));
        }
        if first != second {
            return Ok(None);
        }
        self.refuse_if_folded_last(self.at..self.at + 2)?;
        self.at += 2;
        let is_before_set = matches!(
            self.rest().as_bytes(),
            [b'[', ..] | [b'\\', b'd' | b'D' | b's' | b'S' | b'w' | b'W' | b'p' | b'P', ..]
        );
        if first == b'~' || !is_before_set {
            self.doubt(ClassDoubt::Operator, self.at - 2..self.at);
        }
        Ok(Some(first.into()))
    }

    /// Ruby folds the case of a finished class, which puts back some of what was taken out of it.
    fn refuse_if_folded_last(&self, span: Range<usize>) -> Result<()> {
        if self.rules.folds_finished_class && self.flags.ignore_case {
            let message = "(?i) undoes a part of this in Ruby; list both cases, and put the class in (?-i:…)";
            return Err(self.error(span, message));
        }
        Ok(())
    }

    /// Reads one member, or one range. The class opened at `class_start`.
    fn add_member(&mut self, members: &mut Members, class_start: usize) -> Result<()> {
        let start = self.at;
        if self.peek() == Some('[')
            && !self.is_quoting
            && let Some(class) = self.inner_class(members.count == 0 && members.follow_operator)?
        {
            return self.add(members, Member::Class(class));
        }
        let first = self.member(class_start)?;
        self.skip_blanks_in_class();
        let dash = self.at;
        if !self.eat_dash_of_range()? {
            return self.add(members, first);
        }
        let (after_dash, is_subtracted) = (self.at, members.count == 0 && self.text[..start].ends_with("--"));
        let dash_after_set = if is_subtracted { DashAfterSet::Refused } else { self.rules.dash_after_set };
        let last = match first {
            Member::Class(_) if dash_after_set == DashAfterSet::Dash => None,
            _ => Some(self.member(class_start)?),
        };
        if let (&Member::Code(low), &Some(Member::Code(high))) = (&first, &last) {
            if high < low {
                return Err(self.error_from(start, r"this range runs backwards; write \- for a dash"));
            }
            if self.text[after_dash..].starts_with('[') {
                self.doubt(ClassDoubt::Bracket, after_dash..after_dash + 1);
            }
            let range = self.literal(low, high)?;
            return self.add(members, Member::Class(range));
        }
        if dash_after_set == DashAfterSet::Refused {
            return Err(self.range_of_class(dash));
        }
        self.add(members, first)?;
        // Where `--` is no operator, the dash may itself start a range, as in `[\d--/]`.
        if last.is_none() && !self.rules.operators.contains('-') {
            self.at = dash;
            return Ok(());
        }
        self.add(members, Member::Code('-'.into()))?;
        last.map_or(Ok(()), |last| self.add(members, last))
    }

    fn eat_dash_of_range(&mut self) -> Result<bool> {
        let start = self.at;
        if self.is_quoting || !self.eat("-") {
            return Ok(false);
        }
        self.skip_blanks_in_class();
        let has_dash_operator = self.rules.operators.contains('-');
        let is_range = match self.peek() {
            _ if self.is_quoting => true,
            Some(']') => false,
            Some('-') => !has_dash_operator,
            Some('&') => self.rules.operators != "&" || !self.rest().starts_with("&&"),
            Some('[') if has_dash_operator || !self.rules.nests_classes => true,
            // Ruby drops or keeps the dash before a nested class by rules that it does not state.
            Some('[') if self.rules.dash_after_set == DashAfterSet::Refused => {
                return Err(self.range_of_class(start));
            }
            Some('[') => false,
            _ => true,
        };
        if !is_range {
            self.at = start;
        }
        Ok(is_range)
    }

    fn range_of_class(&self, dash: usize) -> Error {
        let message =
            format!(r"in {} a range cannot start or end at a class; write \- for a dash", self.rules.name);
        self.error(dash..dash + 1, message)
    }

    fn member(&mut self, class_start: usize) -> Result<Member> {
        let start = self.at;
        match self.next() {
            None => Err(self.unclosed(class_start)),
            Some('\\') if !self.is_quoting => match self.escape(start, true)? {
                Escaped::Code(code) => Ok(Member::Code(code)),
                Escaped::Class(class) => {
                    self.respelling.note_set(start..self.at, &class.set);
                    Ok(Member::Class(class))
                }
                Escaped::Anchor(_) => Err(self.error_from(start, "this cannot stand inside a class")),
            },
            Some(c) => Ok(Member::Code(c.into())),
        }
    }

    /// Reads the POSIX name or the nested class at the cursor, if this dialect has those.
    fn inner_class(&mut self, follows_operator: bool) -> Result<Option<Class>> {
        let start = self.at;
        if self.rules.has_posix_names
            && let Some(class) = self.posix_class()?
        {
            return Ok(Some(class));
        }
        if !self.rules.nests_classes {
            return Ok(None);
        }
        if !follows_operator {
            self.doubt(ClassDoubt::Bracket, start..start + 1);
        }
        self.at += 1;
        if self.rest().starts_with('^') {
            self.refuse_if_folded_last(start..start + 2)?;
        }
        self.bracketed(start).map(Some)
    }

    fn add(&mut self, members: &mut Members, member: Member) -> Result<()> {
        let class = match member {
            Member::Code(code) => self.literal(code, code)?,
            Member::Class(class) => class,
        };
        if class.set.weight() > 0 {
            self.budget.spend(8 * class.set.weight())?;
            self.hold(class.set.bytes())?;
        }
        members.set.add(class.set);
        members.named.add(class.named);
        members.count += 1;
        Ok(())
    }

    fn skip_blanks_in_class(&mut self) {
        loop {
            let start = self.at;
            self.skip_quote_marks();
            if !self.is_quoting {
                self.skip_blanks_in_escape();
            }
            if self.at == start {
                return;
            }
            self.doubt(ClassDoubt::Blank, start..start + 1);
        }
    }

    fn unclosed(&self, start: usize) -> Error {
        let class = &self.text[start..];
        let message = if class.starts_with("[^]") {
            r"this class is never closed; [^] is any character only in JavaScript, so write [\s\S]"
        } else if class.starts_with("[]") {
            r"this class is never closed; [] is empty only in JavaScript, so write [^\s\S], or \[\] for the brackets"
        } else {
            r"this class is never closed; inside a class, write a bracket as \[ or \]"
        };
        self.error(start..start + 1, message)
    }
}
