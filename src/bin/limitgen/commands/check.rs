use std::path::PathBuf;

use limitgen::analysis::{LanguageReport, Quantity, Report, RoughSize, check_with_progress};
use limitgen::text::{cell, indices, or_dash, size};

use crate::console::{Console, Exit, Outcome};
use crate::family::Kept;
use crate::table::Table;

const STRINGS_SHOWN: usize = 4;

/// Say whether the theory's assumptions hold on a family, and how many examples it needs
#[derive(clap::Args)]
#[command(after_help = "Example:\n  limitgen check slide")]
pub struct Check {
    /// A .toml, .abnf or .grok file, a list of patterns, or a built-in family
    family: PathBuf,
    /// The noise that the noisy closure dimension allows for
    #[arg(long, value_name = "N", default_value_t = 1)]
    noise: u32,
    #[command(flatten)]
    kept: Kept,
}

impl Check {
    pub fn run(self, console: &mut Console) -> Outcome {
        let (family, progress) = (self.kept.open(&self.family, console)?, console.open_ended_progress());
        let report = check_with_progress(&family, self.noise as usize, &console.limits, &|purpose| {
            progress.set_message(purpose);
            progress.inc(1);
        })?;
        drop(progress);
        console.note_limits(&report.limits_reached);
        if console.json {
            console.value(&report)?;
            return Ok(Exit::Done);
        }
        console.line(format_args!("{}\n", report.answer()))?;
        let mut table = Table::new([
            "index",
            "name",
            "size",
            "NFA",
            "DFA",
            "contains",
            "m",
            "t*",
            "cautious",
            "m*",
            "tell-tale",
            "weak tell-tale",
        ]);
        for row in &report.languages {
            table.row(console, row, || cells(row))?;
        }
        table.flush(console)?;
        console.line(format_args!("\n{}", footer(&report).join("\n")))?;
        Ok(Exit::Done)
    }
}

fn cells(row: &LanguageReport) -> [String; 12] {
    let number = |quantity: &Option<Quantity>| or_dash(quantity.as_ref().map(size));
    [
        row.index.to_string(),
        cell(&row.name),
        size(&row.size),
        or_dash(row.nfa_states),
        row.dfa_states.map_or_else(|| "too large".into(), |states| states.to_string()),
        indices(&row.contains),
        number(&row.m),
        number(&row.t_star),
        number(&row.t_cautious),
        number(&row.m_pareto),
        tell_tale(row.tell_tale.as_deref(), row.tell_tale_smallest),
        tell_tale(row.weak_tell_tale.as_deref(), row.weak_tell_tale_smallest),
    ]
}

fn tell_tale(strings: Option<&[String]>, smallest: bool) -> String {
    let Some(strings) = strings else { return "-".into() };
    let mut shown: Vec<String> = strings.iter().take(STRINGS_SHOWN).map(|string| cell(string)).collect();
    if strings.len() > STRINGS_SHOWN {
        shown.push(format!("{} more", strings.len() - STRINGS_SHOWN));
    }
    format!("{{{}}}{}", shown.join(", "), if smallest { "" } else { "?" })
}

fn footer(report: &Report) -> Vec<String> {
    let rows = &report.languages;
    let those = |test: &dyn Fn(&LanguageReport) -> bool| {
        rows.iter().filter(|row| test(row)).map(|row| row.index).collect::<Vec<_>>()
    };
    let empty = RoughSize::Exact(0.into());
    let mut lines = vec![
        format!("Closure dimension: {}", size(&report.closure_dimension)),
        format!("Feedback dimension: {}", size(&report.feedback_dimension)),
        format!("Noisy closure dimension, for noise {}: {}", report.noise, size(&report.noisy_dimension)),
    ];
    for row in rows.iter().filter(|row| !row.m_languages.is_empty()) {
        lines.push(format!(
            "m of {} is the size of the intersection of {}.",
            row.index,
            indices(&row.m_languages)
        ));
    }
    for row in rows {
        if let Some(original) = row.duplicate_of {
            lines.push(format!("{} is a duplicate of {original}.", row.index));
        }
    }
    let remarks = [
        ("Empty", those(&|row| row.size == empty)),
        (
            "Finite, so the published generators pass over them",
            those(&|row| row.is_finite() && row.size != empty),
        ),
        (
            "A tell-tale with ? is valid but perhaps not smallest",
            those(&|row| {
                (row.tell_tale.is_some() && !row.tell_tale_smallest)
                    || (row.weak_tell_tale.is_some() && !row.weak_tell_tale_smallest)
            }),
        ),
    ];
    for (remark, languages) in remarks {
        if !languages.is_empty() {
            lines.push(format!("{remark}: {}.", limitgen::text::spans(&languages)));
        }
    }
    let oracles = report.oracles;
    lines.push(format!(
        "Oracles within the limits: membership {}, inclusion {}, intersection {}.",
        oracles.membership, oracles.inclusion, oracles.intersection
    ));
    if report.infinite {
        lines.push(format!(
            "The table has the first {} languages, which give only lower bounds for the dimensions.",
            rows.len()
        ));
    }
    lines
}
