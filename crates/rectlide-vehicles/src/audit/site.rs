//! What all groups of an audit share: its options, the obstacles, and the classes and outlines.

use std::ops::Range;

use rectlide::{Figure, Obb, Outline, Rect, Shape, Vec2};

use super::encounter::Part;
use super::stride::Stride;
use super::{AuditOptions, Ids, Obstacle, Subject};
use crate::Error;
use crate::error::{COORDINATES, check};
use crate::layout::Layout;
use crate::vehicle::oriented;

/// A vehicle's class and outline, as numbers in the [`Site`]. Zero is none.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Look {
    class: u32,
    outline: u32,
    /// From the centre to the furthest point of the outline.
    pub reach: f64,
}

/// One convex piece of an obstacle.
#[derive(Debug)]
pub(super) struct Standing {
    pub obstacle: usize,
    pub stride: Stride,
    /// In the stride's frame, unless it is the stride's box.
    pub piece: Option<Box<Figure>>,
}

#[derive(Debug)]
pub(super) struct Site {
    pub options: AuditOptions,
    pub window: Range<f64>,
    pub groups: Ids,
    pub obstacle_ids: Vec<String>,
    /// In order of obstacle, and indexed by `layout`.
    pub standing: Vec<Standing>,
    pub layout: Layout,
    classes: Ids,
    outlines: Vec<Box<[Figure]>>,
}

impl Site {
    pub fn new(
        obstacles: &[Obstacle],
        options: AuditOptions,
        window: Range<f64>,
    ) -> Result<Self, Error> {
        options.validate()?;
        if window.is_empty() {
            let Range { start, end } = window;
            return Err(Error::Setup(format!(
                "the window from {start} to {end} is empty"
            )));
        }
        let (mut frames, mut standing) = (Vec::<Rect>::new(), Vec::new());
        for (obstacle, it) in obstacles.iter().enumerate() {
            for figure in it.figures() {
                let frame = figure.frame();
                for value in <[f64; 2]>::from(frame.center()) {
                    check("an obstacle's position", value, COORDINATES)?;
                }
                let own = Figure::new(
                    oriented(Vec2::ZERO, frame.size().into(), Vec2::new(1.0, 0.0)),
                    *figure.outline(),
                );
                frames.push(frame);
                standing.push(Standing {
                    obstacle,
                    stride: Stride::standing(&frame),
                    piece: own
                        .ok()
                        .filter(|it| *it.outline() != Outline::Full)
                        .map(Box::new),
                });
            }
        }
        let mut classes = Ids::default();
        classes.number("");
        Ok(Self {
            options,
            window,
            groups: Ids::default(),
            obstacle_ids: obstacles.iter().map(|it| it.id.clone()).collect(),
            standing,
            layout: Layout::new(&frames)?,
            classes,
            outlines: vec![Box::default()],
        })
    }

    /// Numbers a subject's class and outline, which are mostly those of its sample `before`.
    #[inline(always)]
    pub fn look(&mut self, subject: &Subject, before: Option<Look>) -> Result<Look, Error> {
        let mut look = before.unwrap_or_default();
        if (look.class | look.outline) == 0 && subject.class.is_empty() && subject.pieces.is_empty()
        {
            return Ok(look);
        }
        if self.class(look).bytes().ne(subject.class.bytes()) {
            look.class = self.classes.number(subject.class) as u32;
        }
        if *self.outlines[look.outline as usize] != *subject.pieces {
            (look.outline, look.reach) = self.add_outline(subject)?;
        }
        Ok(look)
    }

    #[cold]
    fn add_outline(&mut self, subject: &Subject) -> Result<(u32, f64), Error> {
        let reach = crate::vehicle::reach(subject.pieces);
        check("the outline's reach", reach, 0.0..=1e6)
            .map_err(|it| Error::vehicle(subject.id, it))?;
        // A log has few outlines, or else a new one for nearly every sample.
        let recent = (0..self.outlines.len()).rev().take(16);
        let known =
            ([0].into_iter().chain(recent)).find(|&it| *self.outlines[it] == *subject.pieces);
        let number = known.unwrap_or_else(|| {
            self.outlines.push(subject.pieces.into());
            self.outlines.len() - 1
        });
        Ok((number as u32, reach))
    }

    pub fn class(&self, look: Look) -> &str {
        self.classes.name(look.class as usize)
    }

    /// The convex pieces of a vehicle: at least one.
    #[inline]
    pub fn parts<'a>(&'a self, stride: &'a Stride) -> impl Iterator<Item = Part<'a>> + Clone {
        let pieces = &self.outlines[stride.look.outline as usize];
        (0..pieces.len().max(1)).map(move |index| Part {
            stride,
            piece: pieces.get(index),
            class: Some(self.class(stride.look)),
        })
    }

    #[inline]
    pub fn is_box(stride: &Stride) -> bool {
        stride.look.outline == 0
    }
}

impl Standing {
    /// `stride` is this piece's own, [`during`](Stride::during) a vehicle's.
    pub fn part<'a>(&'a self, stride: &'a Stride) -> Part<'a> {
        Part {
            stride,
            piece: self.piece.as_deref(),
            class: None,
        }
    }
}

/// The box that a stride's size gives, in its own frame.
pub(super) fn own_box(stride: &Stride) -> Obb {
    oriented(Vec2::ZERO, stride.size, Vec2::new(1.0, 0.0))
}
