//! The file of `--series`, from a second reading of the log.

use std::io::Write;

use anyhow::Result;
use rectlide_formats::report::{Column, CsvWriter};
use rectlide_formats::vehicles::Log;
use rectlide_vehicles::audit::{Reading, Series};

use super::report::side;

pub fn write(out: &mut dyn Write, mut log: Log, mut series: Series) -> Result<()> {
    let columns = ["a", "b", "time", "clearance", "ttc", "obstacle", "group"].map(Column::Plain);
    let mut out = CsvWriter::new(out, &columns)?;
    let mut put = |readings: Vec<Reading>| {
        readings.iter().try_for_each(|it| {
            out.row(|row| {
                row.text(&it.a)
                    .text(&it.b)
                    .number(it.time)
                    .number(it.clearance);
                row.put(it.ttc.into())
                    .put(side(it.obstacle))
                    .text(&it.group);
            })
        })
    };
    while let Some((subject, sample)) = log.next_with_subject()? {
        put(series.push_as(&subject, sample)?)?;
    }
    Ok(put(series.finish()?)?)
}
