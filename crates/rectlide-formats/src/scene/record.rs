//! Turns a CSV row or a JSON object into a box.

use std::borrow::Cow;
use std::f64::consts::TAU;

use rectlide::{Aabb, Obb, Rect, Scalar, Vec2};

use super::columns::{Columns, Key};
use super::words::{FACES, KINDS, Words};
use super::{Attributes, Scene};
use crate::table::{Column, normalize};
use crate::{Anchor, Error, ReadOptions, Result};

/// A CSV row or a JSON object.
pub(super) trait Cells {
    fn line(&self) -> u64;
    fn is_empty(&self, column: &Column) -> bool;
    fn text(&self, column: &Column) -> Result<Cow<'_, str>>;
    fn number(&self, column: &Column) -> Result<f64>;
    fn error(&self, column: &Column, message: &str) -> Error;
}

struct Record<'a, C> {
    file: &'a str,
    columns: &'a Columns,
    cells: &'a C,
}

impl<C: Cells> Record<'_, C> {
    fn filled(&self, key: Key) -> Option<&Column> {
        self.columns.get(key).filter(|it| !self.cells.is_empty(it))
    }

    #[cold]
    fn error(&self, key: Key, message: &str) -> Error {
        match self.columns.get(key) {
            Some(column) => self.cells.error(column, message),
            None => Error::new(self.file, message).at_line(self.cells.line()),
        }
    }

    #[inline(always)]
    fn number(&self, key: Key) -> Result<Option<f64>> {
        let Some(column) = self.filled(key) else {
            return Ok(None);
        };
        let number = self.cells.number(column)? * self.columns.scale(key);
        if number.abs() > f64::LIMIT {
            let message = format!("expected a number within {:e} of zero", f64::LIMIT);
            return Err(self.error(key, &message));
        }
        Ok(Some(number))
    }

    fn required(&self, key: Key) -> Result<f64> {
        self.number(key)?
            .ok_or_else(|| self.error(key, "expected a number"))
    }

    fn require(&self, holds: bool, key: Key, expected: &str) -> Result<()> {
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
    angle: f64,
    shape: Rect,
    attributes: Attributes,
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
        Ok(Self {
            angle,
            shape: record.shape(angle, options.anchor)?,
            attributes: record.attributes()?,
        })
    }
}

/// Collects the rows of a scene file, and checks what only the whole file shows.
pub(super) struct Builder<'a> {
    file: &'a str,
    options: &'a ReadOptions,
    scene: Scene,
    lines: Vec<u64>,
    total_width: f64,
    /// The columns that have drawn their one warning.
    warned: Vec<Key>,
}

impl<'a> Builder<'a> {
    pub fn new(file: &'a str, options: &'a ReadOptions) -> Self {
        Self {
            file,
            options,
            scene: Scene::default(),
            lines: Vec::new(),
            total_width: 0.0,
            warned: Vec::new(),
        }
    }

    pub fn add(
        &mut self,
        columns: &Columns,
        cells: &impl Cells,
        parsed: Result<Parsed>,
    ) -> Result<()> {
        let record = Record {
            file: self.file,
            columns,
            cells,
        };
        let count = self.lines.len() + 1;
        self.options.check_boxes(self.file, count)?;
        let id = match record.filled(Key::Id) {
            Some(column) => cells.text(column)?,
            None => count.to_string().into(),
        };
        if self.is_totals_row(&id, &record) {
            self.warn(&record.error(Key::Id, "left out, as a row of totals"));
            return Ok(());
        }
        let Parsed {
            angle,
            shape,
            attributes,
        } = parsed?;
        self.scene.push(&id, shape, attributes);
        self.lines.push(cells.line());
        self.total_width += rectlide::Shape::size(&shape).x;

        if let Some(metres) = columns.meters_per_unit {
            let is_same = *self.scene.meters_per_unit.get_or_insert(metres) == metres;
            let expected = "an earlier box has another unit of length; use one for all";
            record.require(is_same, columns.forms[0][0], expected)?;
        }
        if let Some(title) = columns.likely_angle.as_ref().filter(|_| count == 1) {
            let message = "not used; if it is the boxes' angle, name it angle or angle_deg";
            self.warn(&Error::new(self.file, message).in_column(title));
        }
        self.warn_of_cells(&record, angle, &attributes);
        Ok(())
    }

    /// Cells that are legal, but probably not read as they were meant.
    fn warn_of_cells(&mut self, record: &Record<impl Cells>, angle: f64, attributes: &Attributes) {
        let text = |key| record.cells.text(record.filled(key)?).ok();
        let is_set = |key| text(key).is_some_and(|it| matches!(&*normalize(&it), "true" | "1"));
        let is_kind = |key| text(key).is_some_and(|it| KINDS.parse(&it).is_ok());
        let has_kind = record.columns.get(Key::Kind).is_some();
        let mut warn = |key, is_doubtful: &dyn Fn() -> bool, message| {
            if record.columns.get(key).is_some() && !self.warned.contains(&key) && is_doubtful() {
                self.warned.push(key);
                self.warn(&record.error(key, message));
            }
        };
        warn(
            Key::Angle,
            // A whole turn typed as 6.3 is still radians.
            &|| angle.abs() > TAU + 0.02 && record.columns.unit(Key::Angle).is_none(),
            "read as radians, but it looks like degrees; if so, name it angle_deg",
        );
        warn(
            Key::ThirdSize,
            &|| record.filled(Key::ThirdSize).is_some(),
            "not used: a box's size is its width along x and its height along y",
        );
        warn(
            Key::Layer,
            &|| attributes.layers.layer == 0,
            "layers are bit masks, so this box meets nothing; the first layer is 1",
        );
        warn(
            Key::OtherKind,
            &|| !has_kind && is_kind(Key::OtherKind),
            "not used; if it says how the box moves, name it kind",
        );
        warn(
            Key::StaticFlag,
            &|| !has_kind && is_set(Key::StaticFlag),
            "not used; for a box that nothing moves, set kind to static",
        );
        warn(
            Key::SensorFlag,
            &|| is_set(Key::SensorFlag),
            "not used: every box of a scene file is solid",
        );
    }

    /// A box may well be called "total", so its width must also be the sum of those above it.
    fn is_totals_row(&self, id: &str, record: &Record<impl Cells>) -> bool {
        let starts_like_it = id.starts_with(['t', 'T', 's', 'S']) && id.len() < 10;
        if !starts_like_it || !matches!(&*normalize(id), "total" | "totals" | "totales" | "suma") {
            return false;
        }
        let number = |key| record.number(key).ok().flatten();
        let width = number(Key::Width).or_else(|| Some(number(Key::MaxX)? - number(Key::MinX)?));
        let is_sum = |width: f64| (width - self.total_width).abs() <= 1e-6 * width;
        self.lines.len() > 1 && width.is_some_and(is_sum)
    }

    fn warn(&mut self, place_and_message: &Error) {
        self.scene.warnings.push(place_and_message.to_string());
    }

    pub fn finish(self) -> Result<Scene> {
        let Some([first, repeat]) = self.scene.ids.first_repeat() else {
            return Ok(self.scene);
        };
        let message = format!("line {} has the same id", self.lines[first]);
        Err(Error::new(self.file, message)
            .at_line(self.lines[repeat])
            .in_column("id")
            .with_value(self.scene.ids.get(repeat)))
    }
}
