use std::io::IsTerminal;
use std::path::PathBuf;

use limitgen::session::Hint;
use limitgen::{Algorithm, Error, Language, Options, Session};

use crate::arguments::{Running, algorithms, resolve};
use crate::console::{Console, Exit, Failure, Outcome};
use crate::family::Kept;
use crate::flags::flag;
use crate::input::{From, Input};
use crate::swapped;

/// Write new strings of the unknown language that some examples come from
#[derive(clap::Args)]
#[command(after_help = "Example:\n  limitgen generate --examples orders -n 5")]
pub struct Generate {
    /// A .toml, .abnf or .grok file, a list of patterns, or a built-in family
    #[arg(default_value = "shapes")]
    family: PathBuf,
    /// One example a line [default: standard input]
    examples: Option<PathBuf>,
    /// The same, for use without FAMILY
    #[arg(long = "examples", value_name = "FILE", conflicts_with = "examples")]
    named_examples: Option<PathBuf>,
    /// How many strings to write
    #[arg(short, default_value_t = 10, conflicts_with = "online")]
    n: usize,
    /// Write one string after each example, until they end
    #[arg(long)]
    online: bool,
    /// Write only strings that are proved right, and stop when those run out
    #[arg(long)]
    certain: bool,
    /// Write only strings of this pattern (repeatable)
    #[arg(long, value_name = "P", allow_hyphen_values = true)]
    matching: Vec<String>,
    /// Write no string of this pattern (repeatable)
    #[arg(long, value_name = "P", allow_hyphen_values = true)]
    except: Vec<String>,
    /// Which generator to run
    #[arg(long, default_value = "cautious", value_parser = algorithms(false))]
    algorithm: Algorithm,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    from: From,
    #[command(flatten)]
    kept: Kept,
}

impl Generate {
    pub fn run(mut self, console: &mut Console) -> Outcome {
        self.examples = self.examples.or(self.named_examples.take());
        swapped::check_family_comes_first(&self.family, self.examples.as_deref())?;
        let hint = swapped::hint_if_family_may_be_examples(&self.family, self.examples.as_deref());
        if let Some(hint) = hint.as_ref().filter(|_| std::io::stdin().is_terminal()) {
            console.note(format_args!("note: {hint}"));
            return self.generate(console);
        }
        let outcome = self.generate(console);
        if let (Err(Failure::Error(Error::Input(_) | Error::InvalidLanguages(_))), Some(hint)) =
            (&outcome, hint)
        {
            console.note_at_end(hint);
        }
        outcome
    }

    fn generate(&self, console: &mut Console) -> Outcome {
        let family = self.kept.open(&self.family, console).inspect_err(|_| self.note_if_swapped(console))?;
        let options = Options {
            certain_only: self.certain,
            matching: self.wanted(console)?,
            ..self.running.options(Some(&family), console)?
        };
        if options.groups.is_some() && self.algorithm != Algorithm::Representative {
            return Err(Error::input("--group has an effect only with --algorithm representative").into());
        }
        let mut session = Session::new(&family, self.algorithm, &options)?;
        let mut examples = self.from.open_examples(self.examples.as_deref(), &console.limits)?;
        let wrote_all = if self.online {
            write_after_each(&mut session, &mut examples, console)?
        } else {
            write_after_all(self.n, &mut session, &mut examples, console)?
        };
        console.calls = Some(session.calls());
        console.flush()?;
        let summary = session.summary()?;
        console.summary(summary.describe(flag))?;
        if summary.hint != Some(Hint::Quotes) {
            examples.note_if_json(console);
        }
        if wrote_all {
            return Ok(Exit::Done);
        }
        if summary.nothing_fits() {
            self.note_if_swapped(console);
            return Ok(if summary.goes_on { Exit::Limit } else { Exit::TooFew });
        }
        let kind = if self.certain { "certain" } else { "new" };
        let narrowed = if options.matching.is_some() { " within --matching and --except" } else { "" };
        if self.online {
            console.note(format_args!("Some rounds had no {kind} string{narrowed}."));
        } else {
            console.note(format_args!("`{}` has no more {kind} strings{narrowed}.", self.algorithm));
        }
        Ok(Exit::TooFew)
    }

    /// What `--matching` and `--except` leave, if either is given.
    fn wanted(&self, console: &mut Console) -> limitgen::Result<Option<Language>> {
        let mut parts = Vec::new();
        for text in &self.matching {
            parts.push(resolve(text, None, console)?);
        }
        for text in &self.except {
            parts.push(!&resolve(text, None, console)?);
        }
        Ok((!parts.is_empty()).then(|| Language::all(parts)))
    }

    fn note_if_swapped(&self, console: &mut Console) {
        if let Some(hint) =
            swapped::hint_if_lists_fit_swapped(&self.family, self.examples.as_deref(), &self.from)
        {
            console.note_at_end(hint);
        }
    }
}

/// Returns whether every example got a string.
fn write_after_each(session: &mut Session, examples: &mut Input, console: &mut Console) -> Outcome<bool> {
    let mut wrote_all = true;
    while let Some((line, example)) = examples.next()? {
        session.observe_line(line, example);
        wrote_all &= write_one(session, console)?;
        if examples.may_wait() {
            console.flush()?;
        }
    }
    examples.require_some("examples")?;
    Ok(wrote_all)
}

/// Returns whether there were `count` strings.
fn write_after_all(
    count: usize,
    session: &mut Session,
    examples: &mut Input,
    console: &mut Console,
) -> Outcome<bool> {
    while let Some((line, example)) = examples.next()? {
        session.observe_line(line, example);
    }
    examples.require_some("examples")?;
    for _ in 0..count {
        if !write_one(session, console)? {
            return Ok(false);
        }
    }
    Ok(true)
}

fn write_one(session: &mut Session, console: &mut Console) -> Outcome<bool> {
    let generated = match session.generate() {
        // If nothing in scope fits, the summary names this limit beside the other ways to go on.
        Err(Error::Limit(limit))
            if session.limits_reached().contains(&limit)
                && session.summary().is_ok_and(|summary| summary.nothing_fits() && summary.goes_on) =>
        {
            None
        }
        generated => generated?,
    };
    match generated {
        Some(generated) if console.json => console.value(&generated)?,
        Some(generated) => console.string(&generated.string)?,
        None => return Ok(false),
    }
    Ok(true)
}
