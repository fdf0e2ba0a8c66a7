//! Scene files.

use std::ffi::c_char;

use rectlide_formats::{Disk, ReadOptions, Scene, read_scene, write_scene};

use crate::body::{RectlideBody, out_body, read_body};
use crate::memory::{borrow, borrow_mut, buffer, list, out, text};
use crate::status::{Failure, RectlideStatus, Result, guard, invalid};

/// Bodies with ids, as a scene file lists them. A text that it gives ends in a zero, which `*count`
/// includes.
pub struct RectlideScene(Scene);

fn hand_over(scene: Scene) -> *mut RectlideScene {
    Box::into_raw(Box::new(RectlideScene(scene)))
}

fn terminated(text: &str) -> impl Iterator<Item = c_char> {
    text.bytes().chain([0]).map(|byte| byte as c_char)
}

unsafe fn holding<'a>(scene: *const RectlideScene, index: usize) -> Result<&'a Scene> {
    let scene = &borrow("scene", scene)?.0;
    match scene.shapes.len() {
        len if index < len => Ok(scene),
        len => Err(invalid(format!(
            "index is {index}; the scene has {len} bodies"
        ))),
    }
}

/// An empty scene, to be freed with rectlide_scene_free.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_scene_new(scene: *mut *mut RectlideScene) -> RectlideStatus {
    guard(|| out("scene", scene)?.put(hand_over(Scene::default())))
}

/// Reads the contents of a scene file, CSV or JSON; `rectlide convert` makes one of a level. `name`
/// stands in messages. Free the scene with rectlide_scene_free.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_read_scene(
    name: *const c_char,
    contents: *const c_char,
    byte_count: usize,
    scene: *mut *mut RectlideScene,
) -> RectlideStatus {
    guard(|| {
        let name = text("name", name)?;
        let contents: &[u8] = list("contents", contents.cast(), byte_count)?;
        let mut options = ReadOptions::default();
        options.spelling = |option| format!("rectlide convert --{}", option.replace('_', "-"));
        let found = read_scene(name, contents, &Disk, &options);
        let found = found.map_err(|error| Failure(RectlideStatus::BadData, error.to_string()))?;
        out("scene", scene)?.put(hand_over(found))
    })
}

/// The text of a scene file called `name`: CSV or JSON, as that ends.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_write_scene(
    name: *const c_char,
    scene: *const RectlideScene,
    contents: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> RectlideStatus {
    guard(|| {
        let written = write_scene(text("name", name)?, &borrow("scene", scene)?.0);
        let written = written.map_err(|error| invalid(error.to_string()))?;
        buffer("contents", contents, capacity, count)?.fill(terminated(&written))
    })
}

/// Frees a scene. Null is allowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_scene_free(scene: *mut RectlideScene) -> RectlideStatus {
    guard(|| {
        if !scene.is_null() {
            drop(Box::from_raw(scene));
        }
        Ok(())
    })
}

/// Adds a body. With the id of the one before it, it is a further piece of that shape.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_scene_add(
    scene: *mut RectlideScene,
    id: *const c_char,
    body: *const RectlideBody,
) -> RectlideStatus {
    guard(|| Ok((borrow_mut("scene", scene)?.0).add(text("id", id)?, read_body(body)?)?))
}

/// The number of bodies.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_scene_len(
    scene: *const RectlideScene,
    len: *mut usize,
) -> RectlideStatus {
    guard(|| out("len", len)?.put(borrow("scene", scene)?.0.shapes.len()))
}

/// A body, ready for a world. `body` has been through rectlide_body_init.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_scene_body(
    scene: *const RectlideScene,
    index: usize,
    body: *mut RectlideBody,
) -> RectlideStatus {
    guard(|| out_body(body)?.put(holding(scene, index)?.body(index)))
}

/// A body's id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_scene_id(
    scene: *const RectlideScene,
    index: usize,
    id: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> RectlideStatus {
    guard(|| {
        buffer("id", id, capacity, count)?.fill(terminated(holding(scene, index)?.ids.get(index)))
    })
}

/// What to tell whoever made the file, a line each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rectlide_scene_warnings(
    scene: *const RectlideScene,
    warnings: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> RectlideStatus {
    guard(|| {
        let lines = borrow("scene", scene)?.0.warnings.join("\n");
        buffer("warnings", warnings, capacity, count)?.fill(terminated(&lines))
    })
}
