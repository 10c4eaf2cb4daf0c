//! The two ends of the string. Anchors there always hold, and a search adds nothing beyond them.

use regex_automata::util::look::Look;

use super::Expr;

/// Whether a part of the pattern is sure to be at the start, and at the end, of the string. That spares
/// most patterns the work of resolving `^` and `$`.
#[derive(Clone, Copy)]
pub struct Ends {
    pub start: bool,
    pub end: bool,
}

impl Ends {
    pub const BOTH: Self = Self { start: true, end: true };
    pub const NEITHER: Self = Self { start: false, end: false };

    /// For a sequence that stands here, those of its part at each position.
    #[inline]
    pub fn of_parts(self, parts: &[Expr]) -> impl Fn(usize) -> Self {
        let reads = |part: &Expr| !part.is_assertion();
        let first = self.start.then(|| parts.iter().position(reads).unwrap_or(parts.len()));
        let last = self.end.then(|| parts.iter().rposition(reads).unwrap_or(0));
        move |at| Self {
            start: first.is_some_and(|first| at <= first),
            end: last.is_some_and(|last| at >= last),
        }
    }

    /// For a repeat that stands here, those of its body.
    #[inline]
    pub fn of_body(self, max: Option<u32>) -> Self {
        if max == Some(1) { self } else { Self::NEITHER }
    }
}

impl Expr {
    /// Whether it is an anchor that is sure to hold at these ends of the string.
    #[inline]
    pub fn holds_at(&self, ends: Ends) -> bool {
        match self {
            Self::Look { look: Look::Start | Look::StartLF | Look::StartCRLF, .. } => ends.start,
            Self::Look { look: Look::End | Look::EndLF | Look::EndCRLF, .. } => ends.end,
            Self::Either(options) => {
                self.is_assertion() && options.iter().any(|option| option.holds_at(ends))
            }
            _ => false,
        }
    }

    /// The strings that start with a match.
    pub fn then_anything(self) -> Self {
        self.padded(Look::End)
    }

    /// The strings that contain a match.
    pub fn anywhere(self) -> Self {
        self.padded(Look::End).padded(Look::Start)
    }

    /// Lets any text stand at the side of `anchor`, but for the options that have that anchor there.
    fn padded(self, anchor: Look) -> Self {
        match self {
            _ if self.is_tied_to(anchor) => self,
            Self::Either(options) if options.iter().any(|option| option.is_tied_to(anchor)) => {
                let (mut tied, free): (Vec<_>, _) =
                    options.into_iter().partition(|option| option.is_tied_to(anchor));
                tied.push(Self::Either(free).padded(anchor));
                Self::Either(tied)
            }
            _ => {
                let mut parts = if let Self::Concat(parts) = self { parts } else { vec![self] };
                let at = if anchor == Look::End { parts.len() } else { 0 };
                // After `(?s).*` there is nothing to add.
                if !parts.get(at.saturating_sub(1)).is_some_and(Self::is_anything) {
                    parts.insert(at, Self::anything());
                }
                Self::Concat(parts)
            }
        }
    }

    /// Whether every match touches the side of `anchor`.
    fn is_tied_to(&self, anchor: Look) -> bool {
        match self {
            Self::Look { look, .. } => *look == anchor,
            Self::Concat(parts) => {
                let outermost = if anchor == Look::End { parts.last() } else { parts.first() };
                outermost.is_some_and(|part| part.is_tied_to(anchor))
            }
            Self::Either(options) => options.iter().all(|option| option.is_tied_to(anchor)),
            Self::Rule(rule) => rule.expr.is_tied_to(anchor),
            _ => false,
        }
    }
}
