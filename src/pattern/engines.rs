//! The table of what differs between engines. Each entry lists how it departs from an earlier one.
//!
//! The entries follow the documentation and the behaviour of regex 1, Python 3.11, Node 26, OpenJDK 17,
//! PCRE2 10.42 and Ruby 3.1.

use regex_automata::util::look::Look;

use super::dialect::Anchor::{Line, Written};
use super::dialect::{
    Braces, DashAfterSet, Dialect, Escape, Flag, FlagScope, Octal, Plus, Rules, Surrogates,
};
use super::meanings::*;
use super::property::Names;
use crate::expr::Folding;

pub fn of(dialect: Option<Dialect>) -> &'static Rules {
    match dialect {
        None => &NEUTRAL,
        Some(Dialect::Rust) => &RUST,
        Some(Dialect::Python) => &PYTHON,
        Some(Dialect::JavaScript) => &JAVASCRIPT,
        Some(Dialect::Java) => &JAVA,
        Some(Dialect::Pcre) => &PCRE,
        Some(Dialect::Ruby) => &RUBY,
    }
}

static RUST: Rules = Rules {
    name: "Rust",
    is_neutral: false,
    flags: &[
        ('i', Flag::IgnoreCase),
        ('m', Flag::MultiLine),
        ('s', Flag::DotAll),
        ('x', Flag::Verbose),
        ('u', Flag::Unicode),
        ('U', Flag::SwapGreed),
        ('R', Flag::OtherLines),
    ],
    flag_scope: FlagScope::RestOfGroup,
    starts_wide: true,
    blanks: &UNICODE_SPACE,
    any_break_ends_comment: false,
    shorthands: |flags| if flags.wide { &UNICODE } else { &ASCII },
    lines: |flags| if flags.other_lines { &CRLF_LINES } else { &LF_LINES },
    folding: |flags| if flags.wide_case == Some(false) { Folding::Ascii } else { Folding::Simple },
    names: Names::Rust,
    escapes: &[
        BELL,
        VERTICAL_TAB,
        ('x', Escape::Hex { fewest: 2, most: 2, braces: true }),
        ('u', Escape::Hex { fewest: 4, most: 4, braces: true }),
        ('U', Escape::Hex { fewest: 8, most: 8, braces: true }),
        PROPERTY,
        NOT_PROPERTY,
        VERY_START,
        VERY_END,
        ('<', Escape::WordEdge(Look::WordStartAscii)),
        ('>', Escape::WordEdge(Look::WordEndAscii)),
    ],
    escapes_any_letter: false,
    octal: Octal::None,
    surrogates: Surrogates::Refused,
    largest_byte: u32::MAX,
    plus_after_repeat: Plus::RepeatsAgain,
    stacks_repeats: true,
    counts_take_no_suffix: false,
    open_minimum: Braces::Refused,
    spaced_count: Braces::Count,
    malformed_count: Braces::Refused,
    plain_brace: Braces::Refused,
    has_empty_class: false,
    nests_classes: true,
    folds_finished_class: false,
    has_posix_names: true,
    operators: "&-~",
    skips_blanks_in_class: true,
    dash_after_set: DashAfterSet::Refused,
};

static NEUTRAL: Rules = Rules {
    name: "this syntax",
    is_neutral: true,
    starts_wide: false,
    plus_after_repeat: Plus::Refused,
    plain_brace: Braces::Text,
    dash_after_set: DashAfterSet::Dash,
    ..RUST
};

static PCRE: Rules = Rules {
    name: "PCRE",
    is_neutral: false,
    flags: &[
        ('i', Flag::IgnoreCase),
        ('m', Flag::MultiLine),
        ('s', Flag::DotAll),
        ('x', Flag::Verbose),
        ('U', Flag::SwapGreed),
        ('J', Flag::NoEffect),
        ('n', Flag::NoEffect),
    ],
    flag_scope: FlagScope::RestOfGroup,
    starts_wide: false,
    blanks: &PATTERN_SPACE,
    any_break_ends_comment: false,
    shorthands: |flags| if flags.wide { &PCRE_UNICODE } else { &ASCII },
    lines: |_| &PCRE_LINES,
    folding: |_| Folding::Simple,
    names: Names::Pcre,
    escapes: &[
        BELL,
        ESCAPE,
        CONTROL,
        ('h', Escape::Set(&HORIZONTAL_SPACE)),
        ('H', Escape::NotSet(&HORIZONTAL_SPACE)),
        ('v', Escape::Set(&VERTICAL_SPACE)),
        ('V', Escape::NotSet(&VERTICAL_SPACE)),
        ('N', Escape::Anchor(Written(r"[^\n]"))),
        WHOLE_LINE_BREAK,
        ('x', Escape::Hex { fewest: 1, most: 2, braces: true }),
        ('o', Escape::OctalInBraces),
        ('Q', Escape::Quote),
        PROPERTY,
        NOT_PROPERTY,
        VERY_START,
        VERY_END,
        ('Z', Escape::LastBreak),
    ],
    escapes_any_letter: false,
    octal: Octal::UpToThreeDigits,
    surrogates: Surrogates::Refused,
    largest_byte: u32::MAX,
    plus_after_repeat: Plus::Possessive,
    stacks_repeats: false,
    counts_take_no_suffix: false,
    // These two are text up to 10.42 and counts from 10.43.
    open_minimum: Braces::Refused,
    spaced_count: Braces::Refused,
    malformed_count: Braces::Text,
    plain_brace: Braces::Text,
    has_empty_class: false,
    nests_classes: false,
    folds_finished_class: false,
    has_posix_names: true,
    operators: "",
    skips_blanks_in_class: false,
    dash_after_set: DashAfterSet::Refused,
};

static PYTHON: Rules = Rules {
    name: "Python",
    flags: &[
        ('i', Flag::IgnoreCase),
        ('m', Flag::MultiLine),
        ('s', Flag::DotAll),
        ('x', Flag::Verbose),
        ('a', Flag::Ascii),
        ('u', Flag::Unicode),
    ],
    flag_scope: FlagScope::Pattern,
    starts_wide: true,
    blanks: &SPACE,
    shorthands: |flags| if flags.wide { &PYTHON_UNICODE } else { &PYTHON_ASCII },
    lines: |_| &PYTHON_LINES,
    folding: |flags| if flags.wide { Folding::WithDottedI } else { Folding::Ascii },
    escapes: &[
        BELL,
        VERTICAL_TAB,
        ('x', Escape::Hex { fewest: 2, most: 2, braces: false }),
        ('u', Escape::Hex { fewest: 4, most: 4, braces: false }),
        ('U', Escape::Hex { fewest: 8, most: 8, braces: false }),
        VERY_START,
        VERY_END,
        ('Z', Escape::Anchor(Line(Look::End))),
    ],
    surrogates: Surrogates::Alone,
    plus_after_repeat: Plus::PossessiveEachRound,
    open_minimum: Braces::Count,
    spaced_count: Braces::Text,
    has_posix_names: false,
    ..PCRE
};

static JAVASCRIPT: Rules = Rules {
    name: "JavaScript",
    flags: &[('i', Flag::IgnoreCase), ('m', Flag::MultiLine), ('s', Flag::DotAll)],
    flag_scope: FlagScope::Pattern,
    shorthands: |flags| if flags.ignore_case { &JAVASCRIPT_CASELESS } else { &JAVASCRIPT_CASED },
    lines: |_| &JAVASCRIPT_LINES,
    names: Names::JavaScript,
    escapes: &[
        VERTICAL_TAB,
        CONTROL,
        ('x', Escape::Hex { fewest: 2, most: 2, braces: false }),
        ('u', Escape::Hex { fewest: 4, most: 4, braces: true }),
        PROPERTY,
        NOT_PROPERTY,
        ('k', Escape::Refused),
    ],
    escapes_any_letter: true,
    surrogates: Surrogates::Paired,
    plus_after_repeat: Plus::Refused,
    open_minimum: Braces::Text,
    spaced_count: Braces::Text,
    has_empty_class: true,
    has_posix_names: false,
    dash_after_set: DashAfterSet::DashAndNext,
    ..PCRE
};

static JAVA: Rules = Rules {
    name: "Java",
    flags: &[
        ('i', Flag::IgnoreCase),
        ('m', Flag::MultiLine),
        ('s', Flag::DotAll),
        ('x', Flag::Verbose),
        ('u', Flag::UnicodeCase),
        ('U', Flag::Unicode),
        ('d', Flag::OtherLines),
    ],
    blanks: &SPACE,
    any_break_ends_comment: true,
    shorthands: |flags| if flags.wide { &UNICODE } else { &JAVA_ASCII },
    lines: |flags| if flags.other_lines { &JAVA_UNIX_LINES } else { &JAVA_LINES },
    folding: |flags| if flags.wide_case == Some(true) { Folding::ThroughUpperCase } else { Folding::Ascii },
    names: Names::Java,
    escapes: &[
        BELL,
        ESCAPE,
        CONTROL,
        ('h', Escape::Set(&HORIZONTAL_SPACE)),
        ('H', Escape::NotSet(&HORIZONTAL_SPACE)),
        ('v', Escape::Set(&VERTICAL_SPACE)),
        ('V', Escape::NotSet(&VERTICAL_SPACE)),
        ('R', Escape::Anchor(Written(r"\r\n|[\n-\r\x85\u2028\u2029]"))),
        ('x', Escape::Hex { fewest: 2, most: 2, braces: true }),
        ('u', Escape::Hex { fewest: 4, most: 4, braces: false }),
        ('Q', Escape::Quote),
        PROPERTY,
        NOT_PROPERTY,
        VERY_START,
        VERY_END,
        ('Z', Escape::LastBreak),
    ],
    octal: Octal::AfterZero,
    surrogates: Surrogates::Paired,
    plus_after_repeat: Plus::PossessiveEachRound,
    malformed_count: Braces::Refused,
    plain_brace: Braces::Refused,
    nests_classes: true,
    has_posix_names: false,
    operators: "&",
    skips_blanks_in_class: true,
    dash_after_set: DashAfterSet::Dash,
    ..PCRE
};

static RUBY: Rules = Rules {
    name: "Ruby",
    flags: &[('i', Flag::IgnoreCase), ('m', Flag::DotAll), ('x', Flag::Verbose), ('u', Flag::Unicode)],
    flag_scope: FlagScope::NewGroup,
    blanks: &RUBY_BLANKS,
    shorthands: |flags| if flags.wide { &RUBY_UNICODE } else { &RUBY_ASCII },
    lines: |_| &RUBY_LINES,
    names: Names::Ruby,
    escapes: &[
        BELL,
        ESCAPE,
        VERTICAL_TAB,
        CONTROL,
        ('h', Escape::Set(&HEX_DIGIT)),
        ('H', Escape::NotSet(&HEX_DIGIT)),
        WHOLE_LINE_BREAK,
        ('x', Escape::Hex { fewest: 1, most: 2, braces: false }),
        ('u', Escape::Hex { fewest: 4, most: 4, braces: true }),
        PROPERTY,
        NOT_PROPERTY,
        VERY_START,
        VERY_END,
        ('Z', Escape::LastBreak),
    ],
    largest_byte: 0x7F,
    stacks_repeats: true,
    counts_take_no_suffix: true,
    open_minimum: Braces::Count,
    spaced_count: Braces::Text,
    nests_classes: true,
    folds_finished_class: true,
    operators: "&",
    ..PCRE
};

// Escapes that several engines have.

const BELL: (char, Escape) = ('a', Escape::Char('\x07'));
const ESCAPE: (char, Escape) = ('e', Escape::Char('\x1B'));
const VERTICAL_TAB: (char, Escape) = ('v', Escape::Char('\x0B'));
const CONTROL: (char, Escape) = ('c', Escape::Control);
const PROPERTY: (char, Escape) = ('p', Escape::Property { negated: false });
const NOT_PROPERTY: (char, Escape) = ('P', Escape::Property { negated: true });
const VERY_START: (char, Escape) = ('A', Escape::Anchor(Line(Look::Start)));
const VERY_END: (char, Escape) = ('z', Escape::Anchor(Line(Look::End)));
const WHOLE_LINE_BREAK: (char, Escape) =
    ('R', Escape::Anchor(Written(r"\r\n|\r(?!\n)|[\n\v\f\x85\u2028\u2029]")));
