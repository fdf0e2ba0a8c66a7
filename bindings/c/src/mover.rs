//! Move and slide.

use std::cell::RefCell;
use std::ffi::c_void;

use engine::{Handle, Move, MoveContact, MoveOptions, Response, Surface, Touching};

use crate::choice::Choice;
use crate::memory::{Out, Room, Versioned, init, options as read_options, out, room, versioned};
use crate::shape::RectlideVec2;
use crate::status::{RectlideStatus, Result, guard};
use crate::world::{Bodies, RectlideHandle, RectlideWorld, bits, change, read};

/// The settings of a move. All but the first two are 0 or off by default.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct RectlideMoveOptions {
    pub struct_size: usize,
    /// Tells ground from wall and ceiling; +y by default. Zero makes every face a wall.
    pub up: RectlideVec2,
    /// The steepest ground, in radians; 45 degrees by default.
    pub max_slope: f64,
    /// The highest riser that it climbs.
    pub step_height: f64,
    /// How far it is pulled down onto more ground when it walks off some.
    pub snap_distance: f64,
    /// The heaviest row of dynamic bodies that it shoves aside.
    pub push_mass: f64,
    /// How far it is nudged round a corner that it would just clip.
    pub corner_correction: f64,
    /// The seconds for which kinematic bodies travel, carrying and pushing. Move them afterwards.
    pub dt: f64,
    /// Unevenness to overlook.
    pub skin: f64,
    /// Whether it stays put on a slope.
    pub grip: bool,
    /// Whether one-way platforms let it through.
    pub drop_through: bool,
}

/// The two structs have the same fields.
macro_rules! convert_options {
    ($($field:ident)*) => {
        impl From<MoveOptions> for RectlideMoveOptions {
            fn from(it: MoveOptions) -> Self {
                Self { struct_size: size_of::<Self>(), up: it.up.into(), $($field: it.$field),* }
            }
        }

        impl From<RectlideMoveOptions> for MoveOptions {
            fn from(it: RectlideMoveOptions) -> Self {
                let mut options = Self::default();
                options.up = it.up.into();
                $(options.$field = it.$field;)*
                options
            }
        }
    };
}

convert_options!(max_slope step_height snap_distance push_mass corner_correction dt skin grip drop_through);

unsafe impl Versioned for RectlideMoveOptions {
    const INIT: &str = "rectlide_move_options_init";

    fn defaults() -> Self {
        MoveOptions::default().into()
    }
}

/// One thing that a move met.
#[repr(C)]
pub struct RectlideMoveContact {
    pub body: RectlideHandle,
    /// A RectlideResponse.
    pub response: u32,
    /// The fraction of the move.
    pub time: f64,
    /// From the moving body towards the obstacle.
    pub normal: RectlideVec2,
    /// The moving body's centre at that time.
    pub position: RectlideVec2,
}

impl From<&MoveContact> for RectlideMoveContact {
    fn from(it: &MoveContact) -> Self {
        Self {
            body: it.body.to_bits(),
            response: it.response.number(),
            time: it.time,
            normal: it.normal.into(),
            position: it.position.into(),
        }
    }
}

/// A solid that the moving body touches at the end.
#[repr(C)]
pub struct RectlideTouching {
    pub body: RectlideHandle,
    pub normal: RectlideVec2,
    /// How far their faces lie against each other: zero at a corner or a curve.
    pub length: f64,
}

impl From<&Touching> for RectlideTouching {
    fn from(it: &Touching) -> Self {
        Self {
            body: it.body.to_bits(),
            normal: it.normal.into(),
            length: it.length,
        }
    }
}

/// A face that the moving body touches. `body` is 0 if there is none.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct RectlideSurface {
    pub body: RectlideHandle,
    /// From the moving body towards the face: downward, for ground.
    pub normal: RectlideVec2,
    /// How fast the face moves there, turning included.
    pub velocity: RectlideVec2,
}

impl From<Option<Surface>> for RectlideSurface {
    fn from(surface: Option<Surface>) -> Self {
        surface.map_or_else(Self::default, |it| Self {
            body: it.body.to_bits(),
            normal: it.normal.into(),
            velocity: it.velocity.into(),
        })
    }
}

/// What became of a move. You may set the fields down to `velocity`; a call fills the rest.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct RectlideMove {
    pub struct_size: usize,
    /// Your buffer for what it met, in order. A longer list is cut, and that is no error.
    pub contacts: *mut RectlideMoveContact,
    pub contact_capacity: usize,
    /// Likewise, for the solids that it touches at the end.
    pub touching: *mut RectlideTouching,
    pub touching_capacity: usize,
    /// Your velocity, if you keep it yourself. The call leaves what the contacts leave of it.
    pub velocity: RectlideVec2,
    /// The whole lengths of the two lists.
    pub contact_count: usize,
    pub touching_count: usize,
    /// The centre at the end.
    pub position: RectlideVec2,
    /// How far it went in all.
    pub offset: RectlideVec2,
    /// The part of `offset` that first took it out of solids.
    pub escape: RectlideVec2,
    pub ground: RectlideSurface,
    pub wall: RectlideSurface,
    pub ceiling: RectlideSurface,
    /// The platform that left it no room, or 0; the body on the far side; and the fraction of the move.
    pub crushed_by: RectlideHandle,
    pub crushed_against: RectlideHandle,
    pub crush_time: f64,
    /// Whether it ends inside a solid, because it can reach no free place.
    pub stuck: bool,
    /// Whether the move was cut short after 64 changes of direction.
    pub unfinished: bool,
    /// False only from rectlide_world_last_move, for a body that has made none.
    pub happened: bool,
}

unsafe impl Versioned for RectlideMove {
    const INIT: &str = "rectlide_move_init";

    fn defaults() -> Self {
        Self {
            struct_size: size_of::<Self>(),
            ..Self::default()
        }
    }
}

/// The caller's [`RectlideMove`], checked.
struct Answer {
    given: RectlideMove,
    place: Out<RectlideMove>,
    contacts: Room<RectlideMoveContact>,
    touching: Room<RectlideTouching>,
}

impl Answer {
    unsafe fn new(moved: *mut RectlideMove) -> Result<Self> {
        let given = versioned("moved", moved)?;
        Ok(Self {
            given,
            place: out("moved", moved)?,
            contacts: room("moved->contacts", given.contacts, given.contact_capacity)?,
            touching: room("moved->touching", given.touching, given.touching_capacity)?,
        })
    }

    fn put(self, moved: Option<&Move>) -> Result {
        let none = RectlideMove {
            contacts: self.given.contacts,
            contact_capacity: self.given.contact_capacity,
            touching: self.given.touching,
            touching_capacity: self.given.touching_capacity,
            velocity: self.given.velocity,
            ..RectlideMove::defaults()
        };
        self.place.put(moved.map_or(none, |it| RectlideMove {
            velocity: it.slide(none.velocity).into(),
            contact_count: self.contacts.fill(&it.contacts),
            touching_count: self.touching.fill(it.touching.iter()),
            position: it.position.into(),
            offset: it.offset.into(),
            escape: it.escape.into(),
            ground: it.ground.into(),
            wall: it.wall.into(),
            ceiling: it.ceiling.into(),
            crushed_by: bits(it.crush.map(|crush| crush.by)),
            crushed_against: bits(it.crush.map(|crush| crush.against)),
            crush_time: it.crush.map_or(0.0, |crush| crush.time),
            stuck: it.stuck,
            unfinished: it.unfinished,
            happened: true,
            ..none
        }))
    }
}

/// Gives the RectlideResponse to an obstacle. It may read the world, and not change it. Null slides.
pub type RectlideRespond =
    Option<unsafe extern "C" fn(context: *mut c_void, obstacle: RectlideHandle, data: u64) -> u32>;

/// A move that is not made, and the responses that were chosen on the way.
unsafe fn preview(
    world: &Bodies,
    (handle, way, options): (Handle, RectlideVec2, &MoveOptions),
    respond: RectlideRespond,
    context: *mut c_void,
) -> Result<(Move, Vec<(Handle, Response)>)> {
    let answers = RefCell::new(Vec::new());
    let ask = |obstacle: Handle, &data: &u64| {
        let Some(respond) = respond else {
            return Response::Slide;
        };
        let number = respond(context, obstacle.to_bits(), data);
        let answer = Response::from_number("respond's answer", number);
        let response = answer.as_ref().map_or(Response::Stop, |&it| it);
        answers.borrow_mut().push(answer.map(|it| (obstacle, it)));
        response
    };
    let moved = world.preview_move(handle, way, options, ask)?;
    Ok((
        moved,
        answers.into_inner().into_iter().collect::<Result<_>>()?,
    ))
}

/// Sets the defaults. `size` is `sizeof *options`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_move_options_init(
    options: *mut RectlideMoveOptions,
    size: usize,
) -> RectlideStatus {
    guard(|| init("options", options, size))
}

/// Readies a move's answer, with no buffers. `size` is `sizeof *moved`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_move_init(
    moved: *mut RectlideMove,
    size: usize,
) -> RectlideStatus {
    guard(|| init("moved", moved, size))
}

/// Moves a body by `way` as far as it can go, sliding along what it meets. Seams do not catch it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_world_move_and_slide(
    world: *mut RectlideWorld,
    handle: RectlideHandle,
    way: RectlideVec2,
    options: *const RectlideMoveOptions,
    moved: *mut RectlideMove,
) -> RectlideStatus {
    guard(|| {
        let (handle, options) = (
            Handle::from_bits(handle),
            read_options("options", options)?.into(),
        );
        Answer::new(moved)?.put(Some(&change(world)?.move_and_slide(handle, way, &options)?))
    })
}

/// As rectlide_world_move_and_slide, with a response chosen for each obstacle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_world_move_with(
    world: *mut RectlideWorld,
    handle: RectlideHandle,
    way: RectlideVec2,
    options: *const RectlideMoveOptions,
    respond: RectlideRespond,
    context: *mut c_void,
    moved: *mut RectlideMove,
) -> RectlideStatus {
    guard(|| {
        let (handle, options) = (
            Handle::from_bits(handle),
            read_options("options", options)?.into(),
        );
        let answer = Answer::new(moved)?;
        // Asking first lets the callback read the world, and a wrong answer change nothing.
        let (_, chosen) = preview(&*read(world)?, (handle, way, &options), respond, context)?;
        let recall = |obstacle, _: &u64| {
            let found = chosen.iter().find(|it| it.0 == obstacle);
            found.map_or(Response::Slide, |it| it.1)
        };
        answer.put(Some(
            &change(world)?.move_with(handle, way, &options, recall)?,
        ))
    })
}

/// What rectlide_world_move_with would do. The world does not change.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_world_preview_move(
    world: *const RectlideWorld,
    handle: RectlideHandle,
    way: RectlideVec2,
    options: *const RectlideMoveOptions,
    respond: RectlideRespond,
    context: *mut c_void,
    moved: *mut RectlideMove,
) -> RectlideStatus {
    guard(|| {
        let (handle, options) = (
            Handle::from_bits(handle),
            read_options("options", options)?.into(),
        );
        let answer = Answer::new(moved)?;
        let (found, _) = preview(&*read(world)?, (handle, way, &options), respond, context)?;
        answer.put(Some(&found))
    })
}

/// A character's move in the latest step, or the move by hand that took its place.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_world_last_move(
    world: *const RectlideWorld,
    handle: RectlideHandle,
    moved: *mut RectlideMove,
) -> RectlideStatus {
    guard(|| Answer::new(moved)?.put(read(world)?.last_move(Handle::from_bits(handle))?))
}

/// Gives a character options of its own for a step. Null takes them away.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_world_set_move_options(
    world: *mut RectlideWorld,
    handle: RectlideHandle,
    options: *const RectlideMoveOptions,
) -> RectlideStatus {
    guard(|| {
        let own = (!options.is_null()).then(|| versioned("options", options));
        let own = own.transpose()?.map(MoveOptions::from);
        Ok(change(world)?.set_move_options(Handle::from_bits(handle), own)?)
    })
}

/// The options that a body has of its own, or else the defaults. `options` has been through its init.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_world_move_options(
    world: *const RectlideWorld,
    handle: RectlideHandle,
    options: *mut RectlideMoveOptions,
    has_own: *mut bool,
) -> RectlideStatus {
    guard(|| {
        versioned("options", options)?;
        let own = read(world)?.move_options(Handle::from_bits(handle))?;
        out("has_own", has_own)?.put(own.is_some())?;
        out("options", options)?.put(own.unwrap_or_default())
    })
}
