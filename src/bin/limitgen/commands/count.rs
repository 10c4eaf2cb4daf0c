use limitgen::text::{literal, quoted};
use limitgen::{Budget, Extent, Finiteness, Language, Result};
use serde_json::{Value, json};

use crate::arguments::{Parts, Patterns};
use crate::console::{Console, Exit, Outcome};

/// Count the strings that some patterns share
#[derive(clap::Args)]
#[command(after_help = "Example:\n  limitgen count '[a-z0-9]{8}' '.*[0-9].*'")]
pub struct Count {
    /// Say why: a cycle if there are infinitely many, two patterns that conflict if there are none
    #[arg(long)]
    explain: bool,
    #[command(flatten)]
    patterns: Patterns,
}

impl Count {
    pub fn run(self, console: &mut Console) -> Outcome {
        let parts = self.patterns.read(console)?;
        let language = parts.language();
        let mut text =
            language.size(&console.limits.budget()).map_err(|error| parts.blame(error))?.to_string();
        let mut answer = json!({ "size": text });
        if self.explain {
            let reason = explain(&language, &parts, &mut answer, &console.limits.budget())
                .map_err(|error| parts.blame(error))?;
            text = format!("{text}\n{reason}");
        }
        console.result(&answer, text)?;
        Ok(Exit::Done)
    }
}

/// Adds the evidence to `answer`, and returns it in words.
fn explain(language: &Language, parts: &Parts, answer: &mut Value, budget: &Budget) -> Result<String> {
    Ok(match language.extent(budget)? {
        Extent::Infinite(pump) => {
            let [u, v, w] = [&pump.u, &pump.v, &pump.w].map(|part| literal(part));
            (answer["u"], answer["v"], answer["w"]) = (pump.u.into(), pump.v.into(), pump.w.into());
            format!("u vⁿ w is in it for every n, with u = {u}, v = {v} and w = {w}.")
        }
        Extent::Finite(example) => {
            answer["example"] = json!(example);
            format!("No cycle leads on to a string. One of the strings is {}.", literal(&example))
        }
        Extent::Empty => {
            let conflict = conflict(parts, budget)?;
            answer["conflict"] = json!(conflict);
            match conflict.as_deref() {
                Some([alone]) => format!("{} has no string.", quoted(alone)),
                Some([first, second]) => format!("{} and {} share no string.", quoted(first), quoted(second)),
                _ => "Any two of the patterns share a string; it takes more of them to leave none.".into(),
            }
        }
    })
}

/// One part that is empty, or else two that share nothing.
fn conflict<'a>(Parts(parts): &'a Parts, budget: &Budget) -> Result<Option<Vec<&'a str>>> {
    let alone = parts.iter().map(|part| vec![part]);
    let pairs = (0..parts.len())
        .flat_map(|later| parts[..later].iter().map(move |earlier| vec![earlier, &parts[later]]));
    for few in alone.chain(pairs) {
        if Language::finiteness_of(few.iter().map(|(_, language)| language), budget)? == Finiteness::Empty {
            return Ok(Some(few.iter().map(|(text, _)| text.as_str()).collect()));
        }
    }
    Ok(None)
}
