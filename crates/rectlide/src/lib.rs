//! Exact collision detection for 2D rectangles.
