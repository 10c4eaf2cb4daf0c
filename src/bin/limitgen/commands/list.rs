use std::path::{Path, PathBuf};

use limitgen::text::{cell, counted, size};
use limitgen::{BUILT_IN, Family, FamilyFile, FileFormat, Loading, Member, Result, analysis};
use serde_json::json;

use crate::console::{Console, Exit, Outcome};
use crate::family::Kept;
use crate::input::From;
use crate::table::Table;

/// Of an infinite family, this many are listed by default.
const USUAL: usize = 20;

/// List a family's languages with their sizes, or the built-in families
#[derive(clap::Args)]
#[command(after_help = "Example:\n  limitgen list formats --fits dates")]
pub struct List {
    /// A .toml, .abnf or .grok file, a list of patterns, or a built-in family
    family: Option<PathBuf>,
    /// List at most this many [default: all, or 20 of an infinite family]
    #[arg(short)]
    n: Option<usize>,
    /// List only the languages that hold these examples
    #[arg(long, value_name = "EXAMPLES", requires = "family")]
    fits: Option<PathBuf>,
    /// A language may miss up to N distinct examples
    #[arg(long, value_name = "N", default_value_t = 0, requires = "fits")]
    noise: u32,
    /// How many languages to try, beyond one for each example [default: the plain entries plus 1000]
    #[arg(long, value_name = "N", requires = "fits")]
    horizon: Option<usize>,
    #[command(flatten)]
    from: From,
    #[command(flatten)]
    kept: Kept,
}

impl List {
    pub fn run(self, console: &mut Console) -> Outcome {
        let Some(path) = &self.family else { return built_in(console) };
        let family = self.kept.open(path, console)?;
        let (most, is_usual_cut) = match self.n {
            Some(asked) => (asked, false),
            None => family.len()?.map_or((USUAL, true), |length| (length, false)),
        };
        let has_more = match &self.fits {
            Some(examples) => {
                let fitting = self.fitting(&family, examples, console)?;
                let members = fitting.iter().filter_map(|&index| family.get(index).transpose());
                write(&family, members.take(most), console)?;
                fitting.len() > most
            }
            None => {
                write(&family, family.members(usize::MAX).take(most), console)?;
                true
            }
        };
        if is_usual_cut && has_more {
            console.note_at_end("the family goes on; -n lists more");
        }
        Ok(Exit::Done)
    }

    fn fitting(&self, family: &Family, examples: &Path, console: &mut Console) -> Result<Vec<usize>> {
        let mut input = self.from.open_examples(Some(examples), &console.limits)?;
        let examples = input.read_all()?;
        input.require_some("examples")?;
        input.note_if_json(console);
        let last = self.horizon.unwrap_or(family.default_horizon()).saturating_add(examples.len());
        let fitting = analysis::fitting(family, last, &examples, self.noise as usize, &console.limits)?;
        if family.count_up_to(last.saturating_add(1))? > last {
            console.note_at_end(format_args!(
                "tried {} of a family that goes on; --horizon tries more",
                counted(last, "language")
            ));
        }
        Ok(fitting)
    }
}

fn write(
    family: &Family,
    members: impl Iterator<Item = Result<Member>>,
    console: &mut Console,
) -> Outcome<()> {
    let mut table = Table::new(["index", "name", "size"]);
    let listed = analysis::list(family, members, &console.limits.clone(), |row| {
        console.note_limits(&row.limits_reached);
        table.row(console, &row, || [row.index.to_string(), cell(&row.name), size(&row.size)])
    });
    // The rows before an error are results too.
    table.flush(console)?;
    listed
}

fn built_in(console: &mut Console) -> Outcome {
    let mut table = Table::new(["family", "what it shows"]);
    for &(name, text) in BUILT_IN {
        let format = if name.ends_with(".abnf") { FileFormat::Abnf } else { FileFormat::BuiltIn };
        let family = Family::from_file(&FamilyFile::new(name, text, format), &Loading::default())?;
        let description = family.description().unwrap_or_default();
        table.row(console, &json!({ "name": name, "description": description }), || {
            [name.into(), description.into()]
        })?;
    }
    table.flush(console)?;
    Ok(Exit::Done)
}
