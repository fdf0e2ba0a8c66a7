/// Names a body in one [`World`](crate::World) and its clones. Once the body is removed, the
/// handle is an error there, also when another body takes its slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Handle {
    pub(crate) index: u32,
    pub(super) generation: u32,
}

impl Handle {
    /// An opaque number, to pass through another language or a message.
    pub fn to_bits(self) -> u64 {
        u64::from(self.generation) << 32 | u64::from(self.index)
    }

    pub(crate) fn generation(self) -> u32 {
        self.generation
    }

    /// The handle that gave `bits`.
    pub fn from_bits(bits: u64) -> Self {
        Self {
            index: bits as u32,
            generation: (bits >> 32) as u32,
        }
    }
}
