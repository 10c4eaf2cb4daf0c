//! The flags for dialects and grammars, and files that are not what their name says.

use super::Folder;

#[test]
fn a_file_that_is_plainly_no_list_is_refused_until_its_format_is_given() {
    let folder = Folder::new();
    folder.write("rules.json", "[0-9]+\n").write("patterns", "INT [0-9]\nPAIR %{INT}%{INT}\n");
    for name in ["rules.json", "patterns"] {
        let ran = folder.run(&["list", name], "");
        assert!(ran.exit == 2 && ran.stderr.contains("--family-format"), "{}", ran.stderr);
    }
    assert_eq!(folder.run(&["list", "rules.json", "--family-format", "list"], "").exit, 0);
    let ran = folder.run(&["count", "--family", "patterns", "--family-format", "grok", "PAIR"], "");
    assert_eq!(ran.stdout, "100\n");
}

#[test]
fn a_misspelt_name_is_not_taken_for_a_pattern() {
    let ran = Folder::new().run(&["count", "--family", "formats", "ipv44"], "");
    assert_eq!((ran.exit, ran.stdout.as_str()), (2, ""));
}

#[test]
fn an_invalid_rule_spoils_only_the_languages_that_use_it() {
    let folder = Folder::new();
    folder.write(
        "f.toml",
        "dialect = 'java'\n[define]\nbad = '('\n[[language]]\nname = 'spoilt'\npattern = '${bad}'\n\
         [[language]]\nname = 'digit'\npattern = '\\p{Digit}'\n",
    );
    assert_eq!(folder.run(&["count", "--family", "f.toml", "digit"], "").stdout, "10\n");
    assert_eq!(folder.run(&["count", "--family", "f.toml", "spoilt"], "").exit, 2);
}

#[test]
fn a_report_does_not_write_over_an_included_file() {
    let folder = Folder::new();
    folder.write("a.abnf", "a = 1*b\n").write("b.abnf", "b = DIGIT\n");
    let ran = folder.shell("limitgen play a.abnf --include b.abnf --target a --report b.abnf");
    assert_eq!((ran.exit, folder.read("b.abnf").as_str()), (2, "b = DIGIT\n"));
}
