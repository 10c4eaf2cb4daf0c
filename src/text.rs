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
