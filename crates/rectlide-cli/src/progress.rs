//! Progress bars, drawn on standard error only when it is a terminal.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A bar of `total` steps that clears itself when dropped; a spinner if the total is unknown.
pub fn bar(label: &'static str, total: Option<u64>) -> ProgressBar {
    let (bar, template) = match total {
        Some(total) => (
            ProgressBar::new(total),
            "{msg} {wide_bar} {percent}%, {eta} left",
        ),
        None => (ProgressBar::no_length(), "{msg} {spinner} {elapsed}"),
    };
    let style = ProgressStyle::with_template(template).expect("the templates are valid");
    bar.with_style(style)
        .with_message(label)
        .with_finish(ProgressFinish::AndClear)
}
