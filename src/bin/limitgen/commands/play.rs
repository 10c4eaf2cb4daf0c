use std::path::{Path, PathBuf};

use limitgen::game::{Adversary, Game, GameResult, MembershipGame, Rules, Strategy, Turn};
use limitgen::oracle::Calls;
use limitgen::{Algorithm, Error, Result};
use serde_json::json;

use crate::arguments::{Running, algorithms, one_of};
use crate::console::{Console, Exit, Outcome};
use crate::family::Kept;
use crate::input::{From, Input};
use crate::output_file::OutputFile;
use crate::pictures::report::Report;
use crate::table::{Table, cell, indices, or_dash};
use crate::verdict::{conclusion, verdict};

#[derive(Clone, Copy)]
enum Opponent {
    Enumerating(Strategy),
    Membership,
}

fn opponents() -> impl Iterator<Item = (&'static str, Opponent)> {
    Strategy::ALL
        .into_iter()
        .map(|(name, strategy)| (name, Opponent::Enumerating(strategy)))
        .chain([("membership", Opponent::Membership)])
}

/// Play the game: an adversary shows strings of a target, and a referee judges each answer
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  limitgen play zero --target naturals --adversary delay --algorithm critical --algorithm non-uniform"
)]
pub struct Play {
    /// A .toml, .abnf or .grok file, a list of patterns, or a built-in family
    family: Option<PathBuf>,
    /// The name or the index of the language that the inputs come from
    #[arg(long, value_name = "T", allow_hyphen_values = true)]
    target: Option<String>,
    /// Who plays. Repeat it to play the same inputs side by side [default: cautious]
    #[arg(long = "algorithm", value_name = "ALGORITHM", value_parser = algorithms(true), value_delimiter = ',')]
    algorithms: Vec<Algorithm>,
    /// Who chooses the inputs. `membership` makes up its own two languages, so takes no family
    #[arg(long, default_value = "shortlex", value_parser = one_of(opponents()))]
    adversary: Opponent,
    /// Take the inputs from this file instead; - is standard input
    #[arg(long, value_name = "FILE", conflicts_with = "adversary")]
    inputs: Option<PathBuf>,
    /// How many rounds to play [default: 20, or all of --inputs]
    #[arg(long, value_name = "N")]
    rounds: Option<usize>,
    /// Generators may not repeat their own outputs
    #[arg(long)]
    no_repeat: bool,
    /// Also write a page with pictures of the game
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    from: From,
    #[command(flatten)]
    kept: Kept,
}

/// Where the inputs of a game come from.
enum Source {
    File(Input),
    Adversary(Box<dyn Adversary>),
}

impl Source {
    fn play_round(&mut self, game: &mut Game) -> Result<Option<Vec<Turn>>> {
        let inputs = match self {
            Self::Adversary(adversary) => return game.round(adversary.as_mut()),
            Self::File(inputs) => inputs,
        };
        let Some((line, input)) = inputs.next()? else {
            inputs.require_some("inputs")?;
            return Ok(None);
        };
        match game.show(input) {
            Err(error) if !error.is_limit() => Err(error.about(inputs.place(line))),
            turns => turns.map(Some),
        }
    }

    /// Passes its notes to the console, and returns its remarks on the game.
    fn finish(self, console: &mut Console) -> Vec<String> {
        match self {
            Self::File(inputs) => {
                inputs.note_if_json(console);
                Vec::new()
            }
            Self::Adversary(adversary) => {
                console.note_limits(adversary.limits_reached());
                adversary.remarks()
            }
        }
    }
}

impl Play {
    pub fn run(self, console: &mut Console) -> Outcome {
        match self.adversary {
            Opponent::Enumerating(strategy) => self.on_family(strategy, console)?,
            Opponent::Membership => self.on_made_up_languages(console)?,
        }
        Ok(Exit::Done)
    }

    fn on_family(self, strategy: Strategy, console: &mut Console) -> Outcome<()> {
        let (Some(path), Some(target)) = (&self.family, &self.target) else {
            return Err(Error::input(
                "play needs a FAMILY and a --target, as in `limitgen play slide --target 3`",
            )
            .into());
        };
        let files_read: Vec<&Path> = self.kept.files(path).chain(self.inputs.as_deref()).collect();
        let report_file =
            self.report.as_ref().map(|report| OutputFile::new(report, &files_read, console)).transpose()?;
        let family = self.kept.open(path, console)?;
        let target = family.find(target)?;
        let rules =
            Rules { options: self.running.options(Some(&family), console)?, no_repeat: self.no_repeat };
        let mut game = Game::new(&family, &target, &rules)?;
        let players =
            if self.algorithms.is_empty() { &[Algorithm::Cautious] } else { self.algorithms.as_slice() };
        for &algorithm in players {
            game.add_algorithm(algorithm)?;
        }
        let rounds =
            self.rounds.unwrap_or(if self.inputs.is_some() { usize::MAX } else { Game::USUAL_ROUNDS });
        let mut source = match &self.inputs {
            Some(inputs) => Source::File(self.from.open_examples(Some(inputs), &console.limits)?),
            None => Source::Adversary(strategy.build(&game, rounds)?),
        };

        let mut report =
            report_file.as_ref().map(|_| Report::new(&path.display().to_string(), &family, &target));
        let mut table = Table::new(["round", "input", "algorithm", "kept", "skipped", "output", "verdict"]);
        let mut play_all = || -> Outcome<()> {
            for _ in 0..rounds {
                let Some(turns) = source.play_round(&mut game)? else { break };
                for (player, turn) in turns.iter().enumerate() {
                    table.row(console, turn, || cells(turn, player))?;
                    if let Some(report) = &mut report {
                        report.add(player, turn);
                    }
                }
                if matches!(&source, Source::File(inputs) if inputs.may_wait()) {
                    console.flush()?;
                }
            }
            Ok(())
        };
        // The rounds before an error are results too.
        let played = play_all();
        table.flush(console)?;
        let remarks = source.finish(console);
        played?;

        let results = game.results()?;
        write_results(&results, &remarks, console)?;
        if let (Some(file), Some(report)) = (report_file, report) {
            file.write(&report.page(&results, &remarks))?;
        }
        Ok(())
    }

    fn on_made_up_languages(self, console: &mut Console) -> Outcome<()> {
        if self.family.is_some()
            || self.target.is_some()
            || self.report.is_some()
            || self.algorithms.len() > 1
        {
            let message = "the membership adversary makes up two languages to beat one --algorithm, so it takes no family, --target or --report";
            return Err(Error::input(message).into());
        }
        let algorithm = self.algorithms.first().copied().unwrap_or(Algorithm::CriticalMembership);
        let mut game = MembershipGame::new(algorithm, &self.running.options(None, console)?)?;
        let mut table = Table::new(["round", "input", "queries", "output", "wrong for"]);
        for _ in 0..self.rounds.unwrap_or(Game::USUAL_ROUNDS) {
            let turn = game.round()?;
            let output = turn.output.as_deref().map_or_else(|| "no output".into(), cell);
            let cells = [
                turn.round.to_string(),
                cell(&turn.input),
                turn.queries.to_string(),
                output,
                indices(&turn.wrong_for),
            ];
            table.row(console, &turn, || cells)?;
        }
        let result = game.result();
        if console.json {
            return console.value(&result);
        }
        table.flush(console)?;
        let replay = format!(
            "To replay it, save the family below and play it with --target {} and the inputs above as --inputs.",
            result.target
        );
        console.line(format_args!(
            "\n{}\n{replay}\n\n{}",
            result.claim.replace(". ", ".\n"),
            result.family.trim_end()
        ))
    }
}

fn write_results(results: &[GameResult], remarks: &[String], console: &mut Console) -> Outcome<()> {
    console.calls = Some(results.iter().map(|result| result.calls).sum::<Calls>());
    if !console.json {
        console.line("")?;
    }
    for result in results {
        let mut value = json!(result);
        value["remarks"] = json!(remarks);
        console.result(&value, conclusion(result))?;
        console.note_limits(&result.limits_reached);
    }
    if !console.json {
        for remark in remarks {
            console.line(remark)?;
        }
    }
    Ok(())
}

/// The round and the input are shown only beside the first player.
fn cells(turn: &Turn, player: usize) -> [String; 7] {
    let once = |text: String| if player == 0 { text } else { String::new() };
    let kept = if turn.closure { "closure".into() } else { indices(&turn.kept) };
    let output = or_dash(turn.output.as_deref().map(cell));
    [
        once(turn.round.to_string()),
        once(cell(&turn.input)),
        turn.algorithm.clone(),
        kept,
        indices(&turn.skipped),
        output,
        verdict(turn),
    ]
}
