//! The serialised form of the boxes. Reading goes through the constructors' checks.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::obb::unit_axis;
use super::{Aabb, Obb};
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
