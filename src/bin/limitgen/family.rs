//! The options that say how a family is opened.

use std::path::{Path, PathBuf};

use clap::Args;
use limitgen::text::counted;
use limitgen::{Error, Family, FamilyFile, FileFormat, Loading, Result};

use crate::arguments::one_of;
use crate::console::Console;

/// How many notes on a family's patterns are shown.
const NOTES_SHOWN: usize = 3;

/// How a family's file is read.
#[derive(Args, Default, PartialEq)]
pub struct Reading {
    /// The format of the family's file [default: by its extension, or else a list]
    #[arg(long, value_name = "FORMAT", value_parser = one_of(FileFormat::ALL))]
    family_format: Option<FileFormat>,
    /// A file with the rules that an ABNF or grok family leaves undefined or in prose (repeatable)
    #[arg(long = "include", value_name = "FILE")]
    includes: Vec<PathBuf>,
    /// Let an ABNF rule that nests be open N times at once
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    depth: Option<u32>,
    /// Go on without the family's invalid languages
    #[arg(long)]
    skip_invalid: bool,
}

impl Reading {
    /// The part of a family that has these names, if a family is given.
    pub fn select(
        &self,
        path: Option<&Path>,
        names: &[&str],
        console: &mut Console,
    ) -> Result<Option<Family>> {
        match path {
            Some(path) => {
                self.load(path, console, |file, loading| Family::select(file, names, loading)).map(Some)
            }
            None if *self == Self::default() => Ok(None),
            None => Err(Error::input("--family-format, --include, --depth and --skip-invalid need --family")),
        }
    }

    fn load(
        &self,
        path: &Path,
        console: &mut Console,
        compile: impl FnOnce(&FamilyFile, &Loading) -> Result<Family>,
    ) -> Result<Family> {
        let (syntax, limits) = (console.syntax, console.limits.clone());
        let file = FamilyFile::read_with(path, self.family_format, &self.includes, &limits)?;
        let family =
            compile(&file, &Loading { syntax, skip_invalid: self.skip_invalid, depth: self.depth, limits })?;
        for note in family.notes().iter().take(NOTES_SHOWN) {
            console.note_at_end(note);
        }
        if let Some(more @ 1..) = family.notes().len().checked_sub(NOTES_SHOWN) {
            console.note_at_end(format_args!("there are such notes on {}", counted(more, "more pattern")));
        }
        Ok(family)
    }
}

/// Which of a family's languages take part.
#[derive(Args)]
pub struct Kept {
    #[command(flatten)]
    reading: Reading,
    /// Cut the family to its first N languages
    #[arg(long, value_name = "N")]
    first: Option<usize>,
}

impl Kept {
    /// The files that opening the family at `path` reads.
    pub fn files<'a>(&'a self, path: &'a Path) -> impl Iterator<Item = &'a Path> {
        std::iter::once(path).chain(self.reading.includes.iter().map(PathBuf::as_path))
    }

    pub fn open(&self, path: &Path, console: &mut Console) -> Result<Family> {
        let family = self.reading.load(path, console, Family::from_file)?;
        if !family.skipped().is_empty() {
            let skipped = counted(family.skipped().len(), "invalid language");
            console
                .note_at_end(format_args!("skipped {skipped}; certainty and verdicts cover only those kept"));
        }
        let Some(first) = self.first else { return Ok(family) };
        console.note_at_end(format_args!(
            "certainty and verdicts cover only the first {}",
            counted(first, "language")
        ));
        Ok(family.first(first))
    }
}
