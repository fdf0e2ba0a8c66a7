//! Every collision and near miss in a trajectory log, between its samples too.
//!
//! ```
//! use rectlide_vehicles::Pose;
//! use rectlide_vehicles::audit::{Audit, AuditOptions, Sample};
//!
//! // Two vehicles swap sides between two samples, so neither sample shows the crash.
//! let mut audit = Audit::new(&[], AuditOptions::default())?;
//! for (time, x) in [(0.0, -5.0), (1.0, 5.0)] {
//!     audit.push("a", Sample::new(time, Pose::new(x, 0.0, 0.0), 2.0, 1.0))?;
//!     audit.push("b", Sample::new(time, Pose::new(-x, 0.0, 0.0), 2.0, 1.0))?;
//! }
//! let findings = audit.finish()?.into_findings();
//! assert_eq!((findings.collisions[0].start, findings.collisions[0].end), (0.4, 0.6));
//! # Ok::<(), rectlide_vehicles::Error>(())
//! ```

mod encounter;
mod episode;
mod ids;
mod stride;
mod types;
mod window;

use std::collections::{HashMap, VecDeque};
use std::ops::Range;

use rectlide::{Aabb, Obb, Rect, Shape, Vec2};

use crate::Error;
use crate::error::{COORDINATES, check};
use crate::layout::Layout;
use crate::vehicle::oriented;
use encounter::examine;
use episode::Episode;
#[doc(hidden)]
pub use ids::Ids;
use stride::{Region, Stride};
pub use types::{AuditOptions, Collision, Findings, NearMiss, Obstacle, Sample, Side};
use window::Pair;
pub use window::Window;

/// Time is worked through in slabs of about this many samples a vehicle. Longer slabs search
/// for neighbours less often and find more of them. The result is the same for any length.
const SLAB_SAMPLES: usize = 8;

/// The footprint at `time` of a vehicle with these samples, in order of time, as the audit sees
/// it. `None` outside them, inside a gap, and for invalid samples.
#[doc(hidden)]
pub fn footprint_at(samples: &[Sample], time: f64, options: &AuditOptions) -> Option<Obb> {
    let next = samples.partition_point(|sample| sample.time <= time);
    let from = samples.get(next.checked_sub(1)?)?;
    let to = if from.time == time {
        from
    } else {
        samples
            .get(next)
            .filter(|to| options.joins(from.time, to.time))?
    };
    from.validate().and(to.validate()).ok()?;
    let (stride, after) = (Stride::between(from, to), time - from.time);
    Some(oriented(
        stride.center_after(after, Vec2::ZERO),
        stride.size,
        stride.axis_after(after),
    ))
}

#[derive(Debug)]
struct Track {
    last: Sample,
    /// Whether `last` still waits for its successor.
    is_open: bool,
    is_active: bool,
    /// The drift and turn rate that led to `last`.
    motion: (Vec2, f64),
    /// A recent heading and its unit vector: vehicles mostly drive straight.
    axis: (f64, Vec2),
    /// Strides that are not worked through yet.
    strides: Vec<Stride>,
    /// The first and last time inside the window.
    seen: Option<[f64; 2]>,
}

impl Track {
    /// Gives a sample the velocity of its speed. It keeps the speed only if that was used.
    #[inline]
    fn with_velocity(&mut self, mut sample: Sample) -> Sample {
        sample.speed = sample.speed.filter(|_| sample.velocity.is_none());
        if let Some(speed) = sample.speed {
            let heading = sample.pose.heading;
            if heading != self.axis.0 {
                self.axis = (heading, Vec2::from_angle(heading));
            }
            sample.velocity = Some((self.axis.1 * speed).into());
        }
        sample
    }

    fn close(&mut self) {
        if std::mem::take(&mut self.is_open) {
            self.strides.push(Stride::instant(&self.last, self.motion));
            self.motion = (Vec2::ZERO, 0.0);
        }
    }
}

/// A vehicle and the other party, as indices of tracks or of obstacles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Parties {
    Vehicles(usize, usize),
    Obstacle(usize, usize),
}

/// An audit in progress. It takes samples in order of time, and holds only the last few of each
/// vehicle and the episodes found.
#[derive(Debug)]
pub struct Audit {
    options: AuditOptions,
    window: Range<f64>,
    layout: Layout,
    obstacles: Vec<(String, Stride)>,
    tracks: Vec<Track>,
    ids: Ids,
    /// The tracks that have strides or an open sample.
    active: Vec<usize>,
    now: f64,
    /// Everything before this time is worked through.
    done: f64,
    /// The ends of the slabs that wait.
    cuts: VecDeque<f64>,
    samples_since_cut: usize,
    samples: u64,
    gaps: u64,
    episodes: Vec<(Parties, Episode)>,
    latest_episode: HashMap<Parties, usize>,
}

impl Audit {
    /// An audit of a whole log.
    pub fn new(obstacles: &[Obstacle], options: AuditOptions) -> Result<Self, Error> {
        Self::of_window(obstacles, options, f64::NEG_INFINITY..f64::INFINITY)
    }

    /// An audit of the times in `window`, to be joined to its neighbours by [`Window::merge`].
    /// Push at least the samples from [`AuditOptions::overlap`] before its start to as much
    /// after its end; more do no harm. The outermost windows may be infinite.
    pub fn of_window(
        obstacles: &[Obstacle],
        options: AuditOptions,
        window: Range<f64>,
    ) -> Result<Self, Error> {
        options.validate()?;
        if window.is_empty() {
            return Err(Error::Setup(format!(
                "the window from {} to {} is empty",
                window.start, window.end
            )));
        }
        let shapes: Vec<Rect> = obstacles.iter().map(|obstacle| obstacle.shape).collect();
        let centers = shapes
            .iter()
            .flat_map(|shape| <[f64; 2]>::from(shape.center()));
        centers
            .into_iter()
            .try_for_each(|value| check("an obstacle's position", value, COORDINATES))?;
        Ok(Self {
            options,
            window,
            layout: Layout::new(&shapes)?,
            obstacles: obstacles
                .iter()
                .map(|it| (it.id.clone(), Stride::standing(&it.shape)))
                .collect(),
            tracks: Vec::new(),
            ids: Ids::default(),
            active: Vec::new(),
            now: f64::NEG_INFINITY,
            done: f64::NEG_INFINITY,
            cuts: VecDeque::new(),
            samples_since_cut: 0,
            samples: 0,
            gaps: 0,
            episodes: Vec::new(),
            latest_episode: HashMap::new(),
        })
    }

    /// Adds the next sample. One that is invalid, is earlier than the last, or repeats an id and
    /// time with another footprint is an error and changes nothing. An exact repeat is ignored.
    pub fn push(&mut self, id: &str, sample: Sample) -> Result<(), Error> {
        sample
            .validate()
            .map_err(|error| Error::vehicle(id, error))?;
        let time = sample.time;
        if time < self.now {
            return Err(Error::vehicle(
                id,
                format!(
                    "time {time} follows time {}; samples must be in order",
                    self.now
                ),
            ));
        }
        if time > self.now && self.samples_since_cut >= SLAB_SAMPLES * self.active.len().max(1) {
            self.cuts.push_back(time);
            self.samples_since_cut = 0;
            self.catch_up(time)?;
        }
        let index = match self.ids.find(id) {
            Some(index) if self.tracks[index].last.time == time => {
                let same = Sample {
                    velocity: sample.velocity,
                    speed: sample.speed,
                    ..self.tracks[index].last
                } == sample;
                return if same {
                    Ok(())
                } else {
                    Err(Error::vehicle(
                        id,
                        format!("has two different poses at time {time}"),
                    ))
                };
            }
            Some(index) => index,
            None => self.add_track(id, sample),
        };
        self.now = time;
        self.samples_since_cut += 1;

        let track = &mut self.tracks[index];
        let sample = track.with_velocity(sample);
        if track.is_open && self.options.joins(track.last.time, time) {
            let stride = Stride::between(&track.last, &sample);
            track.motion = (stride.drift, stride.turn_rate);
            track.strides.push(stride);
        } else {
            track.close();
        }
        (track.last, track.is_open) = (sample, true);
        if !std::mem::replace(&mut track.is_active, true) {
            self.active.push(index);
        }
        if self.window.contains(&time) {
            let seen = track.seen.get_or_insert([time; 2]);
            self.samples += 1;
            self.gaps += u64::from(!self.options.joins(seen[1], time));
            seen[1] = time;
        }
        Ok(())
    }

    /// Ends the log. [`Window::into_findings`] gives the result.
    pub fn finish(mut self) -> Result<Window, Error> {
        self.cuts.push_back(f64::INFINITY);
        self.catch_up(f64::INFINITY)?;
        let name = |parties| {
            let (vehicle, other, fixed) = match parties {
                Parties::Vehicles(i, j) => (self.ids.name(i), self.ids.name(j), false),
                Parties::Obstacle(i, j) => (self.ids.name(i), self.obstacles[j].0.as_str(), true),
            };
            let (a, b, side) = if ids::order(vehicle, other).is_le() {
                (vehicle, other, Side::B)
            } else {
                (other, vehicle, Side::A)
            };
            Pair {
                a: a.to_owned(),
                b: b.to_owned(),
                obstacle: fixed.then_some(side),
            }
        };
        let mut window = Window {
            version: window::VERSION,
            options: self.options,
            start: Some(self.window.start).filter(|time| time.is_finite()),
            end: Some(self.window.end).filter(|time| time.is_finite()),
            samples: self.samples,
            gaps: self.gaps,
            seen: self
                .tracks
                .iter()
                .enumerate()
                .filter_map(|(index, track)| Some((self.ids.name(index).to_owned(), track.seen?)))
                .collect(),
            episodes: self
                .episodes
                .into_iter()
                .map(|(parties, episode)| (name(parties), episode))
                .collect(),
        };
        window.join_episodes();
        Ok(window)
    }

    fn add_track(&mut self, id: &str, last: Sample) -> usize {
        self.tracks.push(Track {
            last,
            is_open: false,
            is_active: false,
            motion: (Vec2::ZERO, 0.0),
            axis: (0.0, Vec2::from_angle(0.0)),
            strides: Vec::new(),
            seen: None,
        });
        self.ids.number(id)
    }

    /// Works through every slab whose strides are all known, now that the log has reached `time`.
    fn catch_up(&mut self, time: f64) -> Result<(), Error> {
        let mut known_until = time;
        for &index in &self.active {
            let track = &mut self.tracks[index];
            if !self.options.joins(track.last.time, time) {
                track.close();
            } else if track.is_open {
                known_until = known_until.min(track.last.time);
            }
        }
        while let Some(cut) = self.cuts.front().copied().filter(|&cut| cut <= known_until) {
            self.cuts.pop_front();
            let slab = self.done.max(self.window.start)..cut.min(self.window.end);
            if !slab.is_empty() {
                self.work_through(&slab)?;
            }
            self.done = cut;
            self.active.retain(|&index| {
                let track = &mut self.tracks[index];
                let spent = track
                    .strides
                    .iter()
                    .take_while(|stride| stride.start < cut && stride.end <= cut)
                    .count();
                track.strides.drain(..spent);
                track.is_active = track.is_open || !track.strides.is_empty();
                if !track.is_active {
                    track.strides.shrink_to_fit();
                }
                track.is_active
            });
        }
        Ok(())
    }

    /// Examines every two strides whose shared time starts within `slab`.
    fn work_through(&mut self, slab: &Range<f64>) -> Result<(), Error> {
        let options = &self.options;

        let mut present: Vec<(usize, &[Stride])> = Vec::with_capacity(self.active.len());
        let mut regions: Vec<Aabb> = Vec::with_capacity(self.active.len());
        for &index in &self.active {
            let strides = &self.tracks[index].strides;
            let strides = &strides[..strides.partition_point(|stride| stride.start < slab.end)];
            if !strides.is_empty() {
                let mut region = Region::EMPTY;
                strides
                    .iter()
                    .for_each(|stride| stride.widen(&mut region, options));
                present.push((index, strides));
                regions.push(region.bounds());
            }
        }
        let too_many = || Error::TooManyEvents {
            limit: options.max_events,
        };
        let mut is_full = false;
        let mut record =
            |parties: Parties, episode: Episode| match self.latest_episode.get(&parties) {
                Some(&latest) if self.episodes[latest].1.leads_into(&episode) => {
                    self.episodes[latest].1.absorb(episode)
                }
                _ if self.episodes.len() == options.max_events => is_full = true,
                _ => {
                    self.latest_episode.insert(parties, self.episodes.len());
                    self.episodes.push((parties, episode));
                }
            };

        let pairs = rectlide::pairs(&regions).max_pairs(options.max_events);
        let pairs = pairs.collect().map_err(|_| too_many())?;
        let mut room = options.max_events - pairs.len();
        for pair in pairs {
            let [mut a, mut b] = pair.map(|i| present[i as usize]);
            // Rounding depends on the order of the two, so that must not depend on the window.
            if self.ids.name(a.0) > self.ids.name(b.0) {
                std::mem::swap(&mut a, &mut b);
            }
            let parties = Parties::Vehicles(a.0, b.0);
            for_each_shared(a.1, b.1, slab, |a, b| {
                examine(a, b, options, &mut |episode| record(parties, episode))
            });
        }
        let mut near = Vec::new();
        for (&(index, strides), region) in present
            .iter()
            .zip(&regions)
            .filter(|_| !self.obstacles.is_empty())
        {
            self.layout.near(
                &crate::layout::around(region.min(), region.max(), options.clearance / 2.0),
                &mut near,
            );
            room = room.checked_sub(near.len()).ok_or_else(too_many)?;
            for &obstacle in &near {
                for stride in strides.iter().filter(|stride| slab.contains(&stride.start)) {
                    let standing = self.obstacles[obstacle].1.during(stride);
                    examine(stride, &standing, options, &mut |episode| {
                        record(Parties::Obstacle(index, obstacle), episode)
                    });
                }
            }
        }
        if is_full { Err(too_many()) } else { Ok(()) }
    }
}

/// Visits, in order of time, the strides of two vehicles where one starts during the other.
fn for_each_shared(
    mut a: &[Stride],
    mut b: &[Stride],
    slab: &Range<f64>,
    mut visit: impl FnMut(&Stride, &Stride),
) {
    while let ([first, rest_a @ ..], [second, rest_b @ ..]) = (a, b) {
        let start = first.start.max(second.start);
        let holds = |stride: &Stride| start < stride.end || start == stride.start;
        if slab.contains(&start) && holds(first) && holds(second) {
            visit(first, second);
        }
        // On equal ends an instant goes last, since it may still meet the other's next stride.
        if (first.end, first.start) <= (second.end, second.start) {
            a = rest_a;
        } else {
            b = rest_b;
        }
    }
}
