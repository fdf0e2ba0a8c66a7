//! One value, spelled for each format.

use crate::escape;

/// A column of a report.
#[derive(Clone, Copy, Debug)]
pub enum Column {
    /// One CSV cell.
    Plain(&'static str),
    /// In CSV, `NAME_x` and `NAME_y`.
    Vector(&'static str),
    /// Up to two points; in CSV, `point1_x` to `point2_y`.
    Points(&'static str),
}

impl Column {
    pub(super) fn name(self) -> &'static str {
        let (Self::Plain(name) | Self::Vector(name) | Self::Points(name)) = self;
        name
    }

    pub(super) fn csv_header(self) -> String {
        match self {
            Self::Plain(name) => name.to_owned(),
            Self::Vector(name) => format!("{name}_x,{name}_y"),
            Self::Points(_) => "point1_x,point1_y,point2_x,point2_y".to_owned(),
        }
    }

    fn csv_cells(self) -> usize {
        match self {
            Self::Plain(_) => 1,
            Self::Vector(_) => 2,
            Self::Points(_) => 4,
        }
    }
}

/// What a cell of a report holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value<'a> {
    /// Does not apply: an empty cell, and no key in JSON.
    Absent,
    /// Unknown or unbounded: an empty cell, and `null` in JSON.
    Null,
    /// Text, which is escaped.
    Text(&'a str),
    /// A list of texts; in CSV, one cell with spaces between them.
    Texts(&'a [&'a str]),
    /// A number that reads back exactly from CSV and JSON. If not finite it is as `Null`.
    Number(f64),
    /// A whole number.
    Count(u64),
    /// `true` or `false`.
    Flag(bool),
    /// For a [`Column::Vector`].
    Vector([f64; 2]),
    /// For a [`Column::Points`].
    Points(&'a [[f64; 2]]),
}

impl From<Option<f64>> for Value<'_> {
    fn from(number: Option<f64>) -> Self {
        number.map_or(Self::Null, Self::Number)
    }
}

/// The shortest digits that read back as `number`, or `missing` if it is not finite.
fn push_number(out: &mut String, number: f64, missing: &str) {
    if number.is_finite() {
        let mut buffer = zmij::Buffer::new();
        // Adding zero turns -0 into 0.
        let digits = buffer.format_finite(number + 0.0);
        out.push_str(digits.strip_suffix(".0").unwrap_or(digits));
    } else {
        out.push_str(missing);
    }
}

fn push_json_list<T>(out: &mut String, items: &[T], push: impl Fn(&mut String, &T)) {
    out.push('[');
    for (index, item) in items.iter().enumerate() {
        if index > 0 {
            out.push_str(", ");
        }
        push(out, item);
    }
    out.push(']');
}

/// For reading: four decimals, or four digits for what would otherwise look like zero.
fn rounded(number: f64) -> String {
    if number != 0.0 && number.abs() < 1e-3 {
        return format!("{number:.3e}");
    }
    let digits = format!("{:.4}", number + 0.0);
    let digits = digits.trim_end_matches('0').trim_end_matches('.');
    digits.to_owned()
}

impl Value<'_> {
    pub(super) fn push_json(self, out: &mut String) {
        match self {
            Self::Absent | Self::Null => out.push_str("null"),
            Self::Text(text) => out.push_str(&escape::json(text)),
            Self::Texts(texts) => push_json_list(out, texts, |o, &t| Value::Text(t).push_json(o)),
            Self::Number(number) => push_number(out, number, "null"),
            Self::Count(count) => out.push_str(itoa::Buffer::new().format(count)),
            Self::Flag(flag) => out.push_str(if flag { "true" } else { "false" }),
            Self::Vector(xy) => push_json_list(out, &xy, |o, &n| push_number(o, n, "null")),
            Self::Points(all) => push_json_list(out, all, |o, &p| Value::Vector(p).push_json(o)),
        }
    }

    #[inline]
    pub(super) fn push_csv(self, out: &mut String, column: Column) {
        let mut numbers: &[f64] = &[];
        match &self {
            Self::Absent | Self::Null => {}
            Self::Text(text) => out.push_str(&escape::csv(text)),
            Self::Texts(texts) => out.push_str(&escape::csv(&texts.join(" "))),
            Self::Count(_) | Self::Flag(_) => self.push_json(out),
            Self::Number(number) => numbers = std::slice::from_ref(number),
            Self::Vector(xy) => numbers = xy,
            Self::Points(points) => numbers = points.as_flattened(),
        }
        for cell in 0..column.csv_cells() {
            if cell > 0 {
                out.push(',');
            }
            if let Some(&number) = numbers.get(cell) {
                push_number(out, number, "");
            }
        }
    }

    pub(super) fn readable(self) -> String {
        let pair = |&[x, y]: &[f64; 2]| format!("({}, {})", rounded(x), rounded(y));
        match self {
            Self::Text(text) => escape::terminal(text).into_owned(),
            Self::Texts(texts) => escape::terminal(&texts.join(", ")).into_owned(),
            Self::Number(number) if number.is_finite() => rounded(number),
            Self::Absent | Self::Null | Self::Number(_) | Self::Points([]) => "-".to_owned(),
            Self::Count(count) => count.to_string(),
            Self::Flag(flag) => if flag { "yes" } else { "no" }.to_owned(),
            Self::Vector(xy) => pair(&xy),
            Self::Points(points) => points.iter().map(pair).collect::<Vec<_>>().join(" "),
        }
    }
}
