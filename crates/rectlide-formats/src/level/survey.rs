//! What a level file offers, for a program that lets its user choose.

use rectlide::{Aabb, Vec2};

/// Found on the way through a file. With `ReadOptions::surveys`, that needs no rules, and goes on
/// past the files that cannot be read.
#[derive(Clone, Debug, Default)]
pub struct Survey {
    /// The rules that would match something: layers, classes, grid values, and then properties.
    pub rules: Vec<String>,
    pub levels: Vec<SurveyedLevel>,
}

/// One map, or one level of an LDtk project.
#[derive(Clone, Debug, Default)]
pub struct SurveyedLevel {
    /// Empty for a map that is in no world.
    pub name: String,
    /// What `ReadOptions::level` knows it by.
    pub id: String,
    /// None if it is infinite, or its file is missing.
    pub bounds: Option<Aabb>,
    /// Of several grids, the coarsest.
    pub tile_size: Option<Vec2>,
}
