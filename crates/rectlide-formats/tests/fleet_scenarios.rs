//! Reading fleet scenarios.

use rectlide_formats::ReadOptions;
use rectlide_formats::vehicles::{Scenario, read_scenario};

fn read(text: &str) -> Result<Scenario, String> {
    let map = b"type octile\nheight 2\nwidth 3\nmap\n..T\n...\n";
    let files = |path: &str| (path == "site/floor.map").then(|| map.to_vec());
    read_scenario(
        "site/plan.toml",
        text.as_bytes(),
        &files,
        &ReadOptions::default(),
    )
    .map_err(|error| error.to_string())
}

#[test]
fn mistakes_are_named_with_their_line() {
    for (text, cause) in [
        (
            "version = 2",
            "line 1, value \"2\": this program reads version 1",
        ),
        (
            "[types.a]\nlenght = 2",
            "line 2, value \"lenght\": unknown field",
        ),
        (
            "[[vehicles]]\ntype = 'lift'",
            "line 2, value \"'lift'\": there is no such entry",
        ),
        (
            "[[vehicles]]\nroute = [[1]]",
            "line 2, value \"[1]\": expected [x, y]",
        ),
        (
            "layout.walls = [[2, 0, 1, 1]]",
            "expected [min_x, min_y, max_x, max_y]",
        ),
        (
            "layout.file = 'gone.map'",
            "cannot open its layout site/gone.map",
        ),
        ("duration = -1", "expected seconds"),
        ("", "expected either [[vehicles]]"),
    ] {
        let message = read(text).unwrap_err();
        assert!(message.contains(cause), "{message}");
    }
}
