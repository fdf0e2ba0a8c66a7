//! Writes the log of a simulation.

use std::io::{self, Write};

use rectlide_vehicles::fleet::Simulation;

use crate::report::{Column, CsvWriter};

const COLUMNS: [Column; 9] = [
    Column::Plain("time"),
    Column::Plain("id"),
    Column::Plain("cx"),
    Column::Plain("cy"),
    Column::Plain("angle"),
    Column::Plain("length"),
    Column::Plain("width"),
    Column::Plain("speed"),
    Column::Plain("state"),
];

/// Writes a trajectory log in the form that [`Log`](super::Log) reads by default.
pub struct LogWriter<W>(CsvWriter<'static, W>);

impl<W: Write> LogWriter<W> {
    /// Writes the header. Give it a buffered writer.
    pub fn new(out: W) -> io::Result<Self> {
        CsvWriter::new(out, &COLUMNS).map(Self)
    }

    /// Writes a row for every vehicle as it is now.
    pub fn write(&mut self, simulation: &Simulation) -> io::Result<()> {
        simulation
            .ids()
            .iter()
            .zip(simulation.vehicles())
            .try_for_each(|(id, vehicle)| {
                self.0.row(|row| {
                    row.number(simulation.time()).text(id);
                    for number in [
                        vehicle.pose.x,
                        vehicle.pose.y,
                        vehicle.pose.heading,
                        vehicle.length,
                        vehicle.width,
                        vehicle.speed,
                    ] {
                        row.number(number);
                    }
                    row.text(vehicle.verdict.name());
                })
            })
    }

    /// The writer, not flushed.
    pub fn into_inner(self) -> W {
        self.0.into_inner()
    }
}
