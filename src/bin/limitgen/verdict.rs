//! The referee's findings in words, for the terminal and for the report alike.

use limitgen::Size;
use limitgen::game::{GameResult, Turn};
use limitgen::text::{abridge, counted, quoted, spans};

use crate::table::{cell, size};

pub fn verdict(turn: &Turn) -> String {
    let judgement = if turn.correct { "right" } else { "WRONG" };
    let mut parts = vec![if turn.identifier { format!("{judgement} guess") } else { judgement.into() }];
    if turn.fallback {
        parts.push("fallback".into());
    }
    if let Some(query) = &turn.query {
        parts.push(format!(
            "asked {}: {}",
            cell(query),
            if turn.answer == Some(true) { "yes" } else { "no" }
        ));
    }
    match &turn.wrong_ahead {
        _ if turn.safe == Some(true) => parts.push("safe".into()),
        Some(Size::Infinite) => parts.push("endless errors ahead".into()),
        Some(wrong) => parts.push(format!("{} wrong ahead", size(wrong))),
        None => {}
    }
    if let Some(missed) = &turn.missed {
        parts.push(format!("misses {}", cell(missed)));
    }
    if turn.covered == Some(true) {
        parts.push("covers".into());
    } else {
        parts.push(format!("breadth {:.0}%", (100.0 * turn.breadth).floor()));
    }
    if !turn.distribution.is_empty() {
        let chances: Vec<String> =
            turn.distribution.iter().map(|(string, chance)| format!("{} {chance}", quoted(string))).collect();
        parts.push(format!("drawn from {}", chances.join(" ")));
    }
    match turn.representative {
        Some(true) => parts.push("representative".into()),
        Some(false) => parts.push("NOT representative".into()),
        None => {}
    }
    parts.join(", ")
}

pub fn conclusion(result: &GameResult) -> String {
    let mistakes = match result.mistakes.len() {
        0 => format!("no mistakes in {}", counted(result.rounds, "round")),
        1 => format!("wrong in round {} of {}", result.mistakes[0], result.rounds),
        _ => format!("wrong in rounds {} of {}", abridge(&spans(&result.mistakes), 200), result.rounds),
    };
    let bound = result.bound.as_ref().map_or_else(
        || "no bound is proved".into(),
        |bound| format!("proved right once the distinct inputs reach {}", size(bound)),
    );
    let notes: String = result.notes.iter().map(|note| format!("\n  {note}")).collect();
    format!("{}: {mistakes}; {bound}.{notes}", result.algorithm)
}
