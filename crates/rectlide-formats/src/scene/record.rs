//! Turns a CSV row or a JSON object into a shape.

use std::borrow::Cow;

use rectlide::{Aabb, Obb, Rect, Scalar, Vec2};

use super::Attributes;
use super::columns::{Columns, Key};
use super::drawn::Drawn;
use super::words::{FACES, KINDS, Words, flag};
use crate::table::Column;
use crate::{Anchor, Error, ReadOptions, Result};

/// A CSV row or a JSON object.
pub(super) trait Cells {
    fn line(&self) -> u64;
    fn is_empty(&self, column: &Column) -> bool;
    fn text(&self, column: &Column) -> Result<Cow<'_, str>>;
    /// Also that of a JSON list, or of a cell that cannot be decoded.
    fn any_text(&self, column: &Column) -> Cow<'_, str>;
    fn number(&self, column: &Column) -> Result<f64>;
    fn error(&self, column: &Column, message: &str) -> Error;
}

pub(super) struct Record<'a, C> {
    pub file: &'a str,
    pub columns: &'a Columns,
    pub cells: &'a C,
}

impl<C: Cells> Record<'_, C> {
    /// Most keys have no column, which costs no call.
    #[inline(always)]
    pub fn filled(&self, key: Key) -> Option<&Column> {
        self.columns.get(key).filter(|it| !self.cells.is_empty(it))
    }

    #[cold]
    pub fn error(&self, key: Key, message: &str) -> Error {
        match self.columns.get(key) {
            Some(column) => self.cells.error(column, message),
            None => Error::new(self.file, message).at_line(self.cells.line()),
        }
    }

    #[inline(always)]
    pub fn number(&self, key: Key) -> Result<Option<f64>> {
        match self.filled(key) {
            Some(column) => self.scaled(key, column).map(Some),
            None => Ok(None),
        }
    }

    #[inline(never)]
    fn scaled(&self, key: Key, column: &Column) -> Result<f64> {
        let number = self.cells.number(column)? * self.columns.scale(key);
        if number.abs() > f64::LIMIT {
            let message = format!("expected a number within {:e} of zero", f64::LIMIT);
            return Err(self.error(key, &message));
        }
        Ok(number)
    }

    #[inline(always)]
    pub fn required(&self, key: Key) -> Result<f64> {
        self.number(key)?
            .ok_or_else(|| self.error(key, "expected a number"))
    }

    pub fn require(&self, holds: bool, key: Key, expected: &str) -> Result<()> {
        holds.then_some(()).ok_or_else(|| self.error(key, expected))
    }

    fn parsed<T>(&self, key: Key, parse: impl Fn(&str) -> Result<T, String>) -> Result<Option<T>> {
        let read = |column| parse(&self.cells.text(column)?).map_err(|e| self.error(key, &e));
        self.filled(key).map(read).transpose()
    }

    fn word<T: Copy + PartialEq>(&self, key: Key, words: &Words<T>) -> Result<Option<T>> {
        self.parsed(key, |text| words.parse(text))
    }

    fn shape(&self, angle: f64, anchor: Option<Anchor>) -> Result<Rect> {
        let forms = &self.columns.forms;
        let is_filled = |form: &&[Key; 4]| form.iter().all(|&key| self.filled(key).is_some());
        let keys = match forms.as_slice() {
            [only] => only,
            several => several.iter().find(is_filled).unwrap_or(&several[0]),
        };
        let place = Vec2::new(self.required(keys[0])?, self.required(keys[1])?);
        let extent = Vec2::new(self.required(keys[2])?, self.required(keys[3])?);
        let is_bounds = keys[2] == Key::MaxX;
        let (size, expected) = match is_bounds {
            true => (extent - place, "expected no less than the minimum"),
            false => (extent, "expected a size of zero or more"),
        };
        self.require(size.x >= 0.0, keys[2], expected)?;
        self.require(size.y >= 0.0, keys[3], expected)?;

        let turned = |center: Vec2| match self.columns.in_degrees {
            true => Obb::from_degrees(center, size, angle),
            false => Obb::new(center, size, angle),
        };
        let half = size * 0.5;
        let shape = match (keys[0], anchor) {
            (Key::Cx, _) | (Key::X, Some(Anchor::Center)) => {
                turned(place).map(Rect::aligned_if_exact)
            }
            _ if angle == 0.0 && is_bounds => Aabb::new(place, extent).map(Rect::from),
            _ if angle == 0.0 => Aabb::from_corner_size(place, size).map(Rect::from),
            (_, Some(Anchor::Center)) => turned(place + half).map(Rect::from),
            (_, Some(Anchor::Corner)) => turned(Vec2::ZERO)
                .and_then(|at_origin| turned(place + half.rotated(at_origin.axis())))
                .map(Rect::from),
            (_, None) => {
                let message = "the position of a turned box could be its centre or a corner; \
                               say which with {anchor} center or {anchor} corner";
                return Err(self.error(Key::Angle, "").advise(message));
            }
        };
        let shape = shape.map_err(|error| self.error(keys[0], &error.to_string()))?;
        Ok(self.exact().map_or(shape, |exact| shape.with_exact(&exact)))
    }

    /// Another program's column of this name holds something else, and is ignored.
    fn exact(&self) -> Option<Vec<f64>> {
        let text = self.cells.text(self.filled(Key::Exact)?).ok()?;
        text.split(' ').map(|number| number.parse().ok()).collect()
    }

    /// Another program's columns of these three names may hold anything, so they are no error.
    pub fn friction(&self) -> Option<f64> {
        self.coefficient(Key::Friction, 0.0)
    }

    pub fn gravity_scale(&self) -> Option<f64> {
        self.coefficient(Key::GravityScale, -f64::LIMIT)
    }

    fn coefficient(&self, key: Key, least: f64) -> Option<f64> {
        let column = self.filled(key)?;
        // A coefficient has no thousands, so its mark is a decimal one whatever the file's is.
        let number = self.cells.any_text(column).replace(',', ".").parse().ok();
        number.filter(|number| (least..=f64::LIMIT).contains(number) && column.unit.is_none())
    }

    pub fn sensor(&self) -> Option<bool> {
        flag(&self.cells.any_text(self.filled(Key::Sensor)?))
    }

    fn attributes(&self) -> Result<Attributes> {
        let mut it = Attributes::default();
        it.velocity.x = self.number(Key::Vx)?.unwrap_or(0.0);
        it.velocity.y = self.number(Key::Vy)?.unwrap_or(0.0);
        it.omega = self.number(Key::Omega)?.unwrap_or(0.0);
        it.kind = self.word(Key::Kind, &KINDS)?.unwrap_or(it.kind);
        it.mass = self.number(Key::Mass)?.unwrap_or(it.mass);
        it.restitution = self.number(Key::Restitution)?.unwrap_or(it.restitution);
        it.layers.layer = self.parsed(Key::Layer, bits)?.unwrap_or(it.layers.layer);
        it.layers.mask = self.parsed(Key::Mask, bits)?.unwrap_or(it.layers.mask);
        it.one_way = self.word(Key::OneWay, &FACES)?;
        it.friction = self.friction().unwrap_or(it.friction);
        it.gravity_scale = self.gravity_scale().unwrap_or(it.gravity_scale);
        it.sensor = self.sensor().unwrap_or(it.sensor);
        // Other engines mark a box that nothing pushes by a mass of zero.
        let is_pushed = it.kind == rectlide::BodyKind::Dynamic;
        if it.mass == 0.0 && !is_pushed {
            it.mass = Attributes::default().mass;
        }
        let expected =
            "expected a mass above zero; for a box that nothing moves, set kind to static";
        self.require(it.mass > 0.0, Key::Mass, expected)?;
        let bounces = (0.0..=1.0).contains(&it.restitution);
        self.require(bounces, Key::Restitution, "expected a number from 0 to 1")?;
        Ok(it)
    }
}

fn bits(text: &str) -> Result<u32, String> {
    let text = text.to_ascii_lowercase();
    let parsed = match text.split_at_checked(2) {
        Some(("0x", digits)) => u32::from_str_radix(digits, 16),
        Some(("0b", digits)) => u32::from_str_radix(digits, 2),
        _ => text.trim_end_matches(".0").trim_end_matches(",0").parse(),
    };
    parsed.map_err(|_| "expected a 32-bit mask, such as 5, 0x5 or 0b101".to_owned())
}

/// What a row says by itself, which can be worked out on any thread.
pub(super) struct Parsed {
    pub angle: f64,
    pub shape: Rect,
    pub drawn: Option<Box<Drawn>>,
    pub attributes: Attributes,
}

impl Parsed {
    pub fn new(
        file: &str,
        columns: &Columns,
        cells: &impl Cells,
        options: &ReadOptions,
    ) -> Result<Self> {
        let record = Record {
            file,
            columns,
            cells,
        };
        let angle = record.number(Key::Angle)?.unwrap_or(0.0);
        let may_lack_box = columns.get(Key::Radius).or(columns.get(Key::Wkt)).is_some();
        let figures = may_lack_box
            .then(|| record.without_box(options.anchor))
            .transpose()?;
        let (shape, drawn) = match figures.flatten() {
            Some(figures) => (figures[0].frame(), Some(Drawn::Figures(figures))),
            None => {
                let shape = record.shape(angle, options.anchor)?;
                (shape, record.beside_box(shape))
            }
        };
        Ok(Self {
            angle,
            shape,
            drawn: drawn.map(Box::new),
            attributes: record.attributes()?,
        })
    }
}
