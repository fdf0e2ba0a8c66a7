//! A symmetric matrix whose rows begin near the diagonal, and its factors `L·D·Lᵀ`.

use alloc::vec::Vec;

#[derive(Clone, Debug, Default)]
pub(super) struct Skyline {
    /// Each row's first column, and where its entries begin. They end on the diagonal.
    rows: Vec<(usize, usize)>,
    entries: Vec<f64>,
}

impl Skyline {
    pub fn shape(&mut self, first_columns: impl Iterator<Item = usize>) {
        self.rows.clear();
        let mut count = 0;
        for (row, first) in first_columns.enumerate() {
            self.rows.push((first, count));
            count += row + 1 - first;
        }
        self.entries.resize(count, 0.0);
    }

    pub fn clear(&mut self) {
        self.entries.fill(0.0);
    }

    /// The column is not past the row.
    #[inline]
    pub fn add(&mut self, row: usize, column: usize, value: f64) {
        let (first, start) = self.rows[row];
        self.entries[start + column - first] += value;
    }

    /// Leaves L below the diagonal and 1/D on it. Returns whether the matrix was positive.
    pub fn factor(&mut self) -> bool {
        for (row, &(first, start)) in self.rows.iter().enumerate() {
            let (done, own) = self.entries.split_at_mut(start);
            for column in first..row {
                let (other_first, other_start) = self.rows[column];
                let from = first.max(other_first);
                let other = &done[other_start + from - other_first..][..column - from];
                own[column - first] -= dot(&own[from - first..], other);
            }
            let mut pivot = own[row - first];
            for column in first..row {
                let (other_first, other_start) = self.rows[column];
                let scaled = own[column - first];
                own[column - first] = scaled * done[other_start + column - other_first];
                pivot -= scaled * own[column - first];
            }
            if pivot <= 0.0 || !pivot.is_finite() {
                return false;
            }
            own[row - first] = 1.0 / pivot;
        }
        true
    }

    /// Replaces `values` with the solution, once the matrix is factored.
    pub fn solve(&self, values: &mut [f64]) {
        for (row, &(first, start)) in self.rows.iter().enumerate() {
            values[row] -= dot(&self.entries[start..], &values[first..row]);
        }
        for (row, &(first, start)) in self.rows.iter().enumerate() {
            values[row] *= self.entries[start + row - first];
        }
        for (row, &(first, start)) in self.rows.iter().enumerate().rev() {
            let solved = values[row];
            for (value, entry) in values[first..row].iter_mut().zip(&self.entries[start..]) {
                *value -= entry * solved;
            }
        }
    }
}

#[inline]
fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).fold(0.0, |sum, (a, b)| sum + a * b)
}
