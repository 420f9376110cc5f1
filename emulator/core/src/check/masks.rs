//! NVIDIA's assembler takes the result of an `activemask` to be the same in all lanes that run together.
//! But where two parts of a warp are in one function at once, a card may join them after a branch, and
//! their exchanges then mix. The emulator keeps them apart, so it reports that they have overlapped.

use crate::program::{Lanes, Pc};

/// What a warp has done with such masks.
#[derive(Default)]
pub struct MaskUses {
    /// The `activemask` whose result was used last, and that result.
    last: (Pc, Lanes),
    /// The lanes after whose use another part has used its result of the same instruction.
    overtaken: Lanes,
}

impl MaskUses {
    /// These `lanes` take a new mask, and so are done with the old.
    pub fn renew(&mut self, lanes: Lanes) {
        self.overtaken -= lanes;
        self.last.1 -= lanes;
    }

    /// Notes a use of the `mask` that the instruction at `origin` gave, and says whether it overlaps with
    /// another part's.
    pub fn overlaps(&mut self, origin: Pc, mask: Lanes) -> bool {
        let (last_origin, last_mask) = std::mem::replace(&mut self.last, (origin, mask));
        self.overtaken =
            if last_origin == origin { self.overtaken | (last_mask - mask) } else { Lanes::NONE };
        !(self.overtaken & mask).is_empty()
    }
}
