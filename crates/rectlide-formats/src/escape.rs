//! Keeps users' text as text in a terminal, a spreadsheet or a page.

use std::borrow::Cow;
use std::fmt::Write;

/// Control codes, and the marks that reorder or break the text around them.
fn is_control(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn replaced(text: &str, unwanted: impl Fn(char) -> bool, with: fn(char) -> String) -> Cow<'_, str> {
    if !text.contains(&unwanted) {
        return Cow::Borrowed(text);
    }
    let mut out = String::new();
    for c in text.chars() {
        if unwanted(c) {
            out.push_str(&with(c));
        } else {
            out.push(c);
        }
    }
    Cow::Owned(out)
}

fn spell_out(text: &str, unwanted: impl Fn(char) -> bool) -> Cow<'_, str> {
    replaced(text, unwanted, |c| c.escape_unicode().to_string())
}

/// One line of text with its control codes spelled out, as in `\u{1b}`.
pub fn terminal(text: &str) -> Cow<'_, str> {
    spell_out(text, is_control)
}

/// Text for an element or a quoted attribute of HTML or SVG.
pub fn markup(text: &str) -> String {
    // XML forbids the last two characters of the basic plane even as references.
    let text = spell_out(text, |c| {
        is_control(c) || matches!(c, '\u{fffe}' | '\u{ffff}')
    });
    quick_xml::escape::escape(text).replace("&apos;", "&#39;")
}

/// A quoted JSON string that is also safe on a terminal and inside a `<script>` element.
pub fn json(text: &str) -> String {
    let quoted = serde_json::to_string(text).expect("text always has a JSON form");
    replaced(
        &quoted,
        |c| c == '<' || is_control(c),
        |c| format!("\\u{:04x}", u32::from(c)),
    )
    .into_owned()
}

/// Whether a spreadsheet would run the text, once any apostrophes before it are gone.
fn is_formula(text: &str) -> bool {
    let text = text.trim_start_matches(|c: char| c == '\'' || c.is_whitespace());
    let is_negative_integer = text
        .strip_prefix('-')
        .is_some_and(|digits| !digits.is_empty() && digits.bytes().all(|b| b.is_ascii_digit()));
    text.starts_with(['=', '+', '-', '@']) && !is_negative_integer
}

/// A CSV cell, quoted where needed, that no spreadsheet runs. [`undo_csv`] restores the text.
pub fn csv(text: &str) -> Cow<'_, str> {
    if text.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_') {
        return Cow::Borrowed(text);
    }
    let guard = if is_formula(text) { "'" } else { "" };
    let text = terminal(text);
    // A semicolon too, since that is where a Spanish spreadsheet would start a new cell.
    Cow::Owned(if text.contains([',', ';', '"']) {
        format!("\"{guard}{}\"", text.replace('"', "\"\""))
    } else {
        format!("{guard}{text}")
    })
}

/// The text that [`csv`] was given, from the unquoted cell.
pub fn undo_csv(cell: &str) -> Cow<'_, str> {
    if !cell.bytes().any(|b| b == b'\\' || b == b'\'') {
        return Cow::Borrowed(cell);
    }
    let mut pieces = cell.split("\\u{");
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let control = piece.split_once('}').and_then(|(hex, rest)| {
            let c = char::from_u32(u32::from_str_radix(hex, 16).ok()?)?;
            is_control(c).then_some((c, rest))
        });
        let _ = match control {
            Some((c, rest)) => write!(text, "{c}{rest}"),
            None => write!(text, "\\u{{{piece}"),
        };
    }
    if text.starts_with('\'') && is_formula(&text) {
        text.remove(0);
    }
    Cow::Owned(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_are_disarmed_and_restored() {
        for (text, cell) in [
            ("=1+1", "'=1+1"),
            ("'=1", "''=1"),
            ("@x", "'@x"),
            ("-a", "'-a"),
            ("-12", "-12"),
            ("'quoted'", "'quoted'"),
            ("\t=1", "'\\u{9}=1"),
            ("a\x1b[0m", "a\\u{1b}[0m"),
            ("c:\\u{41}", "c:\\u{41}"),
        ] {
            assert_eq!(csv(text), cell);
            assert_eq!(undo_csv(cell), text);
        }
        assert_eq!(csv("a;=\"b\""), "\"a;=\"\"b\"\"\"");
    }

    #[test]
    fn json_strings_cannot_close_a_script() {
        let text = "</script>\"\\\n\u{9b}é";
        let quoted = json(text);
        assert!(!quoted.contains(['<', '\n', '\u{9b}']));
        assert_eq!(serde_json::from_str::<String>(&quoted).unwrap(), text);
    }

    #[test]
    fn markup_has_no_tags_or_quotes() {
        assert_eq!(markup("<a b='\"&'>"), "&lt;a b=&#39;&quot;&amp;&#39;&gt;");
    }
}
