//! Why a spelling is refused and, where there is one, the spelling to use.

pub const NAMES_THE_ENGINE: &str = "names the engine to follow";
pub const NOTHING_TO_REPEAT: &str =
    "there is nothing to repeat here; put a backslash before the character to match it";
pub const POSSESSIVE: &str = "a + after a repeat is possessive in some engines and repeats again in others; write (?>a*) for the one, or (?:a*)+ for the other";
pub const MALFORMED_COUNT: &str = r"this count is malformed; write {m,n} for a count, or \{ for a brace";
pub const SPACED_COUNT: &str =
    r"engines and their versions differ on a count with spaces; write {m,n} for a count, or \{ for a brace";
pub const OPEN_MINIMUM: &str = r"{,n} differs between engines; write {0,n} for a count, or \{ for a brace";
pub const COUNT_OR_PARAMETER: &str = "a count is a number or one `for` parameter";
const BACKREFERENCE: &str = "back-references are not regular, so no automaton can check them";
const RECURSION: &str = "recursion is not regular, so no automaton can check it";

/// For the text after `(?`, unless it looks like flags.
pub fn on_group(rest: &str) -> Option<&'static str> {
    match rest.as_bytes() {
        [b'P', b'=', ..] => Some(BACKREFERENCE),
        [b'R', b')', ..] | [b'P', b'>', ..] | [b'&' | b'0'..=b'9', ..] | [b'+' | b'-', b'0'..=b'9', ..] => {
            Some(RECURSION)
        }
        [b'(', ..] => Some("conditionals are not supported; write the cases out with | and look-around"),
        _ => None,
    }
}

/// For the text after `(*`, if it is one of PCRE's verbs.
pub fn on_verb(rest: &str) -> Option<&'static str> {
    let name = &rest[..rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_')?];
    match name {
        _ if name.is_empty() || !rest[name.len()..].starts_with([')', ':', '=']) => None,
        "F" | "FAIL" => Some("write (?!) for a part that never matches"),
        "UTF" | "UTF8" => Some("patterns are always read as Unicode, so leave this out"),
        "UCP" => Some("leave this out, and turn the `unicode` option on"),
        _ => Some(
            "PCRE's verbs steer its search and are not supported; look-around or (?>…) can often say the same",
        ),
    }
}

/// For the text after a backslash. The flag says whether some dialect reads it.
pub fn on_escape(rest: &str) -> (&'static str, bool) {
    match rest.chars().next().unwrap_or_default() {
        'k' | 'g' => (BACKREFERENCE, false),
        'i' | 'I' => (
            r"in XML Schema \i is the first character of a name, about [\p{L}_:], and \I any other; write that class, or drop the backslash for the letter",
            false,
        ),
        'G' | 'K' => (
            "this speaks of where a search starts or what it reports, which a set of strings does not have",
            false,
        ),
        'X' => (r"grapheme clusters are not supported; \P{M}\p{M}* comes close", false),
        'N' if rest.starts_with("N{") => (r"write the character itself, or its code as in \u00E9", false),
        'p' | 'P' => {
            ("Python's `re` has no Unicode properties; list the characters, or choose another dialect", false)
        }
        '<' | '>' => (
            r"this is a character in PCRE but a word boundary in Rust; write < or > for the one, \b{start} or \b{end} for the other",
            true,
        ),
        'Z' => (r"\Z differs between engines; write \z for the very end, or (?=\n?\z)", true),
        'h' | 'H' => {
            (r"\h differs between engines; write [ \t] for a blank, or [0-9A-Fa-f] for a hex digit", true)
        }
        'e' => (r"write the escape character as \x1B", true),
        'R' => (r"write a line break as (?:\r\n|[\n\r])", true),
        'c' => (r"write a control character in hex, such as \x01; XML Schema's \c is about [\w.:-]", true),
        'Q' | 'E' => (r"put a backslash before each special character instead of \Q…\E", true),
        'b' | 'B' => (r"write a backspace as \x08; a word boundary goes outside the class", true),
        _ => (
            r"engines do not agree on this escape; drop the backslash for the letter, or write \\ for a backslash",
            false,
        ),
    }
}

/// For the digits after a backslash.
pub fn on_digits(digits: &str, in_class: bool) -> String {
    let may_be_octal = in_class || digits.starts_with('0') || digits.len() >= 3;
    match u8::from_str_radix(&digits[..digits.len().min(3)], 8) {
        Ok(code) if may_be_octal => format!(r"octal escapes differ between engines; write \x{code:02X}"),
        _ => BACKREFERENCE.into(),
    }
}
