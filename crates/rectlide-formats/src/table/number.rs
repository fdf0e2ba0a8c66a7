//! Numbers with either decimal mark, and with or without thousands marks.

pub(super) const EXPECTED: &str = "expected a finite number";

/// The decimal mark of a file's numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Decimal {
    /// `1,234.5`
    Point,
    /// `1.234,5`
    Comma,
}

impl Decimal {
    fn mark(self) -> char {
        match self {
            Self::Point => '.',
            Self::Comma => ',',
        }
    }

    fn other(self) -> Self {
        match self {
            Self::Point => Self::Comma,
            Self::Comma => Self::Point,
        }
    }

    fn read(self, text: &str) -> Option<f64> {
        let text = text.trim().replace('\u{2212}', "-");
        let (whole, fraction) = text.split_once(self.mark()).unwrap_or((&text, ""));
        let thousands = [self.other().mark(), ' ', '\u{a0}', '\u{202f}'];
        let mut groups = whole.split(thousands);
        let first = groups.next()?.trim_start_matches(['-', '+']);
        if whole.contains(thousands) {
            let is_digits = |group: &str| group.bytes().all(|b| b.is_ascii_digit());
            let leads = matches!(first.len(), 1..=3) && is_digits(first) && !first.starts_with('0');
            if !leads || !groups.all(|group| group.len() == 3 && is_digits(group)) {
                return None;
            }
        }
        let mut plain = whole.replace(thousands, "");
        if text.contains(self.mark()) {
            plain = format!("{plain}.{fraction}");
        }
        plain.parse().ok().filter(|value: &f64| value.is_finite())
    }
}

/// What a file's own numbers say about its decimal mark.
#[derive(Default)]
pub(super) struct Evidence {
    /// Indexed by [`Decimal`]: some number can be read only with this mark.
    marks: [bool; 2],
    has_thousands: bool,
}

impl Evidence {
    pub fn add(&mut self, cell: &str) {
        let mark = match (Decimal::Point.read(cell), Decimal::Comma.read(cell)) {
            (Some(_), None) => Decimal::Point,
            (None, Some(_)) => Decimal::Comma,
            _ => return,
        };
        self.marks[mark as usize] = true;
        self.has_thousands |= cell.contains(mark.other().mark());
    }

    pub fn style(&self, separator: u8) -> NumberStyle {
        let (mark, has_thousands) = match self.marks {
            [true, true] => (None, false),
            [true, false] => (Some(Decimal::Point), self.has_thousands),
            [false, true] => (Some(Decimal::Comma), self.has_thousands),
            // Spreadsheets separate by semicolons where the decimal mark is the comma.
            [false, false] if separator == b';' => (Some(Decimal::Comma), false),
            [false, false] => (Some(Decimal::Point), false),
        };
        NumberStyle {
            mark,
            has_thousands,
        }
    }
}

/// Settles numbers such as `1.234`, which can be read with either mark.
#[derive(Clone, Copy, Debug)]
pub struct NumberStyle {
    mark: Option<Decimal>,
    has_thousands: bool,
}

impl NumberStyle {
    /// The style the user stated, or else plain decimal points.
    pub fn new(stated: Option<Decimal>) -> Self {
        Self {
            mark: stated.or(Some(Decimal::Point)),
            has_thousands: stated.is_some(),
        }
    }

    /// The finite number in the cell, or words for [`Error::advise`](crate::Error::advise).
    pub fn parse(self, cell: &[u8]) -> Result<f64, &'static str> {
        let unusual = || self.parse_unusual(&String::from_utf8_lossy(cell));
        self.parse_plain(cell).map_or_else(unusual, Ok)
    }

    #[inline(always)]
    pub(super) fn parse_plain(self, cell: &[u8]) -> Option<f64> {
        match self.mark? {
            Decimal::Point => parse_plain_point(cell),
            Decimal::Comma => parse_plain_comma(cell),
        }
    }

    #[cold]
    fn parse_unusual(self, cell: &str) -> Result<f64, &'static str> {
        let readings = [Decimal::Point.read(cell), Decimal::Comma.read(cell)];
        match (readings, self.mark) {
            ([None, None], _) => Err(EXPECTED),
            ([Some(value), None] | [None, Some(value)], _) => Ok(value),
            ([Some(point), Some(comma)], _) if point == comma => Ok(point),
            ([Some(point), Some(comma)], Some(mark))
                if self.has_thousands || cell.contains(mark.mark()) =>
            {
                Ok([point, comma][mark as usize])
            }
            _ => Err("this could have decimals or thousands; \
                 give the decimal mark with {decimal} point or {decimal} comma"),
        }
    }
}

/// The one call of the library's parser, which is therefore inlined here.
#[inline(never)]
fn parse_plain_point(cell: &[u8]) -> Option<f64> {
    fast_float2::parse(cell)
        .ok()
        .filter(|it: &f64| it.is_finite())
}

#[inline(never)]
fn parse_plain_comma(cell: &[u8]) -> Option<f64> {
    let mut buffer = [0; 32];
    let copy = buffer.get_mut(..cell.len())?;
    for (to, &from) in copy.iter_mut().zip(cell) {
        *to = match from {
            b'.' => return None,
            b',' => b'.',
            other => other,
        };
    }
    parse_plain_point(copy)
}
