//! Collision guard, fleet simulation and trajectory audit.
