//! The files of `grammars/`, compiled in.

use std::path::Path;

macro_rules! grammars {
    ($extension:literal: $($name:literal),* $(; $in_full:literal)?) => {
        &[
            $(($name, include_str!(concat!("../../grammars/", $name, $extension))),)*
            $(($in_full, include_str!(concat!("../../grammars/", $in_full))))?
        ]
    };
}

/// The name and the text of each built-in family. It is a family file, unless its name has an extension.
pub const BUILT_IN: &[(&str, &str)] = grammars!(".toml":
    "shapes", "formats", "evens", "zero", "rays", "holes", "slide", "blocks", "counters", "pareto", "multiples", "tens",
    "regular", "primes", "words", "nth-from-end"; "rfc5646.abnf"
);

pub(super) const FORMATS: &str = include_str!("../../grammars/formats.toml");

/// The name and the text of each built-in file of examples.
pub const BUILT_IN_EXAMPLES: &[(&str, &str)] = grammars!(".txt": "orders", "dates");

/// The text of the built-in family that `path` names, unless a file has that name.
pub(super) fn find(path: &Path) -> Option<&'static str> {
    let named = |name: &str| path == Path::new(name) || path == Path::new(&format!("{name}.toml"));
    BUILT_IN.iter().find(|(name, _)| named(name)).filter(|_| !path.is_file()).map(|&(_, text)| text)
}
