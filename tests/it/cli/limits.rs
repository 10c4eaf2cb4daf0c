//! Each limit refuses with exit 3 and names its flag, within a cap on memory.

use limitgen::{Budget, Language, Limits};

use super::Folder;
use crate::support::{first, language, toml};

/// In KiB. Reserved memory runs well above the 1.5 GiB that may be resident.
const CAP: usize = 3 << 20;

fn assert_refused(folder: &Folder, command: &str, flag: &str, subject: &str) {
    let ran = folder.shell(&format!("ulimit -d {CAP}; limitgen {command}"));
    assert!(
        ran.exit == 3 && ran.stderr.contains(flag) && ran.stderr.contains(subject),
        "{command:.99}: exit {}: {:.500}",
        ran.exit,
        ran.stderr
    );
}

#[test]
fn the_default_limits_on_input() {
    let folder = Folder::new();
    folder
        .write("deep.txt", format!("{}a{}", "(".repeat(5000), ")".repeat(5000)))
        .write("long.txt", "a".repeat((1 << 20) + 1))
        .write("line.txt", "a".repeat((16 << 20) + 1));
    let doubling: String = (0..60).map(|n| format!("r{} = '${{r{n}}}${{r{n}}}'\n", n + 1)).collect();
    folder
        .write("doubling.toml", format!("[define]\nr0 = 'a'\n{doubling}[[language]]\npattern = '${{r60}}'"));
    assert_refused(&folder, "list deep.txt", "--max-nesting", "deep.txt:1");
    assert_refused(&folder, "list long.txt", "--max-pattern", "long.txt:1");
    assert_refused(&folder, "list doubling.toml", "--max-pattern", "doubling.toml:");
    assert_refused(&folder, "match a line.txt", "--max-line", "line.txt:1");
    assert_refused(&folder, "draw '((a{1000}){1000}){1000}'", "--max-memory", "{1000}");
    assert_refused(&folder, "count 'a*' --max-length 3999999999", "--max-memory", "--max-length");
    let too_long = folder.run(&["count", "a", "--max-length", "99999999999"], "");
    assert!(too_long.exit == 2 && too_long.stderr.contains("at most 4294967295"));
    assert_refused(
        &folder,
        "generate formats dates --algorithm critical-membership",
        "--max-steps",
        "2022-03-14",
    );
    assert_eq!(
        folder.run(&["list", "deep.txt", "--max-nesting", "10000", "--json"], "").stdout,
        "{\"index\":1,\"name\":\"line 1\",\"size\":\"1\"}\n"
    );
}

#[test]
fn the_default_limits_on_work() {
    assert_refused(&Folder::new(), "draw '[ab]*a[ab]{40}'", "--max-", "[ab]*a[ab]{40}");
}

#[test]
fn every_construction_heeds_lowered_limits() {
    let folder = Folder::new();
    for command in [
        "count '[ab]{0,30}a[ab]{30}'",
        "count '(a{101})+' '(a{103})+' '(a{107})+' '(a{109})+'",
        "count '(a?b?){300000}'",
        "draw '(?=.*a.{30}$).*'",
        "sample '(/[a-z]{1,400})+' --max-length 60000",
        "enumerate 'a*' --skip 1000000000000",
        "compare '[ab]*a[ab]{30}' '[ab]*(aa|ab)[ab]{29}|[ab]*b[ab]{28}(a|b)c'",
    ] {
        assert_refused(&folder, &format!("{command} --max-steps 5M"), "--max-steps", "\"");
    }
    assert_refused(&folder, "draw '[ab]*a[ab]{20}' --max-memory 1Mi", "--max-memory", "[ab]*a");
}

#[test]
fn a_list_goes_on_past_a_language_that_is_too_costly() {
    let folder = Folder::new();
    let ran =
        folder.write("l.txt", "[ab]{0,30}a[ab]{30}\nx\n").run(&["list", "l.txt", "--max-steps", "5M"], "");
    assert_eq!(ran.stdout, "index  name    size\n1      line 1  finite\n2      line 2  1\n");
}

#[test]
fn the_automata_of_many_languages_do_not_pile_up() {
    let folder = Folder::new();
    // Kept together, these would take over 400 MB.
    let capped = |command| folder.shell(&format!("ulimit -d 300000; RAYON_NUM_THREADS=2 limitgen {command}"));
    assert_eq!(capped("list multiples -n 3000").stdout.matches("infinite").count(), 3000);
    assert!(capped("audit multiples --first 3000 --max-steps 3G").stderr.contains("2999 of 3000 rules"));
    assert_refused(
        &folder,
        "audit multiples --first 3000 --pairs --max-memory 50Mi",
        "--max-memory",
        "together",
    );
}

#[test]
fn a_refusal_is_the_same_with_a_warm_cache_and_a_cold_one() {
    let fresh = || &(&language("[ab]{0,8}a[ab]{8}") | &language("c")) - &language(".*bb.*");
    let budget = |steps| Limits { steps, ..Limits::default() }.budget();
    let (warm, measured) = (fresh(), Budget::default());
    assert!(warm.size(&budget(100)).is_err() && warm.size(&measured).is_ok());
    for language in [fresh(), warm] {
        assert!(language.size(&budget(measured.steps() - 1)).unwrap_err().is_limit());
        assert!(language.size(&budget(measured.steps())).is_ok());
    }
}

#[test]
fn the_deepest_input_fits_a_small_stack() {
    let work = || {
        for (open, close, depth) in
            [("(", ")", 250), ("(?:a|", ")+", 83), ("(?=", ")", 248), ("[a&&", "]", 249), ("(", ")*", 124)]
        {
            assert_eq!(
                first(&language(&format!("{}[a]{}.?", open.repeat(depth - 1), close.repeat(depth - 1))), 1)
                    .len(),
                1
            );
        }
        let chain = |rules: usize| {
            (0..rules).rev().map(|n| format!("r{} = '${{r{n}}}'\n", n + 1)).collect::<String>()
        };
        assert!(
            toml(&format!("[define]\n{}r0 = 'a'\n[[language]]\npattern = '${{r240}}'", chain(240))).is_ok()
        );
        let too_deep = format!("[define]\n{}r0 = 'a'\n[[language]]\npattern = '${{r20000}}'", chain(20_000));
        assert!(toml(&too_deep).unwrap_err().is_limit());
        let tower = |height| (0..height).fold(language("a"), |inner: Language, _| &!&inner | &language("b"));
        assert_eq!(tower(124).least(&Budget::default()).unwrap(), Some("a"));
        assert!(tower(50_000).contains("a", &Budget::default()).unwrap_err().is_limit());
    };
    std::thread::Builder::new().stack_size(2 << 20).spawn(work).unwrap().join().unwrap();
}
