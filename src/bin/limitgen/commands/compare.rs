use limitgen::Language;
use limitgen::text::literal;

use crate::arguments::Narrowing;
use crate::console::{Console, Exit, Outcome};

/// Say whether two languages are equal, nested, disjoint or overlapping, with least witnesses
#[derive(clap::Args)]
#[command(after_help = "Example:\n  limitgen compare '[a-m]+' '[k-z]{2,}'")]
pub struct Compare {
    /// The first pattern. Put -- before one that starts with a dash
    #[arg(value_name = "P")]
    first: String,
    /// The second pattern
    #[arg(value_name = "Q")]
    second: String,
    #[command(flatten)]
    narrowing: Narrowing,
}

impl Compare {
    pub fn run(self, console: &mut Console) -> Outcome {
        let mut parts = self.narrowing.read(&[self.first, self.second], console)?;
        let narrowing = parts.0.split_off(2).into_iter().map(|(_, language)| language);
        let narrowed =
            |side: usize| Language::all([parts.0[side].1.clone()].into_iter().chain(narrowing.clone()));
        let compared = narrowed(0)
            .compare(&narrowed(1), &console.limits.budget())
            .map_err(|error| parts.blame(error))?;
        let mut lines = vec![format!("{:?}", compared.relation).to_lowercase()];
        for (place, witness) in [
            ("in both:    ", &compared.both),
            ("only first: ", &compared.only_first),
            ("only second:", &compared.only_second),
        ] {
            if let Some(witness) = witness {
                lines.push(format!("{place} {}", literal(witness)));
            }
        }
        console.result(&compared, lines.join("\n"))?;
        Ok(Exit::Done)
    }
}
