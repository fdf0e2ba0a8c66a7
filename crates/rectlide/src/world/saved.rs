//! A world as bytes. `docs/saving.md` has the format.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::World;
use crate::bodies::{Bodies, Contacts, Handle};
use crate::error::Error;
use crate::math::Scalar;
use crate::mover::Walkers;
use crate::step::Stepper;
use crate::stored::{Stored, checksum, ensure, take};

const MAGIC: &[u8; 8] = b"RECTLIDE";
const VERSION: u32 = 1;
/// What `determinism_hash` gives, as a test makes sure. It tells a saved world's release.
pub(crate) const PINNED: u64 = 0x3a5a87553adaad72;
/// The magic, the version, the width of a number, the length, and the hash of the saving release.
pub(crate) const HEADER: usize = 32;

/// What is read first, so that bad bytes change nothing. It then keeps the old state's memory.
#[derive(Debug, Default)]
pub(super) struct Spare<T: Scalar>(Option<Box<World<T>>>);

impl<T: Scalar> Clone for Spare<T> {
    fn clone(&self) -> Self {
        Self(None)
    }
}

type Parts<'a, T> = (
    &'a mut Bodies<T>,
    &'a mut Contacts<T>,
    &'a mut Walkers<T>,
    &'a mut Stepper,
);

impl<T: Scalar, D> World<T, D> {
    /// The whole world but for its data, which you keep under [`Handle::to_bits`].
    ///
    /// Every later release reads it. In this one it continues bit for bit, in any language and on
    /// any platform, with the same handles, contacts and sleep.
    ///
    /// ```
    /// use rectlide::{Aabb, Body, StepOptions, World};
    /// let mut world: World = World::new();
    /// let body = Body::new(Aabb::new([0.0, 0.0], [1.0, 1.0])?).with_velocity([3.0, 0.0]);
    /// let puck = world.insert(body, ())?;
    /// let (saved, checksum) = (world.to_bytes(), world.checksum());
    /// world.step(1.0, &StepOptions::default())?;
    /// world.restore(&saved)?;
    /// assert_eq!((world.body(puck)?, world.checksum()), (body, checksum));
    /// # Ok::<(), rectlide::Error>(())
    /// ```
    pub fn to_bytes(&self) -> Vec<u8> {
        save(&self.bodies, &self.contacts, &self.walkers, &self.stepper)
    }

    /// A hash of [`to_bytes`](Self::to_bytes), for peers to see whether they still agree.
    pub fn checksum(&self) -> u64 {
        (self.to_bytes().last_chunk()).map_or(0, |&last| u64::from_le_bytes(last))
    }
}

impl<T: Scalar, D: Default> World<T, D> {
    /// The world that gave these bytes. Every body has the default data.
    ///
    /// # Errors
    /// [`Error::BadSave`] if they are damaged, cut short, of a later release, or of the other precision.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let mut world = Self::new();
        load(world.parts(), bytes)?;
        world.fill_data();
        Ok(world)
    }

    /// Becomes the world that gave these bytes, in the memory that it has: the way to roll back.
    ///
    /// A body whose handle is in both keeps its data, and the others get the default.
    ///
    /// # Errors
    /// As for [`from_bytes`](Self::from_bytes). The world is then as it was.
    pub fn restore(&mut self, bytes: &[u8]) -> Result<(), Error> {
        let spare = self.spare.0.get_or_insert_default();
        load(spare.parts(), bytes)?;
        core::mem::swap(&mut self.bodies, &mut spare.bodies);
        core::mem::swap(&mut self.contacts, &mut spare.contacts);
        core::mem::swap(&mut self.walkers, &mut spare.walkers);
        core::mem::swap(&mut self.stepper, &mut spare.stepper);
        for (data, index) in self.data.iter_mut().zip(0..) {
            let old: Handle = spare.bodies.handle(index);
            data.take_if(|_| self.bodies.index(old).is_err());
        }
        self.fill_data();
        Ok(())
    }

    fn parts(&mut self) -> Parts<'_, T> {
        (
            &mut self.bodies,
            &mut self.contacts,
            &mut self.walkers,
            &mut self.stepper,
        )
    }

    fn fill_data(&mut self) {
        self.data.resize_with(self.bodies.traits.len(), || None);
        for index in self.bodies.live() {
            self.data[index as usize].get_or_insert_default();
        }
    }
}

#[inline(never)]
fn save<T: Scalar>(
    bodies: &Bodies<T>,
    contacts: &Contacts<T>,
    walkers: &Walkers<T>,
    stepper: &Stepper,
) -> Vec<u8> {
    let mut bytes =
        Vec::with_capacity(256 + 20 * size_of::<T>() * bodies.len + stepper.saved_size());
    let out = &mut bytes;
    out.extend_from_slice(MAGIC);
    [VERSION, size_of::<T>() as u32].put(out);
    [0, PINNED].put(out);
    bodies.save(out);
    contacts.save(bodies, out);
    walkers.save(out);
    stepper.has_run().put(out);

    bodies.save_progress(out);
    contacts.save_progress(out);
    walkers.save_progress(out);
    stepper.save_progress(out);
    let length = out.len() as u64 + 8;
    out[16..24].copy_from_slice(&length.to_le_bytes());
    checksum(out).put(out);
    bytes
}

#[inline(never)]
fn load<T: Scalar>(
    (bodies, contacts, walkers, stepper): Parts<'_, T>,
    bytes: &[u8],
) -> Result<(), Error> {
    let refusal = |cause| Error::BadSave { cause };
    let (mut rest, release) = unwrap(bytes, size_of::<T>()).map_err(refusal)?;
    let mut read = || {
        let from = &mut rest;
        bodies.load(from)?;
        contacts.load(bodies, from)?;
        walkers.load(bodies, from)?;
        stepper.start_afresh(take(from)?);
        // Another release's progress means nothing here.
        if release == PINNED {
            bodies.load_progress(from)?;
            contacts.load_progress(from)?;
            walkers.load_progress(bodies, from)?;
            stepper.load_progress(bodies, from)?;
            ensure(from.is_empty())?;
        }
        Some(())
    };
    read().ok_or(refusal("its contents make no sense"))
}

/// What lies between the header and the checksum, and the hash of the release that wrote it.
fn unwrap(bytes: &[u8], width: usize) -> Result<(&[u8], u64), &'static str> {
    const CUT: &str = "it is cut short";
    if bytes.is_empty() || !MAGIC.starts_with(&bytes[..bytes.len().min(MAGIC.len())]) {
        return Err("these bytes are not one");
    }
    let (covered, &sum) = bytes
        .split_last_chunk()
        .filter(|it| it.0.len() >= HEADER)
        .ok_or(CUT)?;
    let from = &mut &covered[MAGIC.len()..];
    let ([version, saved_width], [length, release]): ([u32; 2], [u64; 2]) =
        take(from).zip(take(from)).ok_or(CUT)?;
    match checksum(covered) == u64::from_le_bytes(sum) {
        false if (bytes.len() as u64) < length => Err(CUT),
        false => Err("it is damaged"),
        true if version != VERSION => Err("it is from a later release"),
        true if saved_width as usize == width => Ok((from, release)),
        true if width == 8 => Err("it holds f32, and this world holds f64"),
        true => Err("it holds f64, and this world holds f32"),
    }
}
