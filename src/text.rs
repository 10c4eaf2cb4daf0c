//! Small pieces of wording, so that the library and its front ends say things alike.

/// The first `most` characters of `text`, with an ellipsis if there are more.
pub fn abridge(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((cut, _)) => format!("{}…", &text[..cut]),
        None => text.to_owned(),
    }
}

/// A user's string as a message shows it: a short [`literal`].
pub fn quoted(text: &str) -> String {
    literal(&abridge(text, 80))
}

/// The string as a JSON literal, with every character that would not show written as an escape.
pub fn literal(text: &str) -> String {
    let mut literal = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' | '\n' | '\r' | '\t' => literal.extend(c.escape_debug()),
            _ if c == '\'' || c.escape_debug().len() == 1 => literal.push(c),
            _ => literal.extend(c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}"))),
        }
    }
    literal + "\""
}

/// Such as `1 language` and `2 languages`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Ascending numbers with their runs joined, such as `1, 2, 96-100`.
pub fn spans(numbers: &[usize]) -> String {
    let runs = numbers.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, _, .., last] => format!("{first}-{last}"),
        few => few.iter().map(usize::to_string).collect::<Vec<_>>().join(", "),
    });
    runs.collect::<Vec<_>>().join(", ")
}

/// What to tell the author of a pattern that matches nothing.
pub fn matches_nothing(pattern: &str) -> String {
    let flags =
        pattern.trim().strip_prefix('/').and_then(|rest| rest.rsplit_once('/')).map(|(_, flags)| flags);
    let advice = if flags.is_some_and(|flags| flags.chars().all(|flag| flag.is_ascii_alphabetic())) {
        "; it looks like /…/flags, so drop the slashes and write flags in front, as in (?i)"
    } else if pattern.trim() != pattern {
        "; the spaces around it are part of it"
    } else {
        ""
    };
    format!("the pattern {} matches nothing{advice}", quoted(pattern))
}

/// A user's string in a cell: short, and quoted if it would otherwise mislead or not show.
pub fn cell(string: &str) -> String {
    let short = abridge(string, 40);
    let plain = !short.is_empty() && short.trim() == short && !short.contains(char::is_control);
    if plain { short } else { literal(&short) }
}

/// The value, or a dash for none.
pub fn or_dash(value: Option<impl ToString>) -> String {
    value.map_or_else(|| "-".into(), |value| value.to_string())
}

/// Indices with their runs joined.
pub fn indices(indices: &[usize]) -> String {
    if indices.is_empty() { "-".into() } else { abridge(&spans(indices), 28) }
}

/// A long number would swamp a table, so it is cut short. `--json` and `count` give it whole.
pub fn size(size: &impl ToString) -> String {
    let digits = size.to_string();
    if digits.len() <= 27 {
        digits
    } else {
        format!("{} ({} digits)", abridge(&digits, 12), digits.trim_start_matches(">=").len())
    }
}
