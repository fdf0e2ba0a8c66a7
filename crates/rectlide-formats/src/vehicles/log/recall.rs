//! What a cell meant the last time that a vehicle had it.
//!
//! A vehicle keeps its size and its turn among the rows, and often its heading, its speed and its
//! lane. Comparing a cell is several times quicker than reading it.

use super::header::Measure;
use crate::Result;
use crate::table::{CellCopy, Column, Row};

/// More vehicles than this share their places.
const PLACES: usize = 2048;

/// A value for each vehicle. Each must hold what it came from, since it may be another's.
pub(super) struct Recall<V> {
    known: Vec<V>,
    unknown: V,
}

impl<V: Clone> Recall<V> {
    pub fn new(unknown: V) -> Self {
        let known = Vec::new();
        Self { known, unknown }
    }

    #[inline(always)]
    pub fn of(&mut self, vehicle: usize) -> &mut V {
        let place = vehicle % PLACES;
        if place >= self.known.len() {
            self.grow(place + 1);
        }
        &mut self.known[place]
    }

    #[cold]
    fn grow(&mut self, len: usize) {
        self.known.resize(len, self.unknown.clone());
    }
}

/// The columns that hold up to `N` numbers.
pub(super) struct Numbers<const N: usize> {
    /// Each with its place among the numbers.
    measures: Vec<(usize, Measure)>,
    indices: Vec<usize>,
    /// The cells in the order of the measures, and the numbers.
    recall: Recall<([CellCopy; N], [f64; N])>,
}

impl<const N: usize> Numbers<N> {
    pub fn new(measures: [Option<Measure>; N]) -> Self {
        let places = measures.into_iter().enumerate();
        let measures = Vec::from_iter(places.filter_map(|(place, it)| Some((place, it?))));
        Self {
            indices: Vec::from_iter(measures.iter().map(|it| it.1.column.index)),
            measures,
            recall: Recall::new(([CellCopy::NONE; N], [f64::NAN; N])),
        }
    }

    pub fn column(&self, place: usize) -> Option<&Column> {
        let found = self.measures.iter().find(|it| it.0 == place);
        found.map(|it| &it.1.column)
    }

    /// With NaN for an empty cell, and for a column that the log lacks.
    #[inline(always)]
    pub fn read(&mut self, row: &Row, vehicle: usize) -> Result<&[f64; N]> {
        let (cells, numbers) = self.recall.of(vehicle);
        let mut changed = row.changes(&self.indices, cells);
        while changed != 0 {
            let at = changed.trailing_zeros() as usize;
            let (place, Measure { column, scale }) = &self.measures[at];
            numbers[*place] = row.optional_number(column)?.unwrap_or(f64::NAN) * scale;
            (cells[at], changed) = (row.copy(column), changed & (changed - 1));
        }
        Ok(numbers)
    }
}
