//! Every part of the limits that is set aside for one purpose.
//!
//! A *shortcut* has another way to the same answer, so it may get a fixed number of steps. An
//! [`Allowance`] is for work that the answer shows. It is always a part of the limit, so that raising
//! the limit raises it.

use Steps::{Fixed, OneIn, OneInRest};

#[derive(Clone, Copy, Debug)]
pub enum Steps {
    Fixed(u64),
    /// One part in this many of the limit.
    OneIn(u64),
    /// One part in this many of what the enclosing scope has left.
    OneInRest(u64),
}

impl Steps {
    pub fn of(self, limit: u64, left: u64) -> u64 {
        match self {
            Fixed(steps) => steps,
            OneIn(parts) => limit / parts,
            OneInRest(parts) => left / parts,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Allowance {
    pub steps: Steps,
    /// What users are told was cut short.
    pub purpose: &'static str,
}

const fn allow(steps: Steps, purpose: &'static str) -> Allowance {
    Allowance { steps, purpose }
}

/// One part in this many of an account's memory.
#[derive(Clone, Copy, Debug)]
pub struct MemoryShare(pub(super) u64);

// Memory.

/// The process-wide store of automata. It comes off the limit before anything else.
pub const SHARED_STORE: MemoryShare = MemoryShare(4);
/// What a session sets aside for the private stores of its oracle, its picks and its referee.
pub const SESSION_STORES: MemoryShare = MemoryShare(3);
/// Those stores, as parts of the memory that is then left: for membership tests, for intersections, and
/// each of the three others.
pub const TESTER_STORE: MemoryShare = MemoryShare(4);
pub const INTERSECTION_STORE: MemoryShare = MemoryShare(8);
pub const OTHER_STORE: MemoryShare = MemoryShare(24);
/// The generated languages that fit a session's examples. It uses them in every round, so they must fit
/// in the shared store.
pub const FITTING_LANGUAGES: MemoryShare = MemoryShare(2);
/// What an infinite family remembers of the order of its languages.
pub const FAMILY_ORDER: MemoryShare = MemoryShare(8);
/// The look-up tables of one walk in order, or of one sampler.
pub const LOOKUP_TABLES: MemoryShare = MemoryShare(8);
/// The index of the texts that the languages of a list need.
pub const TEXT_INDEX: MemoryShare = MemoryShare(8);
/// The results that all the questions of one list keep for later.
pub const KEPT_RESULTS: MemoryShare = MemoryShare(4);

// Shortcuts.

/// Searching patterns as they were compiled, before DFAs and simulations are prepared for them.
pub const HASTY_SEARCH: Steps = Fixed(200_000);
/// Writing the counters of one pattern out for such a search. Without that, they stay counters.
pub const WRITTEN_OUT: Steps = Fixed(2_000_000);
/// Turns of searching forwards and backwards, before the search goes forwards for good.
pub const BOTH_DIRECTIONS: [(Steps, Steps); 2] =
    [(Fixed(100_000), Fixed(100_000)), (Fixed(20_000_000), Fixed(5_000_000))];
/// The plain search for a least string outside an NFA, before it is found a character at a time.
pub const LEAST_BREADTH_FIRST: Steps = Fixed(2_000_000);
/// The DFA of a look-around. Without it, the states of that DFA are made on demand.
pub const LOOK_AROUND_DFA: Steps = Fixed(300_000);
/// Resolving a pattern's assertions as it is compiled. Without that, each question resolves what it meets.
pub fn resolved_assertions(positions: usize) -> Steps {
    Fixed(300_000 + 1000 * positions as u64)
}
/// Showing that a pattern with assertions matches nothing, which earns a note.
pub const EMPTY_PATTERN: u64 = 50_000;
/// Searching the product of many languages directly, before they are taken a few at a time.
pub fn direct_search(languages: usize) -> u64 {
    (10_000 * languages as u64).max(50_000)
}
/// One string of a language, by which the others that may contain it are looked up.
pub const INDEXED_WITNESS: u64 = 20_000;
/// Noticing that an entry's `except` leaves nothing, which earns a note.
pub const EMPTY_ENTRY: Steps = Fixed(50_000);
/// Building a product in one go, before it is built a factor at a time.
pub const DIRECT_PRODUCT: Steps = Fixed(100_000);
/// Reading a long string by sets of states that are kept. Without them, every path is followed.
pub const SUBSETS_OF_LONG_STRING: Steps = OneInRest(2);
/// A table for membership tests. Without it, strings are tested on the NFA.
pub const MEMBERSHIP_TABLE: u64 = 5_000_000;
/// Finding an unused string among edits of the examples, before a search.
pub const EDITED_EXAMPLE: Steps = Fixed(2_000_000);
/// Finding an unused member of a progression by testing one after another, before its automaton is built.
pub fn members_tested(used: usize) -> Steps {
    Fixed(5_000_000 + 200 * used as u64)
}
/// The DFA to draw strings from. Without it, they come from the NFA.
pub const DFA_TO_SAMPLE: Steps = Fixed(10_000_000);
/// The DFA of a whole intersection, before only some of its languages are sampled.
pub const WHOLE_DFA_TO_SAMPLE: Steps = Fixed(2_000_000);
/// The product that makes every later string in order cheap. Without it, each one takes a search.
pub const PRODUCT_TO_WALK: Steps = Fixed(100_000_000);
/// The automaton of a language with check digits. Without it, those of each string are tested.
pub const CHECKED_AUTOMATON: Steps = Fixed(20_000_000);
/// The minimal DFA of a language that many questions will be about.
pub const MINIMAL_FOR_REUSE: Steps = Fixed(10_000_000);
/// Keeping up the intersection of all languages, which shows that every Pareto score is 0.
pub const COMMON_STRINGS: Steps = Fixed(1_000_000);
/// Showing that a set of languages shares infinitely many strings, before its subsets are searched.
pub const ALL_AT_ONCE: Steps = OneInRest(4);
/// Asking whether all the languages that `cautious` hopes to keep share an unused string.
pub const CAUTIOUS_ALL_AT_ONCE: Steps = OneIn(40);
/// Showing that a language contains one of the tightest, so that it need not be looked at again.
pub const WIDER_THAN_TIGHTEST: Steps = OneIn(2000);
/// Working out what varies in the examples. Without it, the default pick only edits them.
pub const MODEL: Steps = OneIn(10);
/// One way of picking a string, before the next way.
pub const ONE_PICK: Steps = OneIn(50);

/// An NFA is replaced by its DFA if that takes at most this many steps, and [`CHEAP_DFA_BYTES`]. It
/// is within a constant of what compiling the NFA cost, so no question is charged for it.
pub fn cheap_dfa(nfa_size: usize) -> u64 {
    (5_000 + 200 * nfa_size as u64).min(5_000_000)
}
pub const CHEAP_DFA_BYTES: u64 = 16 << 20;
/// The minimal DFA of a grammar's rule. Without it, the rules that call it copy its NFA.
pub fn rule_dfa(nfa_size: usize) -> Steps {
    Fixed(100_000 + 1000 * nfa_size as u64)
}
/// One way of writing a language as a regex, while no other has succeeded.
pub const FIRST_PATTERN: Steps = OneIn(4);
/// Another way, once one has succeeded after so many steps.
pub fn shorter_pattern(steps_so_far: u64) -> Steps {
    Fixed(5_000_000 + 2 * steps_so_far)
}

// Generating.

pub const SCOPE: Allowance = allow(OneIn(2), "bringing more languages into scope");
pub const CLOSURE: Allowance = allow(OneIn(10), "the closure over the whole family");
pub const UNUSED_IN_CLOSURE: Allowance = allow(OneIn(5), "looking for more certain strings");
/// Once such searches have wasted that much in all.
pub const UNUSED_IN_CLOSURE_BRIEFLY: Allowance = allow(OneIn(50_000), UNUSED_IN_CLOSURE.purpose);
pub const CAUTIOUS_ROUND: Allowance = allow(OneIn(20), "intersecting the languages that fit");
pub const CAUTIOUS_LANGUAGE: Allowance = allow(OneIn(160), CAUTIOUS_ROUND.purpose);
pub const VOTE: Allowance = allow(OneIn(10), "finding the string with the most votes");
pub const TELL_TALE: Allowance = allow(OneInRest(10), "finding a true tell-tale");
pub const WHOLE_FAMILY: Allowance = allow(OneIn(3), TELL_TALE.purpose);
pub const SMALLEST_TELL_TALE: Allowance = allow(OneInRest(2), "finding a smallest tell-tale");
pub const TIGHTEST: Allowance = allow(OneIn(50), "finding the tightest languages");
pub const SHAPES: Allowance = allow(OneIn(3), "describing the shapes");
pub const NEAREST: Allowance = allow(OneIn(10), "finding the nearest language");
pub const STRAY_EXAMPLE: Allowance = allow(OneIn(10), "looking for a stray example");
pub const STRAY_EXAMPLE_SIZES: Allowance = allow(OneIn(300), STRAY_EXAMPLE.purpose);
pub const STRAY_EXAMPLE_ONE_SIZE: Allowance = allow(OneIn(3000), STRAY_EXAMPLE.purpose);
pub const HINT: Allowance = allow(OneIn(10), "looking for faults in the file of examples");

// Games.

pub const VERDICT: Allowance = allow(OneIn(10), "a verdict of the referee");
pub const COVERAGE_ROUND: Allowance = allow(OneIn(4), VERDICT.purpose);
pub const BOUND: Allowance = allow(OneIn(4), "proving a bound");
pub const DELAY_ONE_LANGUAGE: Allowance = allow(OneIn(1000), DELAY.purpose);
pub const DELAY: Allowance = allow(OneIn(4), "finding the strings that delay the most");

// Lists of questions. Each allowance is the total for the list, unless it says "one".

/// The least that one question gets of its list's total, for as long as most questions are answered.
pub const LEAST_SHARE: u64 = 2000;
pub const LIST: Allowance = allow(OneIn(2), "counting a language");
pub const AUDIT: Allowance = allow(OneIn(1), "auditing a rule");
pub const AUDIT_ONE_PAIR: Allowance = allow(OneIn(200), "comparing a pair");
pub const CHECK_SIZES: Allowance = allow(OneIn(8), "sizes and DFAs");
pub const CHECK_ONE_DFA: Allowance = allow(OneInRest(2), CHECK_SIZES.purpose);
pub const CHECK_INCLUSIONS: Allowance = allow(OneIn(8), "inclusions");
pub const CHECK_ONE_INCLUSION: Allowance = allow(OneInRest(4), CHECK_INCLUSIONS.purpose);
pub const CHECK_COMPLEXITIES: Allowance = allow(OneIn(2), "finding m");
pub const CHECK_FINITE_CORES: Allowance = allow(OneIn(12), "the bound of `cautious`");
pub const CHECK_PARETO: Allowance = allow(OneIn(4), "the Pareto-optimal order");
pub const CHECK_DIMENSION: Allowance = allow(OneIn(12), "the feedback and noisy dimensions");
pub const CHECK_VERDICTS: Allowance = allow(OneIn(3), "the verdicts on the whole family");
pub const CHECK_EVIDENCE: Allowance = allow(OneIn(12), "the evidence for a verdict");
pub const CHECK_TELL_TALES: Allowance = allow(OneIn(8), "tell-tales");
pub const COST_CHOICE: Allowance = allow(OneIn(25), "choosing languages that share a string");
pub const COST_CHOICE_ONE_LANGUAGE: Allowance = allow(OneIn(500), COST_CHOICE.purpose);
pub const COST_ONE_SERIES: Allowance = allow(OneIn(25), "a measurement");
pub const SCORE_ONE_POSITION: Allowance = allow(OneIn(10), "finding where an output goes wrong");
pub const SCORE_BREADTH: Allowance = allow(OneIn(1), "breadth");
