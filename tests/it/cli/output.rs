//! What goes where, and in what form.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use super::{BINARY, Folder, run};

#[test]
fn control_characters_are_written_as_json_with_one_note() {
    let ran = run(&["enumerate", r"a[\t\n\x7F\x85]|é"], "");
    assert_eq!(ran.stdout, "é\na\t\n\"a\\n\"\n\"a\\u007f\"\n\"a\\u0085\"\n");
    assert_eq!(ran.stderr.lines().count(), 1);
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    for command in [
        "enumerate '.*' --alphabet '[a-z]'",
        "generate formats dates -n 100000",
        "play rays --target 1 --rounds 100000 --json",
    ] {
        let ran = Folder::new().shell(&format!("(limitgen {command}; echo $? >&2) | head -n 1 > /dev/null"));
        assert_eq!(ran.stderr, "0\n", "{command}");
    }
}

#[test]
fn online_answers_each_example_before_the_next_arrives() {
    let mut command = Command::new(BINARY);
    command.args(["generate", "evens", "--online", "--pick", "shortest"]);
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let (mut stdin, mut lines) =
        (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    for (example, answer) in [("0\n", "2"), ("4\r\n", "6"), ("1\n\n", "3")] {
        stdin.write_all(example.as_bytes()).unwrap();
        assert_eq!(lines.next().unwrap().unwrap(), answer);
    }
    drop(stdin);
    assert!(child.wait().unwrap().success());
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let folder = Folder::new();
    for command in [
        "check formats --json",
        "audit --pairs formats",
        "check multiples --max-steps 5M",
        "audit regular --first 200",
    ] {
        let [one, many] = [1, 5]
            .map(|threads| folder.shell(&format!("RAYON_NUM_THREADS={threads} limitgen {command}")).stdout);
        assert!(one == many && !one.is_empty(), "{command}");
    }
}

#[test]
fn explanations_carry_their_evidence() {
    let explain = |patterns: &[&str]| {
        serde_json::from_str::<Value>(
            &run(&[&["count", "--json", "--explain"], patterns].concat(), "").stdout,
        )
        .unwrap()
    };
    assert_eq!(explain(&["x(ab)*y", ".*"]), json!({ "size": "infinite", "u": "x", "v": "ab", "w": "y" }));
    assert_eq!(explain(&["a+", ".*", "b+"])["conflict"], json!(["a+", "b+"]));
    assert_eq!(explain(&["[ab]", "[bc]", "[ac]"])["conflict"], Value::Null);
}

#[test]
fn stats_count_calls_and_states() {
    let stats = run(&["play", "rays", "--target", "3", "--algorithm", "exhaustive", "--stats"], "").stderr;
    assert!(
        regex::Regex::new(
            r"[1-9]\d* membership, [1-9]\d* inclusion.*[1-9]\d* cache hits\n[1-9]\d* states explored"
        )
        .unwrap()
        .is_match(&stats),
        "{stats}"
    );
}

#[test]
fn cost_shows_the_full_product_beside_the_lazy_one_and_every_algorithm() {
    let ran = run(&["cost", "words", "-n", "9", "--rounds", "3", "--json", "--max-steps", "200M"], "");
    let rows: Vec<Value> = ran.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let largest =
        |name: &str| rows.iter().rfind(|row| row["name"] == name).unwrap_or_else(|| panic!("no {name}"));
    let (lazy, full) = (largest("intersection"), largest("full product"));
    assert_eq!(
        (&lazy["answer"], &full["answer"], &full["languages"]),
        (&json!("infinite"), &json!("infinite"), &json!(9))
    );
    assert!(full["states"].as_f64().unwrap() > 50.0 * lazy["states"].as_f64().unwrap());
    assert_eq!(largest("non-uniform")["answer"], "3 valid");
    assert_eq!(largest("critical-membership")["answer"], Value::Null);
    assert_eq!(largest("critical-membership")["calls"], Value::Null);
}

#[test]
fn every_command_shows_an_example_that_runs() {
    let (folder, help) = (Folder::new(), run(&["--help"], "").stdout);
    let commands =
        help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands: Vec<&str> = commands
        .filter(|line| !line.starts_with("   "))
        .filter_map(|line| line.split_whitespace().next())
        .filter(|&name| name != "help")
        .collect();
    assert_eq!(commands.len(), 17);
    for command in commands {
        let help = run(&[command, "--help"], "").stdout;
        let example = help.split_once("Example:").unwrap().1.split_whitespace().collect::<Vec<_>>().join(" ");
        let ran = folder.shell(example.split(" | dot").next().unwrap());
        assert!(
            ran.exit == 0 && example.contains(&format!("limitgen {command}")),
            "{example}: {}",
            ran.stderr
        );
    }
    assert!(
        folder.read("limitgen.1").contains(".TH limitgen 1")
            && folder.read("limitgen.bash").contains("non-uniform")
    );
}

#[test]
fn witnesses_are_json_strings() {
    let compared = run(&["compare", r"\x001\u{7F}\u{E0001}", "b"], "").stdout;
    let explained = run(&["count", "--explain", r"\x001\u{7F}\u{E0001}"], "").stdout;
    for text in [compared.lines().nth(1).unwrap(), explained.trim_end().trim_end_matches('.')] {
        let literal = &text[text.find('"').unwrap()..];
        assert_eq!(serde_json::from_str::<String>(literal).unwrap(), "\u{0}1\u{7F}\u{E0001}");
    }
}

#[test]
fn columns_line_up_under_wide_characters() {
    let folder = Folder::new();
    folder.write(
        "f.toml",
        "[[language]]\nname = '日本語'\npattern = 'a'\n[[language]]\nname = 'abc'\npattern = 'b'",
    );
    assert_eq!(
        folder.run(&["list", "f.toml"], "").stdout,
        "index  name    size\n1      日本語  1\n2      abc     1\n"
    );
}

#[test]
fn search_finds_the_strings_of_a_built_in_family_inside_others() {
    let matching = run(&["match", "--search", "--family", "formats", "roman-numeral"], "see XIV.\nnone\n");
    assert_eq!(matching.stdout, "see XIV.\n");
}
