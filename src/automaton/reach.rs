//! Ranges of lengths.

/// The distance to acceptance where there is no path, and the longest where there is a cycle.
pub const UNBOUNDED: u32 = u32::MAX;

/// The least and the greatest length of some strings. Lengths that are too large widen the range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Reach {
    pub shortest: u32,
    pub longest: u32,
}

impl Reach {
    pub const ALL: Self = Self { shortest: 0, longest: UNBOUNDED };
    pub const NONE: Self = Self { shortest: UNBOUNDED, longest: 0 };

    #[inline]
    pub const fn exactly(length: u32) -> Self {
        Self { shortest: length, longest: length }
    }

    /// The lengths that both span.
    #[inline]
    pub fn and(self, other: Self) -> Self {
        Self { shortest: self.shortest.max(other.shortest), longest: self.longest.min(other.longest) }
    }

    #[inline]
    pub fn or(self, other: Self) -> Self {
        Self { shortest: self.shortest.min(other.shortest), longest: self.longest.max(other.longest) }
    }

    /// Of one of its strings followed by one of the other's.
    #[inline]
    pub fn then(self, other: Self) -> Self {
        if self.is_empty() || other.is_empty() {
            return Self::NONE;
        }
        Self {
            shortest: self.shortest.saturating_add(other.shortest).min(UNBOUNDED - 1),
            longest: self.longest.saturating_add(other.longest),
        }
    }

    #[inline]
    pub fn repeated(self, min: u32, max: Option<u32>) -> Self {
        if self.is_empty() {
            return if min == 0 { Self::exactly(0) } else { Self::NONE };
        }
        Self {
            shortest: self.shortest.saturating_mul(min).min(UNBOUNDED - 1),
            longest: self.longest.saturating_mul(max.unwrap_or(UNBOUNDED)),
        }
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.shortest > self.longest
    }

    /// Whether `length` lies between the two. There may still be no string of that length.
    #[inline]
    pub fn spans(self, length: u32) -> bool {
        (self.shortest..=self.longest).contains(&length)
    }
}
