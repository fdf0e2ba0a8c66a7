//! Gathers the rows of a scene file into a scene.

use std::f64::consts::TAU;

use super::columns::{Columns, Key};
use super::drawn::Drawn;
use super::record::{Cells, Parsed, Record};
use super::words::{KINDS, flag};
use super::{Attributes, Scene};
use crate::table::normalize;
use crate::{Error, ReadOptions, Result};

/// Collects the rows of a scene file, and checks what only the whole file shows.
pub(super) struct Builder<'a> {
    file: &'a str,
    options: &'a ReadOptions,
    scene: Scene,
    /// One for each piece.
    lines: Vec<u64>,
    rows: usize,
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
            rows: 0,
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
        let count = self.rows + 1;
        self.options.check_boxes(self.file, self.lines.len() + 1)?;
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
            drawn,
            attributes,
        } = parsed?;
        match drawn.as_deref() {
            Some(Drawn::Figures(figures)) => {
                (self.options).check_boxes(self.file, self.lines.len() + figures.len())?;
                self.scene.push_figures(&id, figures, attributes);
            }
            _ => self.scene.push(&id, shape, attributes),
        }
        if let Some(Drawn::Unread(warning)) = drawn.as_deref()
            && !self.warned.contains(&Key::Outline)
        {
            self.warned.push(Key::Outline);
            self.warn(warning);
        }
        if self.continues_last(&id, &record) {
            self.scene.join_last();
        }
        self.lines.resize(self.scene.shapes.len(), cells.line());
        self.rows = count;
        self.total_width += rectlide::Shape::size(&shape).x;

        if let Some(metres) = columns.meters_per_unit {
            let is_same = *self.scene.meters_per_unit.get_or_insert(metres) == metres;
            let expected = "an earlier box has another unit of length; use one for all";
            let first = columns.forms.first().map_or(Key::Cx, |form| form[0]);
            record.require(is_same, first, expected)?;
        }
        if let Some(title) = columns.likely_angle.as_ref().filter(|_| count == 1) {
            let message = "not used; if it is the boxes' angle, name it angle or angle_deg";
            self.warn(&Error::new(self.file, message).in_column(title));
        }
        self.warn_of_cells(&record, angle, &attributes);
        Ok(())
    }

    /// Whether the row just added is a further piece of the shape above it, as `convert` writes one.
    fn continues_last(&self, id: &str, record: &Record<impl Cells>) -> bool {
        let before = self.lines.len();
        record.filled(Key::Piece).is_some()
            && record
                .number(Key::Piece)
                .is_ok_and(|piece| piece > Some(1.0))
            && (before > 0 && self.scene.shapes.len() == before + 1)
            && self.scene.ids.get(before - 1) == id
    }

    /// Cells that are legal, but probably not read as they were meant.
    fn warn_of_cells(&mut self, record: &Record<impl Cells>, angle: f64, attributes: &Attributes) {
        let text = |key| record.cells.text(record.filled(key)?).ok();
        let is_set = |key| text(key).and_then(|it| flag(&it)) == Some(true);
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
            Key::Wkt,
            &|| {
                angle != 0.0
                    && record.filled(Key::Wkt).is_some()
                    && record
                        .filled(Key::Width)
                        .or(record.filled(Key::MaxX))
                        .is_none()
            },
            "taken as it stands; the row's angle does not turn it",
        );
        warn(
            Key::ThirdSize,
            &|| record.filled(Key::ThirdSize).is_some() && !record.columns.forms.is_empty(),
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
            Key::Friction,
            &|| record.filled(Key::Friction).is_some() && record.friction().is_none(),
            "not used: expected a coefficient of zero or more",
        );
        warn(
            Key::GravityScale,
            &|| record.filled(Key::GravityScale).is_some() && record.gravity_scale().is_none(),
            "not used: expected a number",
        );
        warn(
            Key::Sensor,
            &|| record.filled(Key::Sensor).is_some() && record.sensor().is_none(),
            "not used, so the shape is solid: expected true or false",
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
        let is_first_piece = |index| self.scene.pieces(index).start == index;
        let Some([first, repeat]) = self.scene.ids.first_repeat(is_first_piece) else {
            return Ok(self.scene);
        };
        let message = format!("line {} has the same id", self.lines[first]);
        Err(Error::new(self.file, message)
            .at_line(self.lines[repeat])
            .in_column("id")
            .with_value(self.scene.ids.get(repeat)))
    }
}
