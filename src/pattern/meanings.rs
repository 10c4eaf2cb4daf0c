//! What `\d \w \s \b`, `.`, `^` and `$` mean to each engine.

use regex_automata::util::look::Look;

use super::dialect::Anchor::{self, Line, Word, Written};
use super::dialect::{Lines, Shorthands};
use crate::expr::unicode::NamedSet;

pub static NOTHING: NamedSet = NamedSet::new("[a&&b]");
pub static HEX_DIGIT: NamedSet = NamedSet::new("[0-9A-Fa-f]");
pub static SPACE: NamedSet = NamedSet::new(r"[\t-\r ]");
pub static UNICODE_SPACE: NamedSet = NamedSet::new(r"\s");
pub static PATTERN_SPACE: NamedSet = NamedSet::new(r"\p{Pattern_White_Space}");
pub static RUBY_BLANKS: NamedSet = NamedSet::new(r"[\t\n\f\r ]");
pub static HORIZONTAL_SPACE: NamedSet = NamedSet::new(r"[\t\p{Zs}\u180E]");
pub static VERTICAL_SPACE: NamedSet = NamedSet::new(r"[\n-\r\x85\u2028\u2029]");

static DIGIT: NamedSet = NamedSet::new("[0-9]");
static UNICODE_DIGIT: NamedSet = NamedSet::new(r"\d");
static WORD: NamedSet = NamedSet::new("[0-9A-Z_a-z]");
static UNICODE_WORD: NamedSet = NamedSet::new(r"\w");
static LETTER_OR_NUMBER: NamedSet = NamedSet::new(r"[\p{L}\p{N}_]");
static PYTHON_SPACE: NamedSet = NamedSet::new(r"[\s\x1C-\x1F]");
static PCRE_SPACE: NamedSet = NamedSet::new(r"[\s\u180E]");
static JAVASCRIPT_SPACE: NamedSet = NamedSet::new(r"[\s\uFEFF--\x85]");
static CASELESS_WORD: NamedSet = NamedSet::new("(?i)[0-9_a-z]");
static RUBY_WORD: NamedSet = NamedSet::new(r"[\w²³¹¼-¾--\p{Join_Control}]");

const fn boundaries(word: &'static NamedSet) -> [Anchor; 2] {
    [Word(Look::WordAscii, word), Word(Look::WordAsciiNegate, word)]
}

const fn shorthands(
    digit: &'static NamedSet,
    space: &'static NamedSet,
    word: &'static NamedSet,
) -> Shorthands {
    Shorthands { digit, space, word, boundaries: boundaries(word) }
}

pub static ASCII: Shorthands = shorthands(&DIGIT, &SPACE, &WORD);
pub static UNICODE: Shorthands = shorthands(&UNICODE_DIGIT, &UNICODE_SPACE, &UNICODE_WORD);
pub static PCRE_UNICODE: Shorthands = shorthands(&UNICODE_DIGIT, &PCRE_SPACE, &LETTER_OR_NUMBER);
pub static JAVASCRIPT_CASED: Shorthands = shorthands(&DIGIT, &JAVASCRIPT_SPACE, &WORD);
pub static JAVASCRIPT_CASELESS: Shorthands = shorthands(&DIGIT, &JAVASCRIPT_SPACE, &CASELESS_WORD);
pub static RUBY_UNICODE: Shorthands = shorthands(&UNICODE_DIGIT, &UNICODE_SPACE, &RUBY_WORD);
pub static RUBY_ASCII: Shorthands = Shorthands { boundaries: boundaries(&RUBY_WORD), ..ASCII };

// Python's `\B` does not match in the empty string.
pub static PYTHON_ASCII: Shorthands =
    Shorthands { boundaries: [Word(Look::WordAscii, &WORD), Written(r"(?-u)\B(?!\A\z)")], ..ASCII };
pub static PYTHON_UNICODE: Shorthands = Shorthands {
    boundaries: [
        Word(Look::WordAscii, &LETTER_OR_NUMBER),
        Written(r"(?<=[\pL\pN_])(?=[\pL\pN_])|(?<![\pL\pN_])(?![\pL\pN_])(?!\A\z)"),
    ],
    ..shorthands(&UNICODE_DIGIT, &PYTHON_SPACE, &LETTER_OR_NUMBER)
};

/// Java's words hold the letters and digits of all scripts, with the marks that follow them.
macro_rules! java_boundary {
    ($look_ahead:literal) => {
        Written(concat!(
            $look_ahead,
            r"(?<=_|[\pL\d]\p{Mn}*)(?![\pL\d_]|(?<!_)\p{Mn})|(?<!_|[\pL\d]\p{Mn}*)[\pL\d_])"
        ))
    };
}
pub static JAVA_ASCII: Shorthands =
    Shorthands { boundaries: [java_boundary!("(?="), java_boundary!("(?!")], ..ASCII };

static LF: NamedSet = NamedSet::new(r"\n");
static CR_OR_LF: NamedSet = NamedSet::new(r"[\r\n]");
static JAVASCRIPT_BREAKS: NamedSet = NamedSet::new(r"[\r\n\u2028\u2029]");
static JAVA_BREAKS: NamedSet = NamedSet::new(r"[\r\n\x85\u2028\u2029]");

const START: Anchor = Line(Look::Start);
const END: Anchor = Line(Look::End);
const BEFORE_LAST_LF: Anchor = Written(r"\z|(?=\n\z)");
const AFTER_INNER_LF: Anchor = Written(r"\A|(?<=\n)(?!\z)");
const BEFORE_LAST_JAVA_BREAK: Anchor = Written(r"\z|(?=(?:\r\n|(?<!\r)\n|[\r\x85\u2028\u2029])\z)");

pub static LF_LINES: Lines = Lines {
    breaks: &LF,
    anchors: [START, END],
    multi_line: [Line(Look::StartLF), Line(Look::EndLF)],
    last_break: BEFORE_LAST_LF,
};
pub static CRLF_LINES: Lines =
    Lines { breaks: &CR_OR_LF, multi_line: [Line(Look::StartCRLF), Line(Look::EndCRLF)], ..LF_LINES };
pub static PYTHON_LINES: Lines = Lines { anchors: [START, BEFORE_LAST_LF], ..LF_LINES };
pub static PCRE_LINES: Lines = Lines { multi_line: [AFTER_INNER_LF, Line(Look::EndLF)], ..PYTHON_LINES };
pub static RUBY_LINES: Lines = Lines { anchors: PCRE_LINES.multi_line, ..PCRE_LINES };
pub static JAVASCRIPT_LINES: Lines = Lines {
    breaks: &JAVASCRIPT_BREAKS,
    multi_line: [Written(r"\A|(?<=[\r\n\u2028\u2029])"), Written(r"\z|(?=[\r\n\u2028\u2029])")],
    ..LF_LINES
};
pub static JAVA_UNIX_LINES: Lines =
    Lines { multi_line: [Written(r"(?m:^)(?!\z)"), Line(Look::EndLF)], ..PYTHON_LINES };
pub static JAVA_LINES: Lines = Lines {
    breaks: &JAVA_BREAKS,
    anchors: [START, BEFORE_LAST_JAVA_BREAK],
    multi_line: [
        Written(r"(?:(?mR:^)|(?<=[\x85\u2028\u2029]))(?!\z)"),
        Written(r"(?mR:$)|(?=[\x85\u2028\u2029])"),
    ],
    last_break: BEFORE_LAST_JAVA_BREAK,
};
