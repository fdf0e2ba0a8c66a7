//! The flags that say how to read a trajectory log.

use std::path::PathBuf;

use anyhow::Result;
use rectlide_formats::Decimal;
use rectlide_formats::vehicles::{AngleConvention, LogField, LogOptions, Reference};

use crate::input::Input;
use crate::values::{flag, non_negative, one_of, positive};

#[derive(clap::Args)]
#[command(next_help_heading = "Reading the log")]
pub struct LogArgs {
    /// The title of a column with an unusual name, as in time=Zeit; repeatable.
    /// Fields: time, frame, id, cx, cy, angle, length, width, speed, vx, vy, class, qx, qy, qz, qw
    #[arg(long, value_name = "FIELD=TITLE", value_parser = mapping)]
    column: Vec<(LogField, String)>,
    /// The title of a column whose every value is a scene of its own
    #[arg(long, value_name = "COLUMN")]
    group: Option<String>,
    /// The point of the vehicle that positions give [default: center; in SUMO, front]
    #[arg(long, ignore_case = true, value_name = "POINT", value_parser = one_of(&Reference::NAMES))]
    reference: Option<Reference>,
    /// Headings are from +x towards +y, or compass degrees; travel takes them from the motion
    #[arg(long, ignore_case = true, value_name = "CONVENTION", value_parser = one_of(&AngleConvention::NAMES))]
    angle: Option<AngleConvention>,
    /// The unit of lengths and speeds whose column names none [default: m]
    #[arg(long, ignore_case = true, value_name = "UNIT")]
    #[arg(value_parser = one_of(&[("m", 1.0), ("cm", 0.01), ("mm", 0.001), ("ft", 0.3048), ("in", 0.0254)]))]
    length_unit: Option<f64>,
    /// The unit of a time column that names none [default: s]
    #[arg(long, ignore_case = true, value_name = "UNIT")]
    #[arg(value_parser = one_of(&[("s", 1.0), ("ms", 1e-3), ("us", 1e-6), ("ns", 1e-9)]))]
    time_unit: Option<f64>,
    /// Frames a second, where the log counts frames
    #[arg(long, value_name = "HZ", value_parser = positive, conflicts_with = "time_unit")]
    frame_rate: Option<f64>,
    /// For vehicles whose length the log does not give
    #[arg(long, value_name = "METRES", value_parser = non_negative)]
    length: Option<f64>,
    /// For vehicles whose width the log does not give
    #[arg(long, value_name = "METRES", value_parser = non_negative)]
    width: Option<f64>,
    /// The size in metres of every vehicle of a class, as in bicycle=1.8x0.6; repeatable
    #[arg(long, value_name = "CLASS=LxW", value_parser = class_size)]
    size: Vec<(String, [f64; 2])>,
    /// A SUMO route or additional file, whose vTypes give the sizes; repeatable
    #[arg(long, value_name = "FILE")]
    types: Vec<PathBuf>,
    /// Sort the rows by time, in memory; an unordered file is sorted without this
    #[arg(long)]
    sort: bool,
    /// Refuse to hold more rows than this in memory, as when sorting
    #[arg(long, value_name = "N", help_heading = "Limits", default_value_t = LogOptions::default().max_rows)]
    max_rows: usize,
}

fn mapping(text: &str) -> Result<(LogField, String), String> {
    let found = text.split_once('=').and_then(|(name, title)| {
        let (_, field) =
            (LogField::NAMES.iter()).find(|(known, _)| known.eq_ignore_ascii_case(name.trim()))?;
        Some((*field, title.trim().to_owned())).filter(|(_, title)| !title.is_empty())
    });
    let fields = LogField::NAMES.map(|it| it.0).join(", ");
    found.ok_or_else(|| format!("expected FIELD=TITLE, with a field of {fields}"))
}

fn class_size(text: &str) -> Result<(String, [f64; 2]), &'static str> {
    let found = text.rsplit_once('=').and_then(|(class, size)| {
        let (length, width) = size.split_once(['x', 'X', '×'])?;
        let size = [non_negative(length).ok()?, non_negative(width).ok()?];
        Some((class.trim().to_owned(), size)).filter(|it| !it.0.is_empty())
    });
    found.ok_or("expected CLASS=LENGTHxWIDTH, such as bicycle=1.8x0.6")
}

impl LogArgs {
    pub fn options(&self, decimal: Option<Decimal>) -> Result<LogOptions> {
        let mut options = LogOptions::default();
        options.spelling = flag;
        (options.group, options.size) = (self.group.clone(), self.size.clone());
        options.columns.clone_from(&self.column);
        (options.reference, options.angle, options.decimal) = (self.reference, self.angle, decimal);
        (options.length_unit, options.time_unit, options.frame_rate) =
            (self.length_unit, self.time_unit, self.frame_rate);
        (options.length, options.width) = (self.length, self.width);
        (options.sort, options.max_rows) = (self.sort, self.max_rows);
        for path in &self.types {
            let input = Input::open(path)?;
            options.read_types(&input.name, input.reader)?;
        }
        Ok(options)
    }
}
