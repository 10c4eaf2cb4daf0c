//! A limit that cuts an answer short is named, with the flag that raises it. It never passes for an answer.

use super::Folder;

const HARD: &str = "[ab]{0,30}a[ab]{30}";

fn nested_patterns() -> String {
    (2..=150).rev().map(|most| format!("x{{1,{most}}}\n")).collect()
}

#[test]
fn the_tightest_language_is_named_only_if_all_were_compared() {
    let folder = Folder::new();
    folder.write("nested.txt", nested_patterns());
    let whole = folder.run(&["generate", "nested.txt", "-n", "1"], "x\n");
    assert!(whole.stderr.contains("The tightest: \"line 149\".\n"), "{}", whole.stderr);
    let short = folder.run(&["generate", "nested.txt", "-n", "1", "--max-steps", "2M"], "x\n");
    assert!(
        !short.stderr.contains("The tightest:") && short.stderr.contains("--max-steps"),
        "{}",
        short.stderr
    );
}

#[test]
fn certain_strings_do_not_run_out_as_examples_grow() {
    let folder = Folder::new();
    folder.write("f.toml", "[[language]]\nfor.w = '[0-9]*'\npattern = '${w}[0-9]*'");
    let examples: String = (0..4000u64).map(|n| format!("77{}\n", n * 2_654_435_761 % 100_000_007)).collect();
    let ran = folder.run(&["generate", "f.toml", "--certain", "-n", "3"], &examples);
    assert!(
        ran.exit == 0 && ran.stdout.lines().filter(|line| line.starts_with("77")).count() == 3,
        "{}",
        ran.stderr
    );
    let starved = folder
        .run(&["generate", "f.toml", "--certain", "--horizon", "0", "--max-steps", "20K"], "771\n772\n");
    assert!(starved.exit == 3 && starved.stderr.contains("--max-steps"), "{}", starved.stderr);
}

#[test]
fn every_command_names_the_limit_that_cut_it_short() {
    let folder = Folder::new();
    folder.write("hard.txt", format!("[ab]*a[ab]{{30}}|b+\n{HARD}\n[ab]*(aa|ab)[ab]{{29}}|bb+\n"));
    folder.write("out.txt", "a".repeat(31));
    for command in [
        "list hard.txt",
        "audit hard.txt --pairs",
        "check hard.txt",
        "cost hard.txt --rounds 0",
        &format!("score {HARD} out.txt"),
        "play hard.txt --target 3 --rounds 2 --algorithm non-uniform",
    ] {
        for (limit, other) in [("--max-steps 4M", "--max-memory"), ("--max-memory 2Mi", "")] {
            let ran = folder.run(&format!("{command} {limit}").split(' ').collect::<Vec<_>>(), "");
            let flag = limit.split(' ').next().unwrap();
            assert!(
                ran.exit == 0 && ran.stderr.contains(flag),
                "{command} {limit}: exit {}: {}",
                ran.exit,
                ran.stderr
            );
            assert!(other.is_empty() || !ran.stderr.contains(other), "{command} {limit}: {}", ran.stderr);
        }
    }
}

#[test]
fn a_scope_that_passes_the_memory_stops_growing_and_says_so() {
    let script =
        "ulimit -d 200000; echo 5 | limitgen generate rays -n 1 --horizon 1000000 --max-memory 20Mi --json";
    let ran = Folder::new().shell(script);
    assert!(ran.exit == 0 && ran.stdout.contains("\"certain\":true"), "{}", ran.stderr);
    assert!(
        ran.stderr.contains("--max-memory raises it") && !ran.stderr.contains("--horizon"),
        "{}",
        ran.stderr
    );
}

#[test]
fn cost_says_why_rows_are_missing() {
    let folder = Folder::new();
    folder.write("apart.txt", "a+\nb+\nc+\n").write("one.txt", "a+\n");
    assert!(
        folder
            .run(&["cost", "apart.txt", "--rounds", "0"], "")
            .stderr
            .contains("1 of 3 languages were found to share")
    );
    let endless = folder.run(&["cost", "one.txt", "--rounds", "1000000000", "--max-steps", "1M"], "");
    assert_eq!(endless.stdout.matches("over budget").count(), 15, "{}", endless.stdout);
}

#[test]
fn a_list_that_is_too_long_to_check_is_not_called_unidentifiable() {
    let ran = Folder::new().run(&["check", "rays", "--first", "18446744073709551615", "--json"], "");
    assert!(ran.stdout.contains("\"identifiable\":\"yes\""), "{}", ran.stdout);
}

#[test]
fn refusals_do_not_depend_on_the_number_of_threads() {
    let patterns: Vec<String> = (6..14).map(|n| format!("[ab]{{0,{n}}}a[ab]{{{n}}}")).collect();
    let limits = limitgen::Limits { memory: 1 << 20, ..Default::default() };
    let sizes = || {
        let (family, mut sizes) = (crate::support::list(&patterns), Vec::new());
        let listed = limitgen::analysis::list(&family, family.members(usize::MAX), &limits, |row| {
            sizes.push(row.size.to_string());
            Ok::<_, limitgen::Error>(())
        });
        listed.map(|()| sizes).unwrap()
    };
    let on = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(sizes);
    let alone = on(1);
    assert_eq!((alone[0].as_str(), alone[7].as_str()), ("8128", "finite"));
    assert_eq!(alone, on(8));
}

#[test]
fn verdicts_that_are_too_costly_do_not_end_a_game() {
    let folder = Folder::new();
    folder.write("wide.txt", (20..40).map(|n| format!("[ab]*a[ab]{{{n}}}\n")).collect::<String>());
    folder.write("in.txt", "a".repeat(50));
    let ran =
        folder.shell("limitgen play wide.txt --target 20 --inputs in.txt --pick similar --max-steps 3M");
    assert!(ran.exit == 0 && ran.stdout.contains("right"), "{}", ran.stderr);
}
