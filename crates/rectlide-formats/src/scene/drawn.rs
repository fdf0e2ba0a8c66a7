//! The rows of a scene file that are not just a box.

use rectlide::{Figure, Outline, Rect, Vec2};

use super::columns::Key;
use super::record::{Cells, Record};
use super::{outline, wkt};
use crate::{Anchor, Error, Result};

/// What such a row adds to its box, or gives instead of one.
pub(super) enum Drawn {
    /// One, or the pieces of a concave shape.
    Figures(Vec<Figure>),
    /// Another program's `outline` column may hold anything, so the box stands.
    Unread(Error),
}

impl<C: Cells> Record<'_, C> {
    /// The figures of a row that has no size, if it has a radius or a geometry.
    pub(super) fn without_box(&self, anchor: Option<Anchor>) -> Result<Option<Vec<Figure>>> {
        let gives = |keys: &[Key]| keys.iter().all(|&key| self.filled(key).is_some());
        let has_size = [Key::Width, Key::Height, Key::MaxX, Key::MaxY]
            .iter()
            .any(|&key| gives(&[key]));
        if self.columns.forms.iter().any(|form| gives(form)) {
            return Ok(None);
        }
        let circle = |center: Vec2, radius: f64| {
            let circle = Figure::circle(center, radius).map(|circle| Some(vec![circle]));
            circle.map_err(|error| self.error(Key::Radius, &error.to_string()))
        };
        let is_round = gives(&[Key::Radius]) && !has_size;
        if let Some(column) = self
            .filled(Key::Wkt)
            .filter(|_| !(is_round && gives(&[Key::Cx, Key::Cy])))
        {
            let figures = wkt::figures(&self.cells.text(column)?, self.length_scale(Key::Wkt)?);
            let figures = figures.map_err(|message| self.error(Key::Wkt, &message))?;
            return match figures[..] {
                [point] if is_round && *point.outline() == Outline::Full => {
                    circle(point.center(), self.radius()?)
                }
                _ => Ok(Some(figures)),
            };
        }
        if !is_round {
            let has_box = !self.columns.forms.is_empty();
            let missing = if self.columns.get(Key::Wkt).is_some() {
                Key::Wkt
            } else {
                Key::Radius
            };
            return if has_box {
                Ok(None)
            } else {
                Err(self.error(missing, "the row has no shape"))
            };
        }
        let radius = self.radius()?;
        if gives(&[Key::Cx]) || self.columns.get(Key::X).is_none() {
            return circle(
                Vec2::new(self.required(Key::Cx)?, self.required(Key::Cy)?),
                radius,
            );
        }
        let place = Vec2::new(self.required(Key::X)?, self.required(Key::Y)?);
        match anchor {
            Some(Anchor::Corner) => circle(place + Vec2::new(radius, radius), radius),
            None if self.columns.forms.iter().any(|form| form[0] == Key::X) => {
                let message = "x, y is the corner of a box, but could be the centre of a circle; \
                               say what it is for all with {anchor} center or {anchor} corner";
                Err(self.error(Key::X, "").advise(message))
            }
            _ => circle(place, radius),
        }
    }

    fn radius(&self) -> Result<f64> {
        Ok(self.required(Key::Radius)? * self.length_scale(Key::Radius)?)
    }

    /// It is worked out only for a cell that is used: beside a box, the column may be anything.
    fn length_scale(&self, key: Key) -> Result<f64> {
        (self.columns.late_scale(key))
            .ok_or_else(|| self.error(key, "cannot convert its unit to that of the other lengths"))
    }

    pub(super) fn beside_box(&self, frame: Rect) -> Option<Drawn> {
        let text = self.cells.any_text(self.filled(Key::Outline)?);
        let outline = outline::parse(&text, self.columns.late_scale(Key::Outline).unwrap_or(1.0));
        let figure = outline
            .and_then(|outline| Figure::new(frame, outline).map_err(|error| error.to_string()));
        Some(match figure {
            Ok(figure) => Drawn::Figures(vec![figure]),
            Err(why) => Drawn::Unread(self.error(
                Key::Outline,
                &format!("not used, so the shape is its box: {why}"),
            )),
        })
    }
}
