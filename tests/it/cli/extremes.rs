//! Every numeric flag at its extremes: the command answers or refuses, and never panics or aborts.

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::Folder;

const NUMBERS: [&str; 7] =
    ["0", "1", "2", "4294967295", "4294967296", "9223372036854775807", "18446744073709551615"];
/// Work and memory stay small, so that each refusal is quick. They get their turn in the last command.
const SMALL_LIMITS: &str = "--max-steps 300K --max-memory 20Mi";
const OTHER_LIMITS: [&str; 3] = ["--max-nesting", "--max-pattern", "--max-line"];
const NESTS: &str = "nest = \"(\" *nest \")\"\n";

/// A command, and its numeric flags. Output without end is cut off by the reader.
const COMMANDS: [(&str, &[&str]); 22] = [
    ("generate shapes five.txt", &["-n", "--horizon", "--noise", "--seed", "--first"]),
    ("generate rays five.txt", &["-n", "--horizon", "--noise", "--seed", "--first"]),
    ("generate slide five.txt --algorithm pareto", &["-n", "--horizon", "--noise", "--first"]),
    ("generate rays five.txt --algorithm noisy --online", &["--horizon", "--noise", "--first"]),
    ("generate slide five.txt --algorithm representative --group 1.*", &["--tolerance", "--noise"]),
    ("list rays", &["-n", "--first"]),
    ("list rays --fits five.txt", &["-n", "--horizon", "--noise", "--first"]),
    ("check rays", &["--noise", "--first"]),
    ("audit rays", &["--first"]),
    (
        "play rays --adversary delay --algorithm noisy,identify-feedback --json",
        &["--target", "--rounds", "--horizon", "--noise"],
    ),
    (
        "play slide --target 3 --adversary random --algorithm uniform --json",
        &["--rounds", "--noise", "--seed", "--first"],
    ),
    (
        "play slide --target all --adversary race --algorithm vote,patient",
        &["--rounds", "--noise", "--first", "--horizon"],
    ),
    ("play rays --adversary random --algorithm vote --seeds 2", &["--target", "--seed", "--horizon"]),
    ("play --adversary membership --json", &["--rounds", "--horizon", "--noise"]),
    ("cost rays", &["-n", "--rounds", "--seed", "--first"]),
    ("list nests.abnf", &["--depth"]),
    ("pattern a+", &["--min-length", "--max-length"]),
    ("count a+", &["--min-length", "--max-length"]),
    ("enumerate [ab]+", &["-n", "--skip", "--min-length", "--max-length"]),
    ("sample [ab]+", &["-n", "--seed", "--min-length", "--max-length"]),
    ("score [0-9]+ five.txt", &["--seed", "--min-length", "--max-length"]),
    ("generate slide five.txt", &["--max-steps", "--max-memory"]),
];

fn assert_survives(folder: &Folder, command: &str) {
    let limits =
        if command.contains("--max-steps") || command.contains("--max-memory") { "" } else { SMALL_LIMITS };
    let ran = folder.shell(&format!("set -f; ulimit -d 1000000; (limitgen {command} {limits}; echo $? > status) | head -c 1000 > /dev/null"));
    let status = folder.read("status");
    assert!(["0", "1", "2", "3"].contains(&status.trim()), "{command}: exit {status}{}", ran.stderr);
}

fn with_target(command: String) -> String {
    if command.starts_with("play rays") && !command.contains("--target") {
        command + " --target 2"
    } else {
        command
    }
}

#[test]
fn each_flag_at_its_least_and_greatest() {
    let folder = Folder::new();
    folder.write("five.txt", "5\n").write("nests.abnf", NESTS);
    for (command, flags) in COMMANDS {
        for flag in flags {
            let greatest = if *flag == "--noise" { NUMBERS[3] } else { NUMBERS[6] };
            for number in [NUMBERS[0], greatest] {
                assert_survives(&folder, &with_target(format!("{command} {flag} {number}")));
            }
        }
    }
}

#[test]
fn flags_at_their_extremes_together() {
    let (folder, mut random) = (Folder::new(), Xoshiro256PlusPlus::seed_from_u64(2024));
    folder.write("five.txt", "5\n").write("nests.abnf", NESTS);
    for (command, flags) in COMMANDS.repeat(3) {
        let mut line = command.to_owned();
        for flag in flags.iter().chain(&OTHER_LIMITS) {
            if random.random_bool(if OTHER_LIMITS.contains(flag) { 0.1 } else { 0.6 }) {
                line += &format!(" {flag} {}", NUMBERS.choose(&mut random).unwrap());
            }
        }
        assert_survives(&folder, &with_target(line));
    }
}
