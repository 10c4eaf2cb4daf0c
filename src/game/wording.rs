//! The referee's findings in words, for the terminal and for pages alike.

use super::{GameResult, Mistake, Spread, Standing, Turn};
use crate::language::Size;
use crate::text::{abridge, cell, counted, indices, or_dash, quoted, size, spans};

impl Turn {
    /// The languages that it drew from, for a table.
    pub fn describe_kept(&self) -> String {
        if self.closure { "closure".into() } else { indices(&self.kept) }
    }

    /// What the referee found, in one line.
    pub fn verdict(&self) -> String {
        let mut parts: Vec<String> = vec![
            match self.mistake {
                None if self.identifier => "right guess",
                None => "right",
                Some(Mistake::Guess) => "WRONG guess",
                Some(Mistake::Invalid) => "WRONG: invalid",
                Some(Mistake::Copy) => "WRONG: a copy",
                Some(Mistake::Pass) => "WRONG: no output",
            }
            .into(),
        ];
        if self.fallback {
            parts.push("fallback".into());
        }
        if let Some(query) = &self.query {
            parts.push(format!(
                "asked {}: {}",
                cell(query),
                if self.answer == Some(true) { "yes" } else { "no" }
            ));
        }
        match &self.wrong_ahead {
            _ if self.safe == Some(true) => parts.push("safe".into()),
            Some(Size::Infinite) => parts.push("endless errors ahead".into()),
            Some(wrong) => parts.push(format!("{} wrong ahead", size(wrong))),
            None => {}
        }
        if let Some(missed) = &self.missed {
            parts.push(format!("misses {}", cell(missed)));
        }
        if self.covered == Some(true) {
            parts.push("covers".into());
        } else if let Some(breadth) = self.breadth {
            parts.push(format!("breadth {:.0}%", (100.0 * breadth).floor()));
        }
        if !self.distribution.is_empty() {
            let chances: Vec<String> = self
                .distribution
                .iter()
                .map(|(string, chance)| format!("{} {chance}", quoted(string)))
                .collect();
            parts.push(format!("drawn from {}", chances.join(" ")));
        }
        match self.representative {
            Some(true) => parts.push("representative".into()),
            Some(false) => parts.push("NOT representative".into()),
            None => {}
        }
        parts.join(", ")
    }
}

fn in_rounds(rounds: &[usize]) -> String {
    format!("in round{} {}", if rounds.len() == 1 { "" } else { "s" }, abridge(&spans(rounds), 200))
}

impl GameResult {
    /// One line, and one more for each note.
    pub fn conclusion(&self) -> String {
        let mut parts = vec![self.describe_mistakes()];
        match self.uncovered.as_deref() {
            Some([]) | None => {}
            Some(rounds) => parts.push(format!("failed to cover the target {}", in_rounds(rounds))),
        }
        parts.push(format!("density {:.0}%", 100.0 * self.density));
        parts.push(match (&self.bound, self.mistake_bound) {
            (Some(bound), _) => format!("proved right once the distinct inputs reach {}", size(bound)),
            (_, Some(most)) => {
                let aside = if self.distinct < self.rounds { " in rounds with a new input" } else { "" };
                format!("proved to make at most {}{aside}", counted(most, "mistake"))
            }
            _ => "no bound is proved".into(),
        });
        let stopped = self.stopped.then(|| format!("A limit stopped it in round {}.", self.rounds + 1));
        let notes: String = stopped.iter().chain(&self.notes).map(|note| format!("\n  {note}")).collect();
        format!("{}: {}.{notes}", self.algorithm, parts.join("; "))
    }

    fn describe_mistakes(&self) -> String {
        if self.mistakes.is_empty() {
            return format!("no mistakes in {}", counted(self.rounds, "round"));
        }
        let kinds =
            [(self.invalid, "invalid"), (self.copies, "copied")].into_iter().filter(|&(count, _)| count > 0);
        let kinds: Vec<String> = kinds.map(|(count, kind)| format!("{count} {kind}")).collect();
        let kinds = if kinds.is_empty() { String::new() } else { format!(" ({})", kinds.join(", ")) };
        format!("wrong {} of {}{kinds}", in_rounds(&self.mistakes), self.rounds)
    }
}

impl Standing {
    /// The titles of its [`cells`](Self::cells).
    pub const COLUMNS: [&str; 9] =
        ["algorithm", "scope", "games", "mistakes", "most", "invalid", "copies", "last mistake", "density"];

    /// Its row of a table, with each mean beside its standard deviation.
    pub fn cells(&self) -> [String; 9] {
        let count = |spread: Option<Spread>| {
            or_dash(spread.map(|of| format!("{:.1} ± {:.1}", of.mean, of.deviation)))
        };
        let stopped = if self.stopped > 0 { format!(", {} stopped", self.stopped) } else { String::new() };
        [
            cell(&self.algorithm),
            or_dash(Some(&self.scope).filter(|scope| !scope.is_empty())),
            format!("{}{stopped}", self.games),
            count(self.mistakes),
            or_dash(self.mistakes.map(|spread| spread.max)),
            count(self.invalid),
            count(self.copies),
            count(self.last_mistake),
            or_dash(self.density.map(|of| format!("{:.0}% ± {:.0}", 100.0 * of.mean, 100.0 * of.deviation))),
        ]
    }
}
