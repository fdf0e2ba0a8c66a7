//! Well-known text, as shapely, QGIS and PostGIS write it.

use rectlide::{Figure, Vec2, split_polygon_with_holes, split_polyline};

const EXPECTED: &str = "expected a POLYGON, LINESTRING or POINT, such as POLYGON ((0 0, 4 0, 0 3))";

/// What is still to be read.
struct Text<'a> {
    rest: &'a str,
    scale: f64,
}

impl Text<'_> {
    fn takes(&mut self, sign: char) -> bool {
        let rest = self.rest.trim_start().strip_prefix(sign);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    fn complaint(&self, expected: &str) -> String {
        match String::from_iter(self.rest.trim().chars().take(20)) {
            found if found.is_empty() => format!("expected {expected}, but the text ends"),
            found => format!("expected {expected} at \"{found}\""),
        }
    }

    fn list<T>(&mut self, item: fn(&mut Self) -> Result<T, String>) -> Result<Vec<T>, String> {
        if !self.takes('(') {
            return Err(self.complaint("an opening bracket"));
        }
        let mut items = vec![item(self)?];
        while self.takes(',') {
            items.push(item(self)?);
        }
        match self.takes(')') {
            true => Ok(items),
            false => Err(self.complaint("a comma or a closing bracket")),
        }
    }

    /// A height and a measure may follow x and y.
    fn point(&mut self) -> Result<Vec2, String> {
        let end = self.rest.find([',', '(', ')']).unwrap_or(self.rest.len());
        let numbers = self.rest[..end].split_whitespace().map(str::parse);
        match numbers.collect::<Result<Vec<f64>, _>>().as_deref() {
            Ok(&[x, y] | &[x, y, _] | &[x, y, _, _]) => {
                self.rest = &self.rest[end..];
                Ok(Vec2::new(x, y) * self.scale)
            }
            _ => Err(self.complaint("x and y with a space between them")),
        }
    }

    fn points(&mut self) -> Result<Vec<Vec2>, String> {
        self.list(Self::point)
    }

    fn line(&mut self) -> Result<Vec<Figure>, String> {
        split_polyline(&self.points()?).map_err(|error| error.to_string())
    }

    fn polygon(&mut self) -> Result<Vec<Figure>, String> {
        let rings = self.list(Self::points)?;
        split_polygon_with_holes(&rings[0], &rings[1..]).map_err(|error| error.to_string())
    }
}

/// The convex pieces of a geometry, with its coordinates times `scale`.
pub(super) fn figures(text: &str, scale: f64) -> Result<Vec<Figure>, String> {
    // PostGIS puts the coordinate system first.
    let text = text.split_once(';').map_or(text, |(_, geometry)| geometry);
    let (kind, rest) = text.split_at(text.find('(').ok_or(EXPECTED)?);
    let mut text = Text { rest, scale };
    let figures = match kind
        .to_ascii_uppercase()
        .trim_end_matches(['Z', 'M', ' '])
        .trim()
    {
        "POLYGON" => text.polygon()?,
        "MULTIPOLYGON" => text.list(Text::polygon)?.concat(),
        "POINT" | "LINESTRING" | "LINEARRING" => text.line()?,
        "MULTILINESTRING" => text.list(Text::line)?.concat(),
        _ => return Err(EXPECTED.to_owned()),
    };
    match text.rest.trim() {
        "" => Ok(figures),
        _ => Err(text.complaint("nothing more")),
    }
}
