//! Fleet scenarios, trajectory logs and their reports.
