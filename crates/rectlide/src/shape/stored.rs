//! The serialised form of the shapes. Reading goes through the constructors' checks.

use core::fmt;

use serde::de::{Error as _, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::hull::MAX_VERTICES;
use super::obb::unit_axis;
use super::{Aabb, Figure, Hull, Obb, Outline, Rect};
use crate::error::{check_length, check_vector};
use crate::math::{Scalar, Vec2};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Aabb")]
struct StoredAabb<T> {
    min: [T; 2],
    max: [T; 2],
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Obb")]
struct StoredObb<T> {
    center: [T; 2],
    half_extents: [T; 2],
    axis: [T; 2],
}

impl<T: Scalar + Serialize> Serialize for Aabb<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (min, max): ([T; 2], [T; 2]) = (self.min.into(), self.max.into());
        StoredAabb { min, max }.serialize(serializer)
    }
}

impl<'de, T: Scalar + Deserialize<'de>> Deserialize<'de> for Aabb<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored = StoredAabb::<T>::deserialize(deserializer)?;
        Self::new(stored.min, stored.max).map_err(D::Error::custom)
    }
}

impl<T: Scalar + Serialize> Serialize for Obb<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let stored = StoredObb::<T> {
            center: self.center.into(),
            half_extents: self.half.into(),
            axis: self.axis.into(),
        };
        stored.serialize(serializer)
    }
}

impl<'de, T: Scalar + Deserialize<'de>> Deserialize<'de> for Obb<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored = StoredObb::<T>::deserialize(deserializer)?;
        let [x, y] = stored
            .half_extents
            .map(|half| check_length("half_extents", half));
        let checked = || {
            Ok::<_, crate::Error>(Self {
                center: check_vector("center", stored.center)?,
                half: Vec2::new(x?, y?),
                axis: unit_axis(stored.axis.into())?,
            })
        };
        checked().map_err(D::Error::custom)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Hull")]
struct StoredHull<Points, T> {
    points: Points,
    origin: [T; 2],
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Figure")]
struct StoredFigure<Frame, Inside> {
    frame: Frame,
    outline: Inside,
}

/// A list of points, read without allocating.
struct Points<T>([Vec2<T>; MAX_VERTICES], usize);

impl<'de, T: Scalar + Deserialize<'de>> Visitor<'de> for Points<T> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "at most {MAX_VERTICES} points")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        while let Some(point) = list.next_element()? {
            if self.1 == MAX_VERTICES {
                return Err(A::Error::invalid_length(self.1 + 1, &self));
            }
            self.0[self.1] = point;
            self.1 += 1;
        }
        Ok(self)
    }
}

impl<'de, T: Scalar + Deserialize<'de>> Deserialize<'de> for Points<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self([Vec2::ZERO; MAX_VERTICES], 0))
    }
}

impl<T: Scalar + Serialize> Serialize for Hull<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut all = [Vec2::ZERO; MAX_VERTICES];
        (all.iter_mut().zip(self.points())).for_each(|(slot, point)| *slot = point);
        let (points, origin) = (&all[..self.points().len()], self.origin().into());
        StoredHull::<_, T> { points, origin }.serialize(serializer)
    }
}

impl<'de, T: Scalar + Deserialize<'de>> Deserialize<'de> for Hull<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored = StoredHull::<Points<T>, T>::deserialize(deserializer)?;
        let Points(points, count) = stored.points;
        Self::with_origin(stored.origin, &points[..count]).map_err(D::Error::custom)
    }
}

impl<T: Scalar + Serialize> Serialize for Figure<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { frame, outline } = self;
        StoredFigure { frame, outline }.serialize(serializer)
    }
}

impl<'de, T: Scalar + Deserialize<'de>> Deserialize<'de> for Figure<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored = StoredFigure::<Rect<T>, Outline<T>>::deserialize(deserializer)?;
        Self::new(stored.frame, stored.outline).map_err(D::Error::custom)
    }
}
