//! The exact decimal digits of a `double`.
//!
//! A finite double is `m * 2^e`. For negative `e` that equals `m * 5^-e / 10^-e`, so it is always
//! an integer with the decimal point moved, and multiplication alone finds its digits.

const LIMB_DIGITS: i32 = 9;
const LIMB: u32 = 1_000_000_000;
/// `2^53 * 5^1074` has 767 digits, and rounding can add one.
const LIMBS: usize = 86;

/// Digits are named by their place: the one at place `p` is worth `10^p`.
pub(crate) struct Decimal {
    /// Least significant first. Those from `used` on are zero, and the one before is not.
    limbs: [u32; LIMBS],
    used: usize,
    /// The place of the first digit of `limbs[0]`.
    lowest: i32,
}

impl Decimal {
    pub(crate) const ZERO: Self = Self { limbs: [0; LIMBS], used: 0, lowest: 0 };

    /// Turns zero into `mantissa * 2^exponent`. In place, so that the stack holds one copy.
    pub(crate) fn set(&mut self, mantissa: u64, exponent: i32) {
        if mantissa == 0 {
            return;
        }
        let shift = mantissa.trailing_zeros();
        let exponent = exponent + shift as i32;
        self.multiply_add(0, 1, mantissa >> shift);
        self.lowest = exponent.min(0);
        let (base, most): (u32, u32) = if exponent < 0 { (5, 13) } else { (2, 31) };
        let mut remaining = exponent.unsigned_abs();
        while remaining > 0 {
            let step = remaining.min(most);
            self.multiply_add(0, base.pow(step), 0);
            remaining -= step;
        }
    }

    /// Multiplies the limbs from `first` on by `factor`, and adds `carry` to that one.
    #[inline(never)]
    fn multiply_add(&mut self, first: usize, factor: u32, mut carry: u64) {
        let mut index = first;
        while index < self.used || carry != 0 {
            carry += u64::from(self.limbs[index]) * u64::from(factor);
            self.limbs[index] = (carry % u64::from(LIMB)) as u32;
            carry /= u64::from(LIMB);
            index += 1;
        }
        self.used = index;
    }

    /// The limb that holds `place`, and the worth of that place within it.
    fn locate(&self, place: i32) -> Option<(usize, u32)> {
        const POWERS: [u32; LIMB_DIGITS as usize] =
            [1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];
        let index = u32::try_from(place - self.lowest).ok()? as usize;
        Some((index / POWERS.len(), POWERS[index % POWERS.len()]))
    }

    #[inline(never)]
    pub(crate) fn digit(&self, place: i32) -> u8 {
        let digit =
            self.locate(place).and_then(|(limb, worth)| self.limbs.get(limb)?.checked_div(worth));
        (digit.unwrap_or(0) % 10) as u8
    }

    /// The place of the first digit that is not zero, or 0 if there is none.
    pub(crate) fn first_place(&self) -> i32 {
        let top = self.used.checked_sub(1).and_then(|last| self.limbs.get(last)?.checked_ilog10());
        top.map_or(0, |top| self.lowest + (self.used as i32 - 1) * LIMB_DIGITS + top as i32)
    }

    /// The place of the last digit that is not zero, or 0 if there is none.
    #[inline(never)]
    pub(crate) fn last_place(&self) -> i32 {
        let Some(limb) = self.limbs.iter().take(self.used).position(|&limb| limb != 0) else {
            return 0;
        };
        let mut place = self.lowest + limb as i32 * LIMB_DIGITS;
        while self.digit(place) == 0 {
            place += 1;
        }
        place
    }

    /// Drops the digits below `place`, rounding to nearest and ties to even.
    pub(crate) fn round(&mut self, place: i32) {
        let Some((limb, worth)) = self.locate(place) else { return };
        let up = match self.digit(place - 1) {
            5 => self.last_place() < place - 1 || self.digit(place) % 2 == 1,
            dropped => dropped > 5,
        };
        self.limbs.iter_mut().take(limb).for_each(|low| *low = 0);
        if let Some(cut) = self.limbs.get_mut(limb) {
            *cut -= *cut % worth;
        }
        if up {
            self.multiply_add(limb, 1, worth.into());
        }
        while self.used > 0 && self.limbs[self.used - 1] == 0 {
            self.used -= 1;
        }
    }
}
