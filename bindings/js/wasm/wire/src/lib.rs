//! Arguments and answers cross between JavaScript and WebAssembly as flat lists of `f64`.
//!
//! That needs no reflection and no serialiser, which keeps calls fast and the modules small.
//! A choice is its index, a list starts with its length, and an option is a list of none or one.
//! `src/wire/` is the other side: the two must name the same fields in the same order.

mod body;
mod figure;
mod read;
mod refusal;
mod write;

use std::cell::RefCell;

pub use body::{edited, new_body};
use figure::Making;
pub use figure::make_figure;
pub use read::{Input, Read, boxes};
use rectlide::{BodyKind, Detection, EventKind, Face, Relation, Response, Touch};
use rectlide_vehicles::fleet;
use rectlide_vehicles::guard::{Mode, Verdict};
pub use refusal::{Refusal, camel_case};
pub use write::{Output, Write};

/// An error is thrown in JavaScript.
pub type Result<T> = std::result::Result<T, Refusal>;

/// The address of an answer, which lasts until the next call.
pub type Reply = usize;

thread_local! {
    static OUTPUT: RefCell<Output> = const { RefCell::new(Output(Vec::new())) };
}

/// Leaves `answer` where JavaScript can read it.
pub fn reply(answer: impl Write) -> Reply {
    OUTPUT.with_borrow_mut(|output| {
        output.0.clear();
        answer.write(output);
        output.0.as_ptr() as Reply
    })
}

/// The arguments of a call.
pub fn read<T: Read>(arguments: &[f64]) -> Result<T> {
    Input(arguments).read()
}

macro_rules! choices {
    ($($kind:ty: $($name:ident)*;)*) => {$(
        impl Read for $kind {
            fn read(input: &mut Input) -> Result<Self> {
                Ok([$(Self::$name),*][input.read::<usize>()?])
            }
        }

        impl Write for $kind {
            fn write(&self, output: &mut Output) {
                let index = [$(Self::$name),*].iter().position(|it| it == self);
                output.put(index.unwrap_or(usize::MAX));
            }
        }
    )*};
}

choices! {
    BodyKind: Static Kinematic Dynamic Character;
    Detection: Discrete Substeps Swept Continuous;
    EventKind: Begin Crushed End;
    Face: MinX MaxX MinY MaxY;
    Making: Framed Circle Capsule Segment Polygon Translated Rotated;
    Mode: Predictive Reactive Off;
    Relation: Separated Touching Overlapping;
    Response: Slide Stop Bounce Cross Ignore;
    Touch: Exclude Include;
    Verdict: Clear Warning Braking Contact;
    fleet::EventKind: Warning Braking Contact Clear Deadlock DeadlockEnd Starved;
}
