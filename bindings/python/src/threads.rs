//! The threads that long calls run on.

use std::sync::{Mutex, PoisonError};

use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// The pool, and the process that started it. Threads do not survive a `fork`, so a child that
/// used its parent's pool would wait for ever. It is locked only under the GIL, as a fork is.
static POOL: Mutex<Option<(u32, &ThreadPool)>> = Mutex::new(None);

fn pool(_gil: Python<'_>) -> PyResult<&'static ThreadPool> {
    let mut known = POOL.lock().unwrap_or_else(PoisonError::into_inner);
    match *known {
        Some((owner, pool)) if owner == std::process::id() => Ok(pool),
        _ => {
            let pool = ThreadPoolBuilder::new().build();
            let pool = pool.map_err(|error| PyOSError::new_err(error.to_string()))?;
            Ok(known
                .insert((std::process::id(), Box::leak(Box::new(pool))))
                .1)
        }
    }
}

/// Runs `work` without the GIL, with this process's threads at rayon's disposal.
pub fn on_threads<R: Send>(py: Python<'_>, work: impl FnOnce() -> R + Send) -> PyResult<R> {
    let pool = pool(py)?;
    Ok(py.detach(|| pool.install(work)))
}
