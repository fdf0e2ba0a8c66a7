//! Questions about one shape or two.

use rectlide::{Contact, Figure, Motion, Policy, Ray, Rect, Shape, SweepOptions, Vec2};
use wasm_bindgen::prelude::*;
use wire::{Reply, Result, read, reply};

#[wasm_bindgen]
pub fn corners(arguments: &[f64]) -> Result<Reply> {
    let shape: Rect = read(arguments)?;

    Ok(reply(&shape.corners()[..]))
}

#[wasm_bindgen]
pub fn bounds(arguments: &[f64]) -> Result<Reply> {
    let shape: Figure = read(arguments)?;

    Ok(reply(shape.bounds()))
}

#[wasm_bindgen]
pub fn contact_points(arguments: &[f64]) -> Result<Reply> {
    let (a, b, policy): (Figure, Figure, Policy) = read(arguments)?;
    let found = policy.contact_points(&a, &b);
    Ok(reply(found.as_ref().map(|it| (it.contact, it.points()))))
}

#[wasm_bindgen]
pub fn axes(arguments: &[f64]) -> Result<Reply> {
    let (a, b): (Rect, Rect) = read(arguments)?;

    Ok(reply(&rectlide::axes(&a, &b)[..]))
}

#[wasm_bindgen]
pub fn closest_points(arguments: &[f64]) -> Result<Reply> {
    let (a, b): (Figure, Figure) = read(arguments)?;

    Ok(reply(rectlide::closest_points(&a, &b)))
}

#[wasm_bindgen]
pub fn intersection(arguments: &[f64]) -> Result<Reply> {
    let (a, b): (Rect, Rect) = read(arguments)?;
    let polygon = rectlide::intersection(&a, &b);
    Ok(reply((polygon.vertices(), polygon.area())))
}

#[wasm_bindgen]
pub fn make_figure(arguments: &[f64]) -> Result<Reply> {
    wire::make_figure(arguments)
}

#[wasm_bindgen]
pub fn figure_axes(arguments: &[f64]) -> Result<Reply> {
    let (a, b): (Figure, Figure) = read(arguments)?;

    Ok(reply(Vec::from_iter(rectlide::figure_axes(&a, &b))))
}

#[wasm_bindgen]
pub fn intersection_area(arguments: &[f64]) -> Result<Reply> {
    let (a, b): (Figure, Figure) = read(arguments)?;

    Ok(reply(rectlide::intersection_area(&a, &b)))
}

#[wasm_bindgen]
pub fn iou(arguments: &[f64]) -> Result<Reply> {
    let (a, b): (Figure, Figure) = read(arguments)?;

    Ok(reply(rectlide::iou(&a, &b)))
}

#[wasm_bindgen]
pub fn contains(arguments: &[f64]) -> Result<Reply> {
    let (outer, inner, policy): (Figure, Figure, Policy) = read(arguments)?;

    Ok(reply(policy.contains(&outer, &inner)))
}

#[wasm_bindgen]
pub fn contains_point(arguments: &[f64]) -> Result<Reply> {
    let (shape, point, policy): (Figure, Vec2, Policy) = read(arguments)?;

    Ok(reply(policy.contains_point(&shape, point)))
}

#[wasm_bindgen]
pub fn clamp_inside(arguments: &[f64]) -> Result<Reply> {
    let (shape, outer): (Rect, Rect) = read(arguments)?;

    Ok(reply(
        rectlide::clamp_inside(&shape, &outer).map(|it| it.center()),
    ))
}

#[wasm_bindgen]
pub fn cast(arguments: &[f64]) -> Result<Reply> {
    let (a, move_a, b, move_b, policy): (Figure, Vec2, Figure, Vec2, Policy) = read(arguments)?;

    Ok(reply(policy.cast(&a, move_a, &b, move_b)?))
}

#[wasm_bindgen]
pub fn raycast(arguments: &[f64]) -> Result<Reply> {
    let (ray, shape, policy): (Ray, Figure, Policy) = read(arguments)?;

    Ok(reply(policy.raycast(&ray, &shape)))
}

#[wasm_bindgen]
pub fn sweep(arguments: &[f64]) -> Result<Reply> {
    let (a, motion_a, b, motion_b, options): (Figure, Motion, Figure, Motion, SweepOptions) =
        read(arguments)?;

    Ok(reply(rectlide::sweep(
        &a, &motion_a, &b, &motion_b, &options,
    )))
}

#[wasm_bindgen]
pub fn pose(arguments: &[f64]) -> Result<Reply> {
    let (shape, motion, time): (Figure, Motion, f64) = read(arguments)?;

    Ok(reply(motion.pose(&shape, time)?))
}

#[wasm_bindgen]
pub fn swept_bounds(arguments: &[f64]) -> Result<Reply> {
    let (shape, motion): (Figure, Motion) = read(arguments)?;

    Ok(reply(rectlide::swept_bounds(&shape, &motion)?))
}

#[wasm_bindgen]
pub fn substeps(arguments: &[f64]) -> Result<Reply> {
    let (shape, motion, cap): (Figure, Motion, u32) = read(arguments)?;

    Ok(reply(rectlide::substeps(&shape, &motion, cap)))
}

#[wasm_bindgen]
pub fn push_apart(arguments: &[f64]) -> Result<Reply> {
    let (contact, inverse_masses): (Contact, [f64; 2]) = read(arguments)?;

    Ok(reply(&rectlide::push_apart(&contact, inverse_masses)[..]))
}

#[wasm_bindgen]
pub fn rebound(arguments: &[f64]) -> Result<Reply> {
    let (velocities, normal, inverse_masses, restitution): ([Vec2; 2], Vec2, [f64; 2], f64) =
        read(arguments)?;

    Ok(reply(
        &rectlide::rebound(velocities, normal, inverse_masses, restitution)[..],
    ))
}

#[wasm_bindgen]
pub fn bounce(arguments: &[f64]) -> Result<Reply> {
    let (velocity, normal, restitution): (Vec2, Vec2, f64) = read(arguments)?;

    Ok(reply(rectlide::bounce(velocity, normal, restitution)))
}
