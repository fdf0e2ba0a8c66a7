//! The caller's memory. Arguments are copied before any answer is written, so the two may overlap.

use std::ffi::{CStr, c_char};
use std::ptr::NonNull;

use crate::status::{Failure, RectlideStatus, Result, invalid};

fn present<T>(name: &str, pointer: *const T) -> Result<NonNull<T>> {
    let null = || Failure(RectlideStatus::NullPointer, format!("{name} is null"));
    NonNull::new(pointer.cast_mut()).ok_or_else(null)
}

pub unsafe fn borrow<'a, T>(name: &str, pointer: *const T) -> Result<&'a T> {
    Ok(present(name, pointer)?.as_ref())
}

pub unsafe fn borrow_mut<'a, T>(name: &str, pointer: *mut T) -> Result<&'a mut T> {
    Ok(present(name, pointer)?.as_mut())
}

pub unsafe fn text<'a>(name: &str, pointer: *const c_char) -> Result<&'a str> {
    let text = CStr::from_ptr(present(name, pointer)?.as_ptr()).to_str();
    text.map_err(|_| invalid(format!("{name} is not UTF-8")))
}

/// An empty list may be null.
pub unsafe fn list<'a, T>(name: &str, first: *const T, count: usize) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    if count > isize::MAX as usize / size_of::<T>() {
        return Err(invalid(format!("{name} cannot have {count} items")));
    }
    let first = present(name, first)?;
    Ok(std::slice::from_raw_parts(first.as_ptr(), count))
}

/// A place for an answer. It is checked before the work, so that a null one changes nothing.
pub struct Out<T>(NonNull<T>);

pub unsafe fn out<T>(name: &str, pointer: *mut T) -> Result<Out<T>> {
    present(name, pointer).map(Out)
}

impl<T> Out<T> {
    /// It cannot fail, and is the last thing that most calls do.
    pub fn put(self, value: impl Into<T>) -> Result {
        // SAFETY: the caller of `out` vouched for the pointer.
        unsafe { self.0.write(value.into()) };
        Ok(())
    }
}

/// Room for the items of a list.
pub struct Room<T> {
    first: *mut T,
    capacity: usize,
}

pub unsafe fn room<T>(name: &str, first: *mut T, capacity: usize) -> Result<Room<T>> {
    if capacity > 0 {
        present(name, first)?;
    }
    Ok(Room { first, capacity })
}

impl<T> Room<T> {
    /// Writes the items that fit, and counts all.
    pub fn fill(&self, items: impl IntoIterator<Item: Into<T>>) -> usize {
        let mut count = 0;
        for item in items {
            if count < self.capacity {
                // SAFETY: the caller of `room` vouched for this many.
                unsafe { self.first.add(count).write(item.into()) };
            }
            count += 1;
        }
        count
    }
}

/// Room for a list, and a place for its length.
pub struct Buffer<T>(Room<T>, Out<usize>);

pub unsafe fn buffer<T>(
    name: &str,
    first: *mut T,
    capacity: usize,
    count: *mut usize,
) -> Result<Buffer<T>> {
    Ok(Buffer(room(name, first, capacity)?, out("count", count)?))
}

impl<T> Buffer<T> {
    pub fn fill(self, items: impl IntoIterator<Item: Into<T>>) -> Result {
        let count = self.0.fill(items);
        self.close(count)
    }

    /// As `fill`, in one go. The items are not in the caller's memory.
    pub fn copy(self, items: &[T]) -> Result
    where
        T: Copy,
    {
        let Room { first, capacity } = self.0;
        // SAFETY: the caller of `room` vouched for `capacity`, and any pointer may take no items.
        unsafe { first.copy_from_nonoverlapping(items.as_ptr(), items.len().min(capacity)) };
        self.close(items.len())
    }

    fn close(self, count: usize) -> Result {
        let capacity = self.0.capacity;
        self.1.put(count)?;
        if count > capacity {
            let message = format!("there are {count} items, and the capacity is {capacity}");
            return Err(Failure(RectlideStatus::BufferTooSmall, message));
        }
        Ok(())
    }
}

/// A struct whose first field is `struct_size: usize`.
///
/// A release that adds a field must go on taking the older sizes, with the default for the rest. The
/// field has to begin at the old size or later, and not in the padding.
pub unsafe trait Versioned: Copy {
    const INIT: &str;

    fn defaults() -> Self;
}

fn check_size<T: Versioned>(name: &str, size: usize) -> Result {
    let (expected, init) = (size_of::<T>(), T::INIT);
    if size != expected {
        return Err(invalid(format!(
            "{name} is {size}; expected {expected}, the sizeof that {init} is given"
        )));
    }
    Ok(())
}

pub unsafe fn init<T: Versioned>(name: &str, pointer: *mut T, size: usize) -> Result {
    check_size::<T>("size", size)?;
    out(name, pointer)?.put(T::defaults())
}

pub unsafe fn versioned<T: Versioned>(name: &str, pointer: *const T) -> Result<T> {
    let size = present(name, pointer)?.cast::<usize>().read();
    if size != size_of::<T>() {
        check_size::<T>(&format!("{name}->struct_size"), size)?;
    }
    Ok(pointer.read())
}

/// Null gives the defaults.
pub unsafe fn options<T: Versioned>(name: &str, pointer: *const T) -> Result<T> {
    match pointer.is_null() {
        true => Ok(T::defaults()),
        false => versioned(name, pointer),
    }
}
