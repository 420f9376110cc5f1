//! Half precision on a GPU.

use crate::Float;

/// C's `_Float16`.
pub type Half = f16;

impl Float for Half {
    const BITS: u32 = 16;
    const FRACTION_BITS: u32 = 10;

    #[inline(always)]
    fn bits(self) -> u64 {
        self.to_bits().into()
    }

    #[inline(always)]
    fn with_bits(bits: u64) -> Self {
        Self::from_bits(bits as u16)
    }

    #[inline(always)]
    fn widen(self) -> f64 {
        self as f64
    }

    #[inline(always)]
    fn narrow(wide: f64) -> Self {
        wide as f16
    }
}
