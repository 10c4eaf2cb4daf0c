//! Classes by name: `\p{Greek}` and `[:alpha:]`.

use super::class::Class;
use super::meanings::SPACE;
use super::parser::Parser;
use crate::automaton::CharSet;
use crate::error::{Result, Setting};
use crate::expr::unicode::{fold_ascii_case, look_up};

/// Whose names they are. Unless it says otherwise, a name means what it does in Unicode.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Names {
    Rust,
    JavaScript,
    Java,
    Pcre,
    Ruby,
}

/// Each POSIX name as Java spells it, and its members in all scripts, after Unicode's report 18.
const POSIX: [(&str, &str); 14] = [
    ("Alnum", r"\p{Alphabetic}\d"),
    ("Alpha", r"\p{Alphabetic}"),
    ("ASCII", r"\p{ASCII}"),
    ("Blank", r"\t\p{Zs}"),
    ("Cntrl", r"\p{Cc}"),
    ("Digit", r"\p{Nd}"),
    ("Graph", r"^\s\p{Cc}\p{Cn}"),
    ("Lower", r"\p{Lowercase}"),
    ("Print", r"^\p{Zl}\p{Zp}\p{Cc}\p{Cn}"),
    ("Punct", r"\p{P}"),
    ("Space", r"\p{White_Space}"),
    ("Upper", r"\p{Uppercase}"),
    ("Word", r"\w"),
    ("XDigit", r"\d\p{Hex_Digit}"),
];

/// The names that only one engine has.
const OWN_NAMES: [(Names, &str, &str); 14] = [
    (Names::Java, "all", r"\p{Any}"),
    (Names::Java, "L1", r"\x00-\xFF"),
    (Names::Java, "LD", r"\p{L}\d"),
    (Names::Java, "javaLetter", r"\p{L}"),
    (Names::Java, "javaDigit", r"\d"),
    (Names::Java, "javaLetterOrDigit", r"\p{L}\d"),
    (Names::Java, "javaLowerCase", r"\p{Lowercase}"),
    (Names::Java, "javaUpperCase", r"\p{Uppercase}"),
    (Names::Java, "javaWhitespace", r"\s\x1C-\x1F--[\x85\xA0\u2007\u202F]"),
    (Names::Pcre, "L&", r"\p{LC}"),
    (Names::Pcre, "Xan", r"\p{L}\p{N}"),
    (Names::Pcre, "Xwd", r"\p{L}\p{N}_"),
    (Names::Pcre, "Xsp", r"\s\u180E"),
    (Names::Pcre, "Xps", r"\s\u180E"),
];

impl Parser<'_> {
    /// The backslash is at `start`, and the cursor after the `p`.
    pub fn property(&mut self, start: usize, mut negated: bool) -> Result<Class> {
        let (names, mut name) = (self.rules.names, self.property_name(start)?);
        if matches!(names, Names::Pcre | Names::Ruby) && name.starts_with('^') {
            name.remove(0);
            negated = !negated;
        }
        if names == Names::Rust && name.contains("!=") {
            name = name.replacen("!=", "=", 1);
            negated = !negated;
        }
        self.budget.spend(1000)?;
        let Some(set) = self.set_named(&name) else {
            let error = self.error_from(start, format!("{} has no property of this name", self.rules.name));
            let is_javas = self.rules.is_neutral && java_property(&name, false).is_some();
            return Err(if is_javas { error.advise(Setting::Dialect, "java has it") } else { error });
        };
        if self.rules.is_neutral
            && let Some((_, members)) = POSIX.iter().find(|(known, _)| *known == name && name != "ASCII")
        {
            self.doubt_property(start, &name, members.trim_start_matches(r"\p{").trim_end_matches('}'));
        }
        self.in_any_case(set, &name, negated, start)
    }

    fn property_name(&mut self, start: usize) -> Result<String> {
        let mut name = String::new();
        self.skip_blanks_in_escape();
        if self.eat("{") {
            while !self.eat("}") {
                let unclosed = || self.error(start..start + 2, "this property's name is never closed");
                name.push(self.peek().ok_or_else(unclosed)?);
                self.next();
                self.skip_blanks_in_escape();
            }
        } else if !matches!(self.rules.names, Names::JavaScript | Names::Ruby) {
            name.extend(self.next());
        }
        if name.is_empty() {
            return Err(self.error_from(start, r"a property needs a name, as in \p{L}"));
        }
        Ok(name)
    }

    fn set_named(&self, name: &str) -> Option<CharSet> {
        let names = self.rules.names;
        if let Some((_, _, members)) = OWN_NAMES.iter().find(|own| own.0 == names && own.1 == name) {
            return of_members(members);
        }
        match names {
            Names::Rust => unicode_property(name),
            // These, and a script without its prefix, are errors with the `u` flag and plain text without it.
            Names::JavaScript if matches!(name, "Cntrl" | "Digit" | "Punct" | "Space") => None,
            Names::JavaScript => unicode_property(name).filter(|_| script(name).is_none()),
            Names::Java => java_property(name, self.flags.wide),
            Names::Pcre => match script(name) {
                Some(script) => Some(script.or(&unicode_property(&format!("scx={name}"))?)),
                None => unicode_property(name),
            },
            Names::Ruby => ruby_posix(name)
                .or_else(|| unicode_property(name))
                .or_else(|| block(name.strip_prefix("In")?)),
        }
    }

    /// Applies `(?i)` to a named set.
    fn in_any_case(&self, named: CharSet, name: &str, negated: bool, start: usize) -> Result<Class> {
        if !self.flags.ignore_case {
            return Ok(Class::outright(named).negated_if(negated));
        }
        let names = self.rules.names;
        let set = match names {
            Names::Java | Names::Pcre if named.weight() == 0 => fold_ascii_case(&named),
            Names::Java | Names::Pcre => named.clone(),
            _ => (self.rules.folding)(self.flags).apply(&named, self.budget)?,
        };
        let is_unclear = match names {
            Names::Rust => false,
            Names::Java | Names::Pcre => named.weight() > 0 && names_one_case(name),
            Names::JavaScript | Names::Ruby => negated && set != named,
        };
        if is_unclear {
            let message =
                "engines and their versions differ on what (?i) does to this class; put it in (?-i:…)";
            return Err(self.error_from(start, message));
        }
        Ok(Class { set, named }.negated_if(negated))
    }

    /// Reads `[:alpha:]`, if something of that form stands at the cursor.
    pub fn posix_class(&mut self) -> Result<Option<Class>> {
        let start = self.at;
        let is_opened = self.eat("[:");
        let negated = self.eat("^");
        let name = self.take_while(|c| c.is_ascii_alphabetic() || "<>".contains(c));
        let has_the_form = is_opened && self.eat(":]");
        let ascii = has_the_form.then(|| ascii_posix(name)).flatten();
        let set = match (self.rules.names, ascii) {
            (names, None) if names == Names::Rust || !has_the_form => {
                self.at = start;
                return Ok(None);
            }
            (_, None) => return Err(self.error_from(start, "there is no POSIX class of this name")),
            (Names::Pcre, _) if self.flags.wide => {
                return Err(self
                    .error_from(start, r"PCRE's versions differ on this class beyond ASCII; write a \p{…}"));
            }
            (Names::Ruby, _) if name == "punct" => of_members(r"\p{P}[:punct:]"),
            (Names::Ruby, _) => ruby_posix(name),
            (_, ascii) => ascii,
        };
        let Class { set, named } = self.in_any_case(set.unwrap_or_default(), name, negated, start)?;
        Ok(Some(Class { set, named: named.minus(SPACE.chars()) }))
    }
}

fn of_members(members: &str) -> Option<CharSet> {
    look_up(&format!("[{members}]"))
}

/// Names match loosely: in any case, and with or without spaces, dashes and underscores.
fn unicode_property(name: &str) -> Option<CharSet> {
    if ["cs", "surrogate"].contains(&loosely(name).as_str()) {
        return Some(CharSet::EMPTY);
    }
    look_up(&format!(r"\p{{{name}}}"))
}

fn loosely(name: &str) -> String {
    name.replace([' ', '-', '_'], "").to_lowercase()
}

fn script(name: &str) -> Option<CharSet> {
    unicode_property(&format!("sc={name}"))
}

fn block(name: &str) -> Option<CharSet> {
    const SMALLEST_BLOCK: u32 = 16;
    let wanted = loosely(name);
    let wanted = if wanted == "greek" { "greekandcoptic" } else { &wanted };
    let mut code = 0;
    while code <= char::MAX.into() {
        match char::from_u32(code).and_then(unicode_blocks::find_unicode_block) {
            Some(found) if loosely(found.name()) == wanted => {
                return Some(CharSet::of_codes(found.start(), found.end()));
            }
            Some(found) => code = found.end() + 1,
            None => code += SMALLEST_BLOCK,
        }
    }
    None
}

fn ascii_posix(name: &str) -> Option<CharSet> {
    POSIX
        .iter()
        .find(|(known, _)| known.to_lowercase() == name)
        .and_then(|_| of_members(&format!("[:{name}:]")))
}

fn unicode_posix(name: &str) -> Option<CharSet> {
    of_members(POSIX.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))?.1)
}

fn ruby_posix(name: &str) -> Option<CharSet> {
    match name.to_lowercase().as_str() {
        "xdigit" => ascii_posix("xdigit"),
        "word" => of_members(r"\w--\p{Join_Control}"),
        _ => unicode_posix(name),
    }
}

fn java_property(name: &str, wide: bool) -> Option<CharSet> {
    if let Some((key, value)) = name.split_once('=') {
        return if ["blk", "block"].contains(&loosely(key).as_str()) {
            block(value)
        } else {
            unicode_property(name)
        };
    }
    if let Some(name) = name.strip_prefix("In") {
        return block(name);
    }
    if let Some(name) = name.strip_prefix("Is") {
        let name = if loosely(name) == "hexdigit" { "XDigit" } else { name };
        return unicode_posix(name).or_else(|| unicode_property(name));
    }
    if POSIX.iter().any(|(known, _)| *known == name && name != "Word") {
        return if wide { unicode_posix(name) } else { ascii_posix(&name.to_lowercase()) };
    }
    // Only general categories go without a prefix.
    (name.len() <= 2)
        .then(|| unicode_property(&format!("gc={name}")))
        .flatten()
        .or_else(|| (name == "Cs").then_some(CharSet::EMPTY))
}

fn names_one_case(name: &str) -> bool {
    let name = loosely(name.rsplit(['=', ':']).next().unwrap_or(name));
    let name = name.trim_start_matches("is").trim_start_matches("java");
    ["lu", "ll", "lt"].contains(&name)
        || ["upper", "lower", "title"].iter().any(|case| name.starts_with(case))
}
