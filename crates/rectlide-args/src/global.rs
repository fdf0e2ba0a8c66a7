//! The options that every command takes.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use rectlide_formats::report::{Format, Report};

use crate::output::OutputFile;
use crate::values::one_of;

#[derive(clap::Args)]
#[command(next_help_heading = "Output and threads", next_display_order = 900)]
pub struct Global {
    /// How to write the result [default: table, or by the extension of --output]
    #[arg(long, global = true, ignore_case = true)]
    #[arg(value_parser = one_of(&[("table", Format::Table), ("csv", Format::Csv), ("json", Format::Json)]))]
    format: Option<Format>,
    /// Write the result to this file, not to standard output
    #[arg(long, short, global = true, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Threads to use; the result is the same on any number [default: one per core]
    #[arg(long, global = true, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
}

impl Global {
    fn file(&self) -> Option<&PathBuf> {
        self.output.as_ref().filter(|path| path.as_os_str() != "-")
    }

    pub fn format(&self) -> Format {
        let extension = self.output.as_ref().and_then(|path| path.extension());
        self.format.unwrap_or(match extension {
            Some(extension) if extension.eq_ignore_ascii_case("csv") => Format::Csv,
            Some(extension) if extension.eq_ignore_ascii_case("json") => Format::Json,
            _ => Format::Table,
        })
    }

    /// For a result that is meant to be read back, which a table cannot be.
    pub fn without_table_files(mut self) -> Self {
        if self.file().is_some() && self.format.is_none() && self.format() == Format::Table {
            self.format = Some(Format::Csv);
        }
        self
    }

    /// Writes the command's result. Commit other output files after this has succeeded.
    pub fn report(&self, fill: impl FnOnce(&mut Report) -> io::Result<()>) -> Result<()> {
        self.write(|out| {
            let mut report = Report::new(out, self.format());
            fill(&mut report)?;
            report.finish()
        })
    }

    /// A closed pipe is no error, so `| head` changes neither the exit status nor other files.
    pub fn write(&self, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        if let Some(path) = self.file() {
            let mut file = OutputFile::create(path)?;
            fill(&mut file)?;
            return file.commit();
        }
        let mut out = BufWriter::new(io::stdout().lock());
        match fill(&mut out).and_then(|()| out.flush()) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            result => result.context("cannot write to standard output"),
        }
    }
}
