//! The two floating types, and rounding to them. All in integers, so no GPU mode can disturb it.

/// `float` or `double`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Type {
    Single,
    Double,
}

/// The bits of a positive number, and whether it overflowed or underflowed.
#[derive(Clone, Copy)]
pub(crate) struct Rounded {
    pub(crate) bits: u64,
    pub(crate) out_of_range: bool,
}

impl Rounded {
    pub(crate) const UNDERFLOW: Self = Self { bits: 0, out_of_range: true };

    pub(crate) fn exact(bits: u64) -> Self {
        Self { bits, out_of_range: false }
    }
}

impl Type {
    pub(crate) fn size(self) -> u8 {
        if self == Self::Single { 4 } else { 8 }
    }

    fn fraction_bits(self) -> u32 {
        if self == Self::Single { f32::MANTISSA_DIGITS - 1 } else { f64::MANTISSA_DIGITS - 1 }
    }

    fn highest_exponent(self) -> i32 {
        if self == Self::Single { f32::MAX_EXP - 1 } else { f64::MAX_EXP - 1 }
    }

    pub(crate) fn sign_bit(self) -> u64 {
        1 << (8 * self.size() - 1)
    }

    pub(crate) fn infinity(self) -> u64 {
        self.sign_bit() - (1 << self.fraction_bits())
    }

    pub(crate) fn overflow(self) -> Rounded {
        Rounded { bits: self.infinity(), out_of_range: true }
    }

    pub(crate) fn quiet_nan(self, payload: u64) -> u64 {
        let quiet = 1 << (self.fraction_bits() - 1);
        self.infinity() | quiet | payload & (quiet - 1)
    }

    /// Rounds to nearest, ties to even. The top bit of `mantissa` is set, and worth `2^exponent`.
    pub(crate) fn round(self, mantissa: u64, exponent: i32) -> Rounded {
        const HALF: u64 = 1 << 63;
        if exponent > self.highest_exponent() {
            return self.overflow();
        }
        let above_lowest = exponent - (1 - self.highest_exponent());
        let kept_bits = self.fraction_bits() as i32 + 1 + above_lowest.min(0);
        let Ok(kept_bits) = u32::try_from(kept_bits) else { return Rounded::UNDERFLOW };
        let (kept, dropped) = (mantissa.unbounded_shr(64 - kept_bits), mantissa << kept_bits);
        let up = dropped > HALF || dropped == HALF && kept % 2 == 1;
        // The leading bit of `kept`, and a carry out of it, each add one to the exponent field.
        let bits = ((above_lowest.max(0) as u64) << self.fraction_bits()) + kept + u64::from(up);
        // As on x86, a number is tiny if it still is after rounding to the full precision.
        let carries = mantissa.leading_ones() > self.fraction_bits() + 1;
        let tiny = above_lowest + i32::from(carries) < 0;
        Rounded { bits, out_of_range: bits == self.infinity() || tiny && dropped != 0 }
    }
}
