use std::path::{Path, PathBuf};

use limitgen::game::{
    Adversary, Entrant, Game, GameResult, MembershipGame, Rules, Standing, Strategy, Sweep, SweepResult, Turn,
};
use limitgen::oracle::Calls;
use limitgen::pictures::{GamePage, sweep_page};
use limitgen::text::{cell, indices, or_dash};
use limitgen::{Algorithm, Error, Family, Member, Result};
use serde_json::json;

use crate::arguments::{Running, algorithms, one_of};
use crate::console::{Console, Exit, Outcome};
use crate::family::Kept;
use crate::input::{From, Input};
use crate::output_file::OutputFile;
use crate::table::Table;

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
    /// The name or the index of the language that the inputs come from. Repeat it, or give `all`, for one table of many games
    #[arg(long = "target", value_name = "T", allow_hyphen_values = true)]
    targets: Vec<String>,
    /// Play each target this many times, with seeds that count up from --seed, for one table
    #[arg(long, value_name = "N", conflicts_with = "inputs")]
    seeds: Option<usize>,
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
    /// Also write a page with pictures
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
        let Some(path) = self.family.as_ref().filter(|_| !self.targets.is_empty()) else {
            return Err(Error::input(
                "play needs a FAMILY and a --target, as in `limitgen play slide --target 3`",
            )
            .into());
        };
        let files_read: Vec<&Path> = self.kept.files(path).chain(self.inputs.as_deref()).collect();
        let report_file =
            self.report.as_ref().map(|report| OutputFile::new(report, &files_read, console)).transpose()?;
        let family = self.kept.open(path, console)?;
        let rules =
            Rules { options: self.running.options(Some(&family), console)?, no_repeat: self.no_repeat };
        let origin = path.display().to_string();
        let (targets, is_all) = self.find_targets(&family, console)?;
        if let ([target], false, None) = (targets.as_slice(), is_all, self.seeds) {
            let report = report_file.map(|file| (file, GamePage::new(&origin, &family, target)));
            return self.one_game(Game::new(&family, target, &rules)?, strategy, report, console);
        }
        if self.inputs.is_some() {
            return Err(Error::input("--inputs are those of one --target").into());
        }
        let (seeds, rounds) = (self.seeds.unwrap_or(1), self.rounds.unwrap_or(Game::USUAL_ROUNDS));
        let sweep = Sweep { family, targets, seeds, rounds, strategy, rules };
        let result = self.many_games(&sweep, console)?;
        if let Some(file) = report_file {
            file.write(&sweep_page(&origin, &sweep, &result))?;
        }
        Ok(())
    }

    /// The targets, and whether they were asked for as `all`. A language of that name comes first.
    fn find_targets(&self, family: &Family, console: &Console) -> Result<(Vec<Member>, bool)> {
        if self.targets.iter().any(|target| target == "all") && family.named("all")?.is_none() {
            return Ok((Sweep::all_targets(family, &console.limits)?, true));
        }
        Ok((self.targets.iter().map(|target| family.find(target)).collect::<Result<_>>()?, false))
    }

    fn entrants(&self) -> Vec<Entrant> {
        let named =
            if self.algorithms.is_empty() { &[Algorithm::default()] } else { self.algorithms.as_slice() };
        named.iter().copied().map(Entrant::BuiltIn).collect()
    }

    fn many_games(&self, sweep: &Sweep, console: &mut Console) -> Outcome<SweepResult> {
        let entrants = self.entrants();
        let progress =
            console.progress(sweep.seeds.saturating_mul(sweep.targets.len() * entrants.len()), "games");
        let result = sweep.play(&entrants, || progress.inc(1))?;
        drop(progress);
        let mut table = Table::new(Standing::COLUMNS);
        for player in &result.players {
            table.row(console, player, || player.cells())?;
            console.note_limits(&player.limits_reached);
        }
        table.flush(console)?;
        let games = result.players.iter().flat_map(|player| &player.results);
        console.calls = Some(games.map(|game| game.result.calls).sum());
        result.remarks.iter().try_for_each(|remark| console.summary(remark))?;
        Ok(result)
    }

    fn one_game(
        &self,
        mut game: Game,
        strategy: Strategy,
        mut report: Option<(OutputFile, GamePage)>,
        console: &mut Console,
    ) -> Outcome<()> {
        self.entrants().iter().try_for_each(|entrant| entrant.join(&mut game))?;
        let rounds =
            self.rounds.unwrap_or(if self.inputs.is_some() { usize::MAX } else { Game::USUAL_ROUNDS });
        let mut source = match &self.inputs {
            Some(inputs) => Source::File(self.from.open_examples(Some(inputs), &console.limits)?),
            None => Source::Adversary(strategy.build(&game, rounds)?),
        };

        let mut table = Table::new(["round", "input", "algorithm", "kept", "skipped", "output", "verdict"]);
        let mut play_all = || -> Outcome<()> {
            for _ in 0..rounds {
                let Some(turns) = source.play_round(&mut game)? else { break };
                for (place, turn) in turns.iter().enumerate() {
                    table.row(console, turn, || cells(turn, place))?;
                    if let Some((_, page)) = &mut report {
                        page.add(turn);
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
        if let Some((file, page)) = report {
            file.write(&page.finish(&results, &remarks))?;
        }
        Ok(())
    }

    fn on_made_up_languages(self, console: &mut Console) -> Outcome<()> {
        if self.family.is_some()
            || !self.targets.is_empty()
            || self.seeds.is_some()
            || self.report.is_some()
            || self.algorithms.len() > 1
        {
            let message = "the membership adversary makes up two languages to beat one --algorithm, so it takes no family, --target, --seeds or --report";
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
        console.result(&value, result.conclusion())?;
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
fn cells(turn: &Turn, place: usize) -> [String; 7] {
    let once = |text: String| if place == 0 { text } else { String::new() };
    let output = or_dash(turn.output.as_deref().map(cell));
    [
        once(turn.round.to_string()),
        once(cell(&turn.input)),
        turn.algorithm.clone(),
        turn.describe_kept(),
        indices(&turn.skipped),
        output,
        turn.verdict(),
    ]
}
