//! The time of each row of a CSV log.

use super::time::{self, Form};
use crate::Result;
use crate::table::{CellCopy, Column, Row};

/// As seconds since 1970 this is the year 5138; as milliseconds, 1973.
const LATEST_SECONDS: f64 = 1e11;
const HOUR: f64 = 3600.0;

pub(super) struct Clock {
    column: Column,
    /// The column's units in a second, if that is stated.
    per_second: Option<f64>,
    /// The column that a time of day takes its date from.
    date: Option<Column>,
    form: Option<Form>,
    /// The last cells and their time, which the rows of one frame share.
    last_cell: Vec<u8>,
    last_date: Vec<u8>,
    last_time: f64,
    /// The same, if that is one short cell.
    last_copy: CellCopy,
    /// Each vehicle's last time, where the log has only times of day.
    times_of_day: Vec<f64>,
}

impl Clock {
    pub fn new(column: Column, per_second: Option<f64>, date: Option<Column>) -> Self {
        Self {
            column,
            per_second,
            date,
            form: None,
            last_cell: Vec::new(),
            last_date: Vec::new(),
            last_time: 0.0,
            last_copy: CellCopy::NONE,
            times_of_day: Vec::new(),
        }
    }

    pub fn has_dates(&self) -> bool {
        matches!(self.form, Some(Form::Instant | Form::Local))
    }

    #[inline(always)]
    pub fn read(&mut self, row: &Row) -> Result<f64> {
        match row.has(&self.column, &self.last_copy) {
            true => Ok(self.last_time),
            false => self.read_closely(row),
        }
    }

    #[inline(never)]
    fn read_closely(&mut self, row: &Row) -> Result<f64> {
        let cell = row.bytes(&self.column);
        let date = self.date.as_ref().map_or(&[][..], |date| row.bytes(date));
        if self.form.is_some() && cell == self.last_cell && date == self.last_date {
            return Ok(self.last_time);
        }
        let (time, form) = match row.number(&self.column) {
            Ok(number) if self.per_second.is_none() && number.abs() > LATEST_SECONDS => {
                let error = row.error(&self.column, "too large for seconds; ");
                return Err(error.advise("give the unit with {time_unit} ms, us or ns"));
            }
            Ok(number) => (number / self.per_second.unwrap_or(1.0), Form::Number),
            Err(error) if !cell.iter().any(|byte| b":T/-".contains(byte)) => return Err(error),
            Err(_) => self.read_text(row)?,
        };
        if *self.form.get_or_insert(form) != form {
            return Err(row.error(
                &self.column,
                "earlier rows write the time another way; use one form, and one time zone or none",
            ));
        }
        cell.clone_into(&mut self.last_cell);
        date.clone_into(&mut self.last_date);
        if self.date.is_none() {
            self.last_copy = row.copy(&self.column);
        }
        self.last_time = time + 0.0;
        Ok(self.last_time)
    }

    fn read_text(&self, row: &Row) -> Result<(f64, Form)> {
        let text = row.text(&self.column)?;
        let alone = time::parse(&text).map_err(|expected| row.error(&self.column, expected))?;
        let (Some(column), Form::TimeOfDay) = (&self.date, alone.1) else {
            return Ok(alone);
        };
        // A spreadsheet may write midnight after a date.
        let date = row.text(column)?;
        let date = date.split([' ', 'T']).next().unwrap_or_default();
        match time::parse(&format!("{date} {text}")) {
            Ok(dated) => Ok(dated),
            // While the date stays the same, it does not matter which it is.
            Err(_) if self.form.is_none() || row.bytes(column) == self.last_date => Ok(alone),
            Err(expected) => Err(row.error(column, expected)),
        }
    }

    /// Sorting times of day would tear apart a log that runs past midnight.
    #[inline(always)]
    pub fn check_midnight(&mut self, row: &Row, vehicle: usize) -> Result<()> {
        if self.form != Some(Form::TimeOfDay) {
            return Ok(());
        }
        if self.times_of_day.len() <= vehicle {
            self.times_of_day.resize(vehicle + 1, self.last_time);
        }
        let before = std::mem::replace(&mut self.times_of_day[vehicle], self.last_time);
        if (-12.0 * HOUR..=23.0 * HOUR).contains(&(self.last_time - before)) {
            return Ok(());
        }
        Err(row.error(
            &self.column,
            "the log seems to pass midnight; add a date column, or write times as 2024-03-01T08:30:00",
        ))
    }
}
