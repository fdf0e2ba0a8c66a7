//! Groups of bodies or boxes, and which of them meet.

/// Which bodies meet: two do when each one's layer is in the other's mask.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Layers {
    /// The groups that this body belongs to, a bit each.
    pub layer: u32,
    /// The groups that it meets.
    pub mask: u32,
}

impl Default for Layers {
    /// Every bit set: it meets whatever meets anything.
    fn default() -> Self {
        Self {
            layer: u32::MAX,
            mask: u32::MAX,
        }
    }
}

impl Layers {
    /// Whether each one's layer is in the other's mask.
    #[inline]
    pub fn meets(self, other: Self) -> bool {
        (self.layer & other.mask != 0) & (other.layer & self.mask != 0)
    }
}
