//! The module behind `rectlide/world`. The bodies' data stays in JavaScript.

use std::cell::{Cell, RefCell, RefMut};

use rectlide::{
    Body, Figure, Handle, Matching, Move, MoveOptions, Outline, Policy, Query, Ray, Rect, Response,
    Vec2,
};
use wasm_bindgen::prelude::*;
use wire::{Input, Read, Reply, Result, Write, boxes, edited, new_body, read, reply};

#[wasm_bindgen]
extern "C" {
    /// Chooses the response to each obstacle of a move, or whether a query sees a body.
    pub type Responder;

    /// Takes a `Reply` that holds a handle. It gives a choice's index, or -1 if it has failed.
    #[wasm_bindgen(method)]
    fn respond(this: &Responder, obstacle: Reply) -> f64;
}

/// A responder may call back into its world. The cell lets it read, and makes a change an error.
#[wasm_bindgen]
#[derive(Clone, Default)]
pub struct World(RefCell<rectlide::World>);

impl World {
    fn change(&self) -> Result<RefMut<'_, rectlide::World>> {
        let busy = |_| wire::Refusal::new("a callback may read the world, but not change it");
        self.0.try_borrow_mut().map_err(busy)
    }

    /// The arguments are a query's subject, and then its options.
    fn ask<S: Read, A: Write>(
        &self,
        arguments: &[f64],
        matching: Option<Responder>,
        ask: impl FnOnce(View, S, &Query) -> Result<A>,
    ) -> Result<Reply> {
        let (subject, query): (S, Query) = read(arguments)?;
        let keep = |body, (): &()| {
            matching
                .as_ref()
                .is_none_or(|it| it.respond(reply(body)) > 0.0)
        };
        Ok(reply(ask(
            self.0.borrow().matching(&keep),
            subject,
            &query,
        )?))
    }

    /// The numbers that `of` gives for each of the bodies, end to end.
    fn gather<const N: usize>(
        &self,
        handles: &[f64],
        of: fn(Body) -> [f64; N],
    ) -> Result<Vec<f64>> {
        let world = self.0.borrow();
        let rows = handles
            .chunks(1)
            .map(|handle| Ok(of(world.body(read(handle)?)?)));
        rows.collect::<Result<Vec<_>>>().map(Vec::into_flattened)
    }
}

type View<'a> = Matching<'a, f64, (), &'a dyn Fn(Handle, &()) -> bool>;

/// A figure brings its outline. A box is a new frame for the outline that the body has.
fn place(body: &mut Body, (frame, outline): (Rect, Option<Outline>)) {
    (body.shape, body.outline) = (frame, outline.unwrap_or(body.outline));
}

#[wasm_bindgen]
pub fn make_figure(arguments: &[f64]) -> Result<Reply> {
    wire::make_figure(arguments)
}

#[wasm_bindgen]
pub fn split_polygon(arguments: &[f64]) -> Result<Reply> {
    let (points, holes): (Vec<Vec2>, Vec<Vec<Vec2>>) = read(arguments)?;
    Ok(reply(rectlide::split_polygon_with_holes::<f64, _>(
        &points, &holes,
    )?))
}

#[wasm_bindgen]
pub fn split_polyline(arguments: &[f64]) -> Result<Reply> {
    Ok(reply(rectlide::split_polyline::<f64>(&read::<Vec<Vec2>>(
        arguments,
    )?)?))
}

#[wasm_bindgen]
pub fn slide(arguments: &[f64]) -> Result<Reply> {
    let (rule, velocity): (Vec<f64>, Vec2) = read(arguments)?;
    Ok(reply(Move::slide_by_numbers(&rule, velocity)))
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

    pub fn to_bytes(&self) -> Vec<u8> {
        self.0.borrow().to_bytes()
    }

    pub fn checksum(&self) -> u64 {
        self.0.borrow().checksum()
    }

    /// It answers with the handles, in the order of insertion.
    pub fn restore(&self, bytes: &[u8]) -> Result<Reply> {
        let mut world = self.change()?;
        world.restore(bytes)?;
        Ok(reply(world.handles()))
    }

    /// As `restore`, but it keeps no memory for a next time.
    pub fn open(&self, bytes: &[u8]) -> Result<Reply> {
        let mut world = self.change()?;
        *world = rectlide::World::from_bytes(bytes)?;
        Ok(reply(world.handles()))
    }

    pub fn insert(&self, arguments: &[f64]) -> Result<Reply> {
        let body = new_body(&mut Input(arguments))?;
        Ok(reply(self.change()?.insert(body, ())?))
    }

    pub fn remove(&self, arguments: &[f64]) -> Result<()> {
        Ok(self.change()?.remove(read(arguments)?)?)
    }

    pub fn body(&self, arguments: &[f64]) -> Result<Reply> {
        Ok(reply(self.0.borrow().body(read(arguments)?)?))
    }

    pub fn figure(&self, arguments: &[f64]) -> Result<Reply> {
        Ok(reply(self.0.borrow().body(read(arguments)?)?.figure()))
    }

    pub fn shapes(&self, handles: &[f64]) -> Result<Vec<f64>> {
        self.gather(handles, |body| body.shape.numbers())
    }

    pub fn velocities(&self, handles: &[f64]) -> Result<Vec<f64>> {
        self.gather(handles, |body| body.velocity.into())
    }

    pub fn is_asleep(&self, arguments: &[f64]) -> Result<Reply> {
        Ok(reply(self.0.borrow().is_asleep(read(arguments)?)?))
    }

    pub fn resize(&self, arguments: &[f64]) -> Result<Reply> {
        let (handle, size, anchor): (_, Vec2, _) = read(arguments)?;
        Ok(reply(self.change()?.resize(handle, size, anchor)?))
    }

    pub fn bring_to_front(&self, arguments: &[f64]) -> Result<()> {
        Ok(self.change()?.bring_to_front(read(arguments)?)?)
    }

    pub fn edit(&self, arguments: &[f64]) -> Result<()> {
        let (input, mut world) = (&mut Input(arguments), self.change()?);
        let handle = input.read()?;
        let mut body = world.body(handle)?;
        if let Some(shape) = input.read()? {
            place(&mut body, shape);
        }
        let body = edited(body, input)?;
        Ok(world.edit(handle, |stored| *stored = body)?)
    }

    pub fn set_shape(&self, arguments: &[f64]) -> Result<()> {
        let (handle, shape): (Handle, Rect) = read(arguments)?;
        Ok(self.change()?.set_shape(handle, shape)?)
    }

    pub fn set_shapes(&self, handles: &[f64], numbers: &[f64], narrow: bool) -> Result<()> {
        let handles: Vec<Handle> = handles.chunks(1).map(read).collect::<Result<_>>()?;
        let shapes = handles.into_iter().zip(
            boxes("boxes", numbers, narrow)?
                .into_iter()
                .map(Rect::aligned_if_exact),
        );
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

    pub fn set_move_options(&self, arguments: &[f64]) -> Result<()> {
        let (handle, options) = read(arguments)?;
        Ok(self.change()?.set_move_options(handle, options)?)
    }

    pub fn move_options(&self, arguments: &[f64]) -> Result<Reply> {
        Ok(reply(self.0.borrow().move_options(read(arguments)?)?))
    }

    pub fn last_move(&self, arguments: &[f64]) -> Result<Reply> {
        Ok(reply(self.0.borrow().last_move(read(arguments)?)?))
    }

    pub fn move_and_slide(
        &self,
        handle: f64,
        x: f64,
        y: f64,
        options: Option<Vec<f64>>,
    ) -> Result<Reply> {
        let (handle, way): (Handle, Vec2) = read(&[handle, x, y])?;
        let options = options.map_or_else(|| Ok(MoveOptions::default()), |it| read(&it))?;
        Ok(reply(self.change()?.move_and_slide(handle, way, &options)?))
    }

    /// The responses are gathered in a preview, during which the world can be read. If `commit`,
    /// the move is then made with them. An invalid response abandons it.
    pub fn move_with(
        &self,
        arguments: &[f64],
        responder: &Responder,
        commit: bool,
    ) -> Result<Reply> {
        let (handle, way, options): (Handle, Vec2, MoveOptions) = read(arguments)?;
        let (abandoned, answers) = (Cell::new(false), RefCell::new(Vec::new()));
        let respond = |obstacle, (): &()| {
            let index = responder.respond(reply(obstacle));
            abandoned.set(abandoned.get() || index < 0.0);
            let response = read(&[index.max(0.0)]).unwrap_or(Response::Stop);
            answers.borrow_mut().push((obstacle, response));
            response
        };
        let moved = self
            .0
            .borrow()
            .preview_move(handle, way, &options, respond)?;
        if !commit || abandoned.get() {
            return Ok(reply(moved));
        }
        let answers = answers.into_inner();
        let recall = |obstacle, (): &()| {
            let answer = answers.iter().find(|answer| answer.0 == obstacle);
            answer.map_or(Response::Slide, |answer| answer.1)
        };
        Ok(reply(
            self.change()?.move_with(handle, way, &options, recall)?,
        ))
    }

    pub fn at_point(&self, arguments: &[f64], matching: Option<Responder>) -> Result<Reply> {
        self.ask(arguments, matching, |view, point: Vec2, query| {
            Ok(view.at_point(point, query))
        })
    }

    pub fn in_region(&self, arguments: &[f64], matching: Option<Responder>) -> Result<Reply> {
        self.ask(arguments, matching, |view, region: Figure, query| {
            Ok(view.in_region(&region, query))
        })
    }

    pub fn contained_in(&self, arguments: &[f64], matching: Option<Responder>) -> Result<Reply> {
        self.ask(arguments, matching, |view, region: Figure, query| {
            Ok(view.contained_in(&region, query))
        })
    }

    pub fn fits(&self, arguments: &[f64], matching: Option<Responder>) -> Result<Reply> {
        self.ask(arguments, matching, |view, shape: Figure, query| {
            Ok(view.fits(&shape, query))
        })
    }

    pub fn raycast(&self, arguments: &[f64], matching: Option<Responder>) -> Result<Reply> {
        self.ask(arguments, matching, |view, ray: Ray, query| {
            Ok(view.raycast(&ray, query))
        })
    }

    pub fn raycast_all(&self, arguments: &[f64], matching: Option<Responder>) -> Result<Reply> {
        self.ask(arguments, matching, |view, ray: Ray, query| {
            Ok(view.raycast_all(&ray, query))
        })
    }

    pub fn cast(&self, arguments: &[f64], matching: Option<Responder>) -> Result<Reply> {
        self.ask(
            arguments,
            matching,
            |view, (shape, way): (Figure, Vec2), query| Ok(view.cast(&shape, way, query)?),
        )
    }

    pub fn nearest(&self, arguments: &[f64], matching: Option<Responder>) -> Result<Reply> {
        self.ask(arguments, matching, |view, point: Vec2, query| {
            Ok(view.nearest(point, query)?)
        })
    }
}
