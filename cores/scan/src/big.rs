//! A natural number with room for the digits that can decide how a `double` rounds.

/// `5^13` is the highest power of five in a limb.
const FIVES_IN_A_LIMB: u32 = 13;
const LIMB_OF_FIVES: u32 = 5_u32.pow(FIVES_IN_A_LIMB);
/// What a quotient keeps, so that it has 64 bits whatever its top limb holds.
const QUOTIENT_LIMBS: usize = 3;
/// The largest divisor is `5^1097`, or 85 limbs of fives.
const LIMBS: usize = 85 + QUOTIENT_LIMBS;

pub(crate) struct Big {
    /// Least significant first. Those from `used` on are zero, and the one before is not.
    limbs: [u32; LIMBS],
    used: usize,
    /// Whether something less than one has been cut off.
    pub(crate) inexact: bool,
}

impl Big {
    pub(crate) const ZERO: Self = Self { limbs: [0; LIMBS], used: 0, inexact: false };

    #[inline(never)]
    pub(crate) fn multiply_add(&mut self, factor: u32, mut carry: u32) {
        for limb in self.limbs.iter_mut().take(self.used) {
            (*limb, carry) = limb.carrying_mul(factor, carry);
        }
        if let Some(top @ 0) = self.limbs.get_mut(self.used).filter(|_| carry != 0) {
            *top = carry;
            self.used += 1;
        }
    }

    /// Multiplies by `5^exponent`, and returns the power of two that the result still lacks.
    #[inline(never)]
    pub(crate) fn scale_by_fives(&mut self, exponent: i32) -> i32 {
        // Only whole limbs of fives divide: by a constant, which a GPU does with a multiplication.
        let limbs = exponent.div_euclid(FIVES_IN_A_LIMB as i32);
        self.multiply_add(5_u32.pow(exponent.rem_euclid(FIVES_IN_A_LIMB as i32) as u32), 0);
        (0..limbs).for_each(|_| self.multiply_add(LIMB_OF_FIVES, 0));

        let divisions = limbs.min(0).unsigned_abs() as usize;
        let shift = (divisions + QUOTIENT_LIMBS).saturating_sub(self.used);
        self.used += shift;
        for index in (0..self.used.min(LIMBS)).rev() {
            self.limbs[index] = self.limb(index.wrapping_sub(shift));
        }
        (0..divisions).for_each(|_| self.divide());
        -32 * shift as i32
    }

    fn divide(&mut self) {
        let mut remainder = 0;
        for limb in self.limbs.iter_mut().take(self.used).rev() {
            let dividend = remainder << 32 | u64::from(*limb);
            *limb = (dividend / u64::from(LIMB_OF_FIVES)) as u32;
            remainder = dividend % u64::from(LIMB_OF_FIVES);
        }
        self.inexact |= remainder != 0;
        self.used -= usize::from(self.limb(self.used - 1) == 0);
    }

    fn limb(&self, index: usize) -> u32 {
        self.limbs.get(index).copied().unwrap_or(0)
    }

    /// The first 64 bits, made odd if more follow, and the place of the first. Not for zero.
    pub(crate) fn leading_bits(&self) -> (u64, i32) {
        let [high, middle, low] = [1, 2, 3].map(|back| self.limb(self.used.wrapping_sub(back)));
        let shift = high.leading_zeros() % 32;
        let low = u64::from(low) << shift;
        let mut below = self.limbs.iter().take(self.used.saturating_sub(3));
        let more = self.inexact || low as u32 != 0 || below.any(|&limb| limb != 0);
        let bits = (u64::from(high) << 32 | u64::from(middle)) << shift | low >> 32;
        (bits | u64::from(more), 32 * self.used as i32 - 1 - shift as i32)
    }
}
