//! Users' strings stay text in HTML, SVG and DOT.

use super::{Folder, run};

#[test]
fn a_report_holds_users_strings_as_text_and_fetches_nothing() {
    let folder = Folder::new();
    folder.write(
        "<i>.toml",
        "[[language]]\nname = '</script><b>\"&'\npattern = '</script><img src=\"x\">\\\\*'",
    );
    let ran = folder.run(
        &["play", "<i>.toml", "--target", "1", "--algorithm", "cautious,critical", "--report", "r.html"],
        "",
    );
    assert_eq!(ran.exit, 0, "{}", ran.stderr);
    let page = folder.read("r.html");
    assert!(!["</script", "<b>", "<i>", "<img", "href=", "url("].iter().any(|markup| page.contains(markup)));
    assert!(page.contains(r"&lt;/script&gt;&lt;img src=&quot;x&quot;&gt;\\</td>"));
    assert_eq!(
        (
            page.matches("<svg").count(),
            page.matches("1: &lt;/script&gt;&lt;b&gt;&quot;&amp; (target)").count()
        ),
        (5, 2)
    );
}

#[test]
fn a_report_stays_small_however_long_the_game() {
    let folder = Folder::new();
    for rounds in ["0", "1", "10000"] {
        assert_eq!(
            folder
                .run(
                    &[
                        "play",
                        "zero",
                        "--target",
                        "2",
                        "--adversary",
                        "delay",
                        "--algorithm",
                        "critical",
                        "--rounds",
                        rounds,
                        "--report",
                        "r.html"
                    ],
                    ""
                )
                .exit,
            0
        );
        assert!((1000..300_000).contains(&folder.read("r.html").len()));
    }
}

#[test]
fn a_drawing_has_readable_labels_and_marks_one_cycle() {
    let dot = run(&["draw", r#"[^"\\]"[&<]\\([0-9a-f] )*"#], "").stdout;
    for label in [
        r#"[label="[^\"\\\\]"]"#,
        r#"[label="\""]"#,
        r#"[label="[\\&amp;<]"]"#,
        r#"[label="\\\\"]"#,
        r#"[label="[0-9a-f]", color"#,
        r#"[label="[ ]", color"#,
    ] {
        assert!(dot.contains(label), "{label} is not in {dot}");
    }
    assert_eq!(dot.matches("penwidth").count(), 2);
    assert!(!run(&["draw", "ab?"], "").stdout.contains("penwidth"));
}

#[test]
fn a_cost_plot_names_each_series() {
    let folder = Folder::new();
    assert_eq!(folder.run(&["cost", "primes", "-n", "4", "--rounds", "2", "--plot", "c.svg"], "").exit, 0);
    assert!(["<svg", "full product", "non-uniform"].iter().all(|part| folder.read("c.svg").contains(part)));
}

#[test]
fn a_sweep_writes_a_line_for_each_player_and_a_page_that_holds_names_as_text() {
    let folder = Folder::new();
    folder.write("f.toml", "[[language]]\nname = '<b>'\npattern = 'a+'\n[[language]]\npattern = 'b+'");
    let players = ["--algorithm", "cautious,vote", "--json"];
    let ran = folder.run(
        &[&["play", "f.toml", "--target", "all", "--seeds", "3", "--report", "r.html"], &players[..]]
            .concat(),
        "",
    );
    let page = folder.read("r.html");
    assert_eq!((ran.stdout.lines().count(), page.matches("<svg").count()), (2, 2), "{}", ran.stderr);
    assert!(ran.stdout.starts_with(r#"{"algorithm":"cautious","games":6,"#));
    assert!(page.contains("1: &lt;b&gt;") && !page.contains("<b>"));
    let two =
        folder.run(&[&["play", "f.toml", "--target", "2", "--target", "<b>"], &players[..]].concat(), "");
    assert!(two.stdout.contains(r#""games":2,"#));
    for (arguments, exit) in [("--seeds 0", 2), ("--seeds 18446744073709551615", 3), ("--inputs f.toml", 2)] {
        assert_eq!(folder.shell(&format!("limitgen play f.toml --target all {arguments}")).exit, exit);
    }
    folder.write("named.toml", "[[language]]\nname = 'all'\npattern = 'a+'");
    assert!(folder.run(&["play", "named.toml", "--target", "all"], "").stdout.starts_with("round"));
}

#[test]
fn cost_times_each_point_several_times() {
    let ran = Folder::new().run(&["cost", "slide", "--json"], "");
    assert!(ran.stdout.lines().count() > 20);
    for line in ran.stdout.lines() {
        let row: serde_json::Value = serde_json::from_str(line).unwrap();
        let times = ["fastest", "seconds", "slowest"].map(|key| row[key].as_f64().unwrap());
        assert!(row["runs"].as_u64() >= Some(3) && times.is_sorted(), "{line}");
    }
}
