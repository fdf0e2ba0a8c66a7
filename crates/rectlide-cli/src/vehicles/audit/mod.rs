//! `rectlide audit`.

mod curve;
mod excerpt;
mod incident;
mod kept;
mod page;
mod picture;
mod report;
mod series;

use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use rectlide_args::commands::audit::Args;
use rectlide_args::global::Global;
use rectlide_args::input::Input;
use rectlide_args::output::OutputFile;
use rectlide_args::values::flag;
use rectlide_args::warnings::warn;
use rectlide_formats::report::Format;
use rectlide_formats::vehicles::{Doubts, Log, LogOptions};
use rectlide_vehicles::audit::{Audit, AuditOptions, Findings, Obstacle, Series};

use self::excerpt::Excerpt;
use crate::picture::Picture;
use crate::{Outcome, progress};

/// Opens the log as often as it is needed.
struct Opener {
    path: PathBuf,
    /// The name and a copy of a stream that has to be read twice.
    copy: Option<(String, File)>,
}

impl Opener {
    /// The log, and whether it can be opened again.
    fn open(
        &mut self,
        options: &LogOptions,
        label: &'static str,
        needs_again: bool,
    ) -> Result<(Log<'static>, bool)> {
        let input = match &mut self.copy {
            Some((name, copy)) => {
                copy.rewind()?;
                Input {
                    name: name.clone(),
                    len: Some(copy.metadata()?.len()),
                    reader: Box::new(copy.try_clone()?),
                }
            }
            None => Input::open(&self.path)?,
        };
        let Input {
            name,
            len,
            mut reader,
        } = input;
        if needs_again && len.is_none() {
            let failed = || format!("cannot write a temporary copy of {name}");
            let mut copy = tempfile::tempfile().with_context(failed)?;
            io::copy(&mut reader, &mut copy).with_context(failed)?;
            self.copy = Some((name, copy));
            return self.open(options, label, false);
        }
        let reader = progress::bar(label, len).wrap_read(reader);
        Ok((Log::open(&name, reader, options)?, len.is_some()))
    }
}

#[inline(never)]
pub fn run(args: &Args, global: &Global) -> Result<Outcome> {
    let mut options = AuditOptions::default();
    (options.clearance, options.ttc, options.min_depth) =
        (args.clearance, args.ttc, args.min_depth);
    (options.max_gap, options.max_events, options.pet) = (args.max_gap, args.max_events, args.pet);
    if args.layout.is_none() && args.read.chooses_from_a_level() {
        warn("--solid and --level are ignored without --layout");
    }
    let layout = args
        .layout
        .as_deref()
        .map(|path| args.read.load(path))
        .transpose()?
        .unwrap_or_default();
    let mut page_file = OutputFile::optional(args.html.as_deref())?;
    let mut picture = Picture::create(args.svg.as_deref())?;
    let mut series_file = OutputFile::optional(args.series.as_deref())?;
    let draws = page_file.is_some() || picture.is_wanted();
    let mut reading = args.reading.options(args.read.decimal)?;
    let mut opener = Opener {
        path: args.log.clone(),
        copy: None,
    };

    layout.wall_warning().iter().for_each(|it| warn(it));
    let reads_again = draws || series_file.is_some();
    let ((findings, obstacles), log) = Log::read_in_order(
        &mut reading,
        |reading| opener.open(reading, "auditing", reads_again),
        |log| {
            let obstacles = [&layout.obstacles(), log.obstacles()].concat();
            Ok((audit(log, &obstacles, options)?, obstacles))
        },
    )?;
    let (mut warnings, has_dates) = (log.warnings(), log.has_dates());
    drop(log);
    let is_summary_seen = !args.check && global.format() != Format::Csv;
    warnings.extend(Doubts::of_findings(&findings, is_summary_seen, flag));
    warnings.iter().for_each(|warning| warn(warning));

    if let Some(file) = &mut series_file {
        let log = opener.open(&reading, "writing the series", false)?.0;
        series::write(file, log, Series::new(&findings, &obstacles, options)?)?;
        file.flush()?;
    }
    if draws {
        let excerpt = Excerpt::read(
            opener.open(&reading, "drawing", false)?.0,
            &findings,
            &obstacles,
            options,
        )?;
        let title = super::title(&args.log);
        excerpt.draw(&mut picture, &title, layout.y_down)?;
        if let Some(file) = &mut page_file {
            excerpt.write_page(file, title, layout.y_down, has_dates)?;
            file.flush()?;
        }
    }
    global.report(|report| report::write(report, &findings, has_dates))?;
    [page_file, series_file]
        .into_iter()
        .flatten()
        .try_for_each(OutputFile::commit)?;
    picture.commit()?;
    Ok(Outcome::of_check(
        args.check,
        !findings.collisions.is_empty(),
    ))
}

fn audit(log: &mut Log, obstacles: &[Obstacle], options: AuditOptions) -> Result<Findings> {
    let explain = |error| match error {
        rectlide_vehicles::Error::TooManyEvents { .. } => {
            anyhow!("{error}; raise the limit with --max-events")
        }
        error => error.into(),
    };
    let mut audit = Audit::new(obstacles, options)?;
    log.feed(&mut audit)?.map_err(explain)?;
    Ok(audit.finish().map_err(explain)?.into_findings())
}
