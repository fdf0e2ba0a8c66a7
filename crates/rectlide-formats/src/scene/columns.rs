//! The columns of a scene file, their other names and their units.

use crate::table::{Column, Field, normalize, unit};

/// An index into [`FIELDS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Key {
    Id,
    Cx,
    Cy,
    X,
    Y,
    MinX,
    MinY,
    MaxX,
    MaxY,
    Width,
    Height,
    Angle,
    Vx,
    Vy,
    Omega,
    Kind,
    Mass,
    Restitution,
    Layer,
    Mask,
    OneWay,
    /// What a box loses as centre, size and angle.
    Exact,
    Radius,
    Wkt,
    Outline,
    /// From 2 on, the row continues the shape above it.
    Piece,
    Friction,
    GravityScale,
    Sensor,
    /// Never read, but a sign that `height` may be the vertical size of a floor plan's box.
    ThirdSize,
    /// Never read: what other engines call `kind`.
    OtherKind,
    /// Never read: a flag of other engines that would change a simulation.
    StaticFlag,
}

use Key::*;

#[rustfmt::skip]
pub(super) const FIELDS: [Field; StaticFlag as usize + 1] = [
    Field::text(&["id", "identifier", "identificador", "name", "nombre", "label", "etiqueta"]),
    Field::number(&["cx", "center_x", "centre_x", "centro_x", "x_center", "x_centre", "x_centro", "xc"]),
    Field::number(&["cy", "center_y", "centre_y", "centro_y", "y_center", "y_centre", "y_centro", "yc"]),
    Field::number(&["x", "pos_x", "position_x", "posicion_x"]),
    Field::number(&["y", "pos_y", "position_y", "posicion_y"]),
    Field::number(&["min_x", "x_min"]),
    Field::number(&["min_y", "y_min"]),
    Field::number(&["max_x", "x_max"]),
    Field::number(&["max_y", "y_max"]),
    Field::number(&["width", "ancho", "anchura", "w", "size_x"]),
    Field::number(&["height", "alto", "altura", "h", "size_y"]),
    Field::number(&["angle", "angulo", "rotation", "rotacion", "giro", "rot", "theta", "yaw", "heading"]),
    Field::number(&["vx", "vel_x", "velocity_x", "velocidad_x"]),
    Field::number(&["vy", "vel_y", "velocity_y", "velocidad_y"]),
    Field::number(&["omega", "angular_velocity", "velocidad_angular"]),
    Field::text(&["kind"]),
    Field::number(&["mass", "masa"]),
    Field::number(&["restitution", "restitucion"]),
    Field::text(&["layer"]),
    Field::text(&["mask"]),
    Field::text(&["one_way"]),
    Field::late(&["exact"]),
    Field::late(&["radius", "radio", "r"]),
    Field::late(&["wkt", "geometry", "geom", "the_geom", "wkt_geom"]),
    Field::late(&["outline"]),
    Field::late(&["piece"]),
    Field::late(&["friction", "friccion", "rozamiento"]),
    Field::late(&["gravity_scale"]),
    Field::text(&["sensor", "is_sensor", "is_trigger"]),
    Field::text(&["length", "depth", "largo", "longitud", "fondo", "profundidad"]),
    Field::text(&["body_type", "type"]),
    Field::text(&["static", "is_static"]),
];

/// Positions come first: the first unit among these is the scene's.
const LENGTHS: [Key; 10] = [Cx, Cy, X, Y, MinX, MinY, MaxX, MaxY, Width, Height];

/// The ways to give a box. The first that a row fills is used.
pub(super) const FORMS: [[Key; 4]; 4] = [
    [Cx, Cy, Width, Height],
    [X, Y, Width, Height],
    [MinX, MinY, MaxX, MaxY],
    [MinX, MinY, Width, Height],
];

pub(super) const EXPECTED_FORMS: &str = "expected cx, cy, width, height; \
    or x, y, width, height; or min_x, min_y, max_x, max_y; or cx, cy, radius; or wkt";

/// What one header, or the keys of one JSON object, give.
pub(super) struct Columns {
    found: Vec<Option<Column>>,
    /// Turns a number into the scene's unit of length, seconds and radians.
    scales: [f64; FIELDS.len()],
    pub forms: Vec<[Key; 4]>,
    /// Degrees are not scaled, so that quarter turns stay exact.
    pub in_degrees: bool,
    /// A column that is ignored, though its name suggests that it holds the missing angle.
    pub likely_angle: Option<String>,
    pub meters_per_unit: Option<f64>,
}

impl Columns {
    pub fn new(found: Vec<Option<Column>>, titles: &[impl AsRef<str>]) -> Result<Self, String> {
        let suggests_angle = |title: &&str| {
            let stems = [
                "angle", "angulo", "rotat", "rotac", "orienta", "degrees", "grados",
            ];
            stems.iter().any(|stem| normalize(title).starts_with(stem))
        };
        let likely_angle = titles.iter().map(AsRef::as_ref).find(suggests_angle);
        let has_all = |form: &[Key; 4]| form.iter().all(|&key| found[key as usize].is_some());
        let mut columns = Self {
            forms: FORMS.into_iter().filter(has_all).collect(),
            likely_angle: (likely_angle.filter(|_| found[Angle as usize].is_none()))
                .map(str::to_owned),
            found,
            scales: [1.0; FIELDS.len()],
            in_degrees: false,
            meters_per_unit: None,
        };
        let has = |keys: &[Key]| keys.iter().all(|&key| columns.get(key).is_some());
        let has_figures = has(&[Wkt]) || has(&[Cx, Cy, Radius]) || has(&[X, Y, Radius]);
        if columns.forms.is_empty() && !has_figures {
            return Err(EXPECTED_FORMS.to_owned());
        }
        columns.meters_per_unit = columns.length_unit().and_then(unit::metres_per);
        columns.scale_lengths()?;
        columns.scale_angles()?;
        Ok(columns)
    }

    #[inline]
    pub fn get(&self, key: Key) -> Option<&Column> {
        self.found[key as usize].as_ref()
    }

    #[inline]
    pub fn scale(&self, key: Key) -> f64 {
        self.scales[key as usize]
    }

    pub fn unit(&self, key: Key) -> Option<&str> {
        self.get(key)?.unit.as_deref()
    }

    /// The scene's unit of length, if some column names one.
    fn length_unit(&self) -> Option<&str> {
        let late = [Wkt, Radius].iter().filter(|_| self.forms.is_empty());
        LENGTHS.iter().chain(late).find_map(|&key| self.unit(key))
    }

    /// Turns a length of a figure into the scene's unit, if it can be.
    pub fn late_scale(&self, key: Key) -> Option<f64> {
        match (self.unit(key), self.length_unit()) {
            (Some(from), Some(base)) if from != base => {
                Some(unit::metres_per(from)? / unit::metres_per(base)?)
            }
            _ => Some(1.0),
        }
    }

    fn unknown_unit(&self, key: Key, expected: &str) -> String {
        let title = self.get(key).map_or("", |column| &column.title);
        format!("cannot convert the unit of \"{title}\"; expected {expected}")
    }

    fn scale_lengths(&mut self) -> Result<(), String> {
        let base = self.length_unit();
        let ratio = |from: &str| match base {
            Some(base) if base != from => Some(unit::metres_per(from)? / unit::metres_per(base)?),
            _ => Some(1.0),
        };
        let mut scales = self.scales;
        for key in LENGTHS {
            scales[key as usize] = (self.unit(key).map_or(Some(1.0), ratio))
                .ok_or_else(|| self.unknown_unit(key, "the unit of the other lengths"))?;
        }
        let unstated = |&key: &Key| self.get(key).is_some() && self.unit(key).is_none();
        if scales.iter().any(|&scale| scale != 1.0) && LENGTHS.iter().any(unstated) {
            return Err("the lengths are in different units; give each column its unit".into());
        }
        for key in [Vx, Vy] {
            let Some(rate) = self.unit(key) else { continue };
            let in_metres = |speed| Some(speed / unit::metres_per(base.unwrap_or("m"))?);
            let scale = match unit::split_rate(rate) {
                Some((length, 1.0)) => ratio(length),
                _ => unit::metres_per_second(rate).and_then(in_metres),
            };
            scales[key as usize] = scale.ok_or_else(|| self.unknown_unit(key, "one like m/s"))?;
        }
        self.scales = scales;
        Ok(())
    }

    fn scale_angles(&mut self) -> Result<(), String> {
        if let Some(angle) = self.unit(Angle) {
            let radians = unit::radians_per(angle);
            self.in_degrees = radians.ok_or_else(|| self.unknown_unit(Angle, "rad or deg"))? != 1.0;
        }
        if let Some(rate) = self.unit(Omega) {
            self.scales[Omega as usize] = unit::split_rate(rate)
                .and_then(|(angle, seconds)| Some(unit::radians_per(angle)? / seconds))
                .ok_or_else(|| self.unknown_unit(Omega, "rad/s or deg/s"))?;
        }
        Ok(())
    }
}
