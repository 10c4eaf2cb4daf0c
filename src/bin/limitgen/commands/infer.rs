use std::path::PathBuf;

use crate::console::{Console, Exit, Outcome};
use crate::input::From;

/// Write one pattern that holds some examples, and more values like them
#[derive(clap::Args)]
#[command(after_help = "Example:\n  limitgen infer orders")]
pub struct Infer {
    /// One example a line [default: standard input]
    examples: Option<PathBuf>,
    #[command(flatten)]
    from: From,
}

impl Infer {
    pub fn run(self, console: &mut Console) -> Outcome {
        let mut input = self.from.open_examples(self.examples.as_deref(), &console.limits)?;
        let examples = input.read_all()?;
        input.require_some("examples")?;
        let inferred = limitgen::infer(&examples, &console.limits)?;
        console.result(&inferred, &inferred.pattern)?;
        for note in &inferred.notes {
            console.note_at_end(format_args!("the examples have {note}, which the pattern does not check"));
        }
        input.note_if_json(console);
        Ok(Exit::Done)
    }
}
