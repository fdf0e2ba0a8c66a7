//! A body, and changes to one.

use rectlide::{Body, Figure};

use crate::{Input, Result};

pub fn edited(mut body: Body, input: &mut Input) -> Result<Body> {
    input.update(&mut body.kind)?;
    input.update(&mut body.velocity)?;
    input.update(&mut body.omega)?;
    input.update(&mut body.mass)?;
    input.update(&mut body.restitution)?;
    if input.read()? {
        input.update(&mut body.layers.layer)?;
        input.update(&mut body.layers.mask)?;
    }
    input.update(&mut body.sensor)?;
    input.update(&mut body.one_way)?;
    input.update(&mut body.outline)?;
    input.update(&mut body.friction)?;
    input.update(&mut body.gravity_scale)?;
    Ok(body)
}

pub fn new_body(input: &mut Input) -> Result<Body> {
    edited(Body::new(input.read::<Figure>()?), input)
}
