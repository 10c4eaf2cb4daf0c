use std::path::PathBuf;

use limitgen::Family;
use limitgen::analysis::{Finding, Pair, audit, audit_pairs};
use limitgen::text::{cell, counted, literal};

use crate::console::{Console, Exit, Outcome, push_json};
use crate::family::Kept;
use crate::table::Table;

/// Find the rules of an ordered list that can never be the first to match
#[derive(clap::Args)]
#[command(after_help = "Example:\n  limitgen audit formats")]
pub struct Audit {
    /// A .toml, .abnf or .grok file, a list of patterns, or a built-in family
    family: PathBuf,
    /// Instead, say for every pair which strings they share and whether one lies in the other
    #[arg(long)]
    pairs: bool,
    #[command(flatten)]
    kept: Kept,
}

impl Audit {
    pub fn run(self, console: &mut Console) -> Outcome {
        let family = self.kept.open(&self.family, console)?;
        let rules = family.len()?.unwrap_or(0).saturating_sub(family.skipped().len());
        if self.pairs {
            pairs(&family, rules, console)?;
        } else {
            dead_rules(&family, rules, console)?;
        }
        Ok(Exit::Done)
    }
}

fn dead_rules(family: &Family, rules: usize, console: &mut Console) -> Outcome<()> {
    let progress = console.progress(rules, "rules");
    let found = audit(family, &console.limits, &|| progress.inc(1))?;
    drop(progress);
    let mut table = Table::new(["index", "name", "finding"]);
    for rule in &found {
        let finding = match &rule.finding {
            Finding::Empty => "matches nothing".into(),
            Finding::Unknown => "unknown".into(),
            Finding::Shadowed { by } => {
                let names = by
                    .iter()
                    .filter_map(|&index| family.get(index).transpose())
                    .map(|member| Ok(cell(&member?.name)));
                format!("shadowed by {}", names.collect::<limitgen::Result<Vec<_>>>()?.join(", "))
            }
        };
        table.row(console, rule, || [rule.index.to_string(), cell(&rule.name), finding])?;
        console.note_limits(&rule.limits_reached);
    }
    if !found.is_empty() {
        table.flush(console)?;
    }
    let unknown = found.iter().filter(|rule| rule.finding == Finding::Unknown).count();
    let undecided = if unknown > 0 { format!(" {unknown} could not be decided.") } else { String::new() };
    console.summary(format_args!(
        "{} of {} can never be the first to match.{undecided}",
        found.len() - unknown,
        counted(rules, "rule")
    ))
}

/// The columns are separated by tabs, since there are far too many rows to read.
fn pairs(family: &Family, rules: usize, console: &mut Console) -> Outcome<()> {
    let (json, limits, progress) = (console.json, console.limits.clone(), console.progress(rules, "rules"));
    let word = |verdict| match verdict {
        Some(true) => "yes",
        Some(false) => "no",
        None => "unknown",
    };
    let render = |pairs: Vec<Pair>| {
        let (mut lines, mut limits_reached) = (Vec::with_capacity(64 * pairs.len()), Vec::new());
        for pair in pairs {
            if json {
                push_json(&mut lines, &pair);
            } else {
                let Pair { i, j, common, i_in_j, j_in_i, both, .. } = &pair;
                let (i_in_j, j_in_i) = (word(*i_in_j), word(*j_in_i));
                let both = both.as_deref().map(literal).unwrap_or_default();
                lines.extend(format!("{i}\t{j}\t{common}\t{i_in_j}\t{j_in_i}\t{both}\n").bytes());
            }
            limits_reached.extend(pair.limits_reached);
        }
        (lines, limits_reached)
    };
    let mut header = if json { "" } else { "i\tj\tcommon\ti_in_j\tj_in_i\tboth\n" };
    audit_pairs(family, &limits, render, |(lines, limits_reached)| {
        console.note_limits(&limits_reached);
        progress.inc(1);
        progress.suspend(|| {
            console.bytes(std::mem::take(&mut header).as_bytes()).and_then(|()| console.bytes(&lines))
        })
    })
}
