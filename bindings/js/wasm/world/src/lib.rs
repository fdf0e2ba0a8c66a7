//! The module behind `rectlide/world`. The bodies' data stays in JavaScript.

use std::cell::{RefCell, RefMut};

use rectlide::{Body, Handle, MoveOptions, Policy, Query, Ray, Rect, Response, Vec2};
use wasm_bindgen::prelude::*;
use wire::{Input, Reply, Result, boxes, read, reply};

#[wasm_bindgen]
extern "C" {
    /// Chooses the response to each obstacle of a move.
    pub type Responder;

    /// Takes a `Reply` that holds the obstacle's handle, and gives a response's index.
    #[wasm_bindgen(method)]
    fn respond(this: &Responder, obstacle: Reply) -> f64;
}

/// A responder may call back into its world. The cell lets it read, and makes a change an error.
#[wasm_bindgen]
#[derive(Clone, Default)]
pub struct World(RefCell<rectlide::World>);

impl World {
    fn change(&self) -> Result<RefMut<'_, rectlide::World>> {
        let busy = |_| wire::Refusal::new("respond may read the world, but not change it");
        self.0.try_borrow_mut().map_err(busy)
    }
}

fn edited(mut body: Body, input: &mut Input) -> Result<Body> {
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
    Ok(body)
}

#[wasm_bindgen]
impl World {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn duplicate(&self) -> Self {
        self.clone()
    }

    pub fn insert(&self, arguments: &[f64]) -> Result<Reply> {
        let input = &mut Input(arguments);
        let body = edited(Body::new(input.read::<Rect>()?), input)?;
        Ok(reply(self.change()?.insert(body, ())?))
    }

    pub fn remove(&self, arguments: &[f64]) -> Result<()> {
        Ok(self.change()?.remove(read(arguments)?)?)
    }

    pub fn body(&self, arguments: &[f64]) -> Result<Reply> {
        Ok(reply(self.0.borrow().body(read(arguments)?)?))
    }

    pub fn edit(&self, arguments: &[f64]) -> Result<()> {
        let (input, mut world) = (&mut Input(arguments), self.change()?);
        let handle = input.read()?;
        let mut body = world.body(handle)?;
        input.update(&mut body.shape)?;
        let body = edited(body, input)?;
        Ok(world.edit(handle, |stored| *stored = body)?)
    }

    pub fn set_shape(&self, arguments: &[f64]) -> Result<()> {
        let (handle, shape): (Handle, Rect) = read(arguments)?;
        Ok(self.change()?.set_shape(handle, shape)?)
    }

    pub fn set_shapes(&self, handles: &[f64], numbers: &[f64], narrow: bool) -> Result<()> {
        let handles: Vec<Handle> = handles.chunks(1).map(read).collect::<Result<_>>()?;
        let shapes = handles.into_iter().zip(boxes("boxes", numbers, narrow)?);
        Ok(self.change()?.set_shapes(shapes)?)
    }

    pub fn translate(&self, arguments: &[f64]) -> Result<()> {
        let (handle, offset): (Handle, Vec2) = read(arguments)?;
        Ok(self.change()?.translate(handle, offset)?)
    }

    pub fn optimize(&self) -> Result<()> {
        self.change().map(|mut world| world.optimize())
    }

    pub fn pairs(&self, arguments: &[f64]) -> Result<Reply> {
        let (policy, mut found): (Policy, _) = (read(arguments)?, Vec::new());
        self.change()?
            .for_each_pair(policy, |a, b| found.push((a, b)));
        Ok(reply(found))
    }

    pub fn update_contacts(&self, arguments: &[f64]) -> Result<Reply> {
        Ok(reply(
            self.change()?.update_contacts(read::<Policy>(arguments)?),
        ))
    }

    pub fn events(&self) -> Reply {
        reply(self.0.borrow().events())
    }

    pub fn contacts_of(&self, arguments: &[f64]) -> Result<Reply> {
        Ok(reply(Vec::from_iter(
            self.0.borrow().contacts_of(read(arguments)?)?,
        )))
    }

    pub fn step(&self, arguments: &[f64]) -> Result<Reply> {
        let (dt, options) = read(arguments)?;
        Ok(reply(self.change()?.step(dt, &options)?))
    }

    pub fn move_and_slide(&self, arguments: &[f64]) -> Result<Reply> {
        let (handle, way, options): (Handle, Vec2, MoveOptions) = read(arguments)?;
        Ok(reply(self.change()?.move_and_slide(handle, way, &options)?))
    }

    /// A preview, which is carried out if `commit`. An invalid response abandons the move.
    pub fn move_with(
        &self,
        arguments: &[f64],
        responder: &Responder,
        commit: bool,
    ) -> Result<Reply> {
        let (handle, way, options): (Handle, Vec2, MoveOptions) = read(arguments)?;
        let abandoned = std::cell::Cell::new(false);
        let respond = |obstacle, (): &()| {
            let index = responder.respond(reply(obstacle));
            abandoned.set(abandoned.get() || index < 0.0);
            read(&[index.max(0.0)]).unwrap_or(Response::Stop)
        };
        let moved = self
            .0
            .borrow()
            .preview_move(handle, way, &options, respond)?;
        if commit && !abandoned.get() {
            self.change()?.set_shape(handle, moved.shape)?;
        }
        Ok(reply(moved))
    }

    pub fn at_point(&self, arguments: &[f64]) -> Result<Reply> {
        let (point, query): (Vec2, Query) = read(arguments)?;
        Ok(reply(self.0.borrow().at_point(point, &query)))
    }

    pub fn in_region(&self, arguments: &[f64]) -> Result<Reply> {
        let (region, query): (Rect, Query) = read(arguments)?;
        Ok(reply(self.0.borrow().in_region(&region, &query)))
    }

    pub fn contained_in(&self, arguments: &[f64]) -> Result<Reply> {
        let (region, query): (Rect, Query) = read(arguments)?;
        Ok(reply(self.0.borrow().contained_in(&region, &query)))
    }

    pub fn fits(&self, arguments: &[f64]) -> Result<Reply> {
        let (shape, query): (Rect, Query) = read(arguments)?;
        Ok(reply(self.0.borrow().fits(&shape, &query)))
    }

    pub fn raycast(&self, arguments: &[f64]) -> Result<Reply> {
        let (ray, query): (Ray, Query) = read(arguments)?;
        Ok(reply(self.0.borrow().raycast(&ray, &query)))
    }

    pub fn raycast_all(&self, arguments: &[f64]) -> Result<Reply> {
        let (ray, query): (Ray, Query) = read(arguments)?;
        Ok(reply(self.0.borrow().raycast_all(&ray, &query)))
    }

    pub fn cast(&self, arguments: &[f64]) -> Result<Reply> {
        let (shape, way, query): (Rect, Vec2, Query) = read(arguments)?;
        Ok(reply(self.0.borrow().cast(&shape, way, &query)?))
    }

    pub fn nearest(&self, arguments: &[f64]) -> Result<Reply> {
        let (point, query): (Vec2, Query) = read(arguments)?;
        Ok(reply(self.0.borrow().nearest(point, &query)?))
    }
}
