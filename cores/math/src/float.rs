//! The IEEE 754 binary formats behind one trait.

/// An IEEE 754 binary format of at most 64 bits.
///
/// Generic code computes on [`widen`](Float::widen)ed values. Where the narrow operation gives the
/// same result, the optimiser takes the conversions out again.
pub trait Float: Copy {
    /// The width of the encoding.
    const BITS: u32;
    /// The width of the fraction field.
    const FRACTION_BITS: u32;
    /// The sign bit.
    const SIGN: u64 = 1 << (Self::BITS - 1);
    /// The encoding of the least positive normal number.
    const MIN_NORMAL: u64 = 1 << Self::FRACTION_BITS;
    /// The encoding of positive infinity.
    const INFINITE: u64 = Self::SIGN - Self::MIN_NORMAL;
    /// The bit that makes a NaN quiet. The payload lies below it.
    const QUIET: u64 = Self::MIN_NORMAL >> 1;

    /// The encoding.
    fn bits(self) -> u64;

    /// The number that the low [`BITS`](Float::BITS) bits encode.
    fn with_bits(bits: u64) -> Self;

    /// The same number in double precision.
    fn widen(self) -> f64;

    /// The nearest number of this format.
    fn narrow(wide: f64) -> Self;

    /// Applies the version of a function that suits this format.
    ///
    /// Half precision takes the double version: its error is too small to move a result across a
    /// rounding boundary, which the single version's is not.
    #[inline(always)]
    fn map(self, _single: fn(f32) -> f32, double: fn(f64) -> f64) -> Self {
        Self::narrow(double(self.widen()))
    }

    /// [`map`](Float::map) for a function of two arguments.
    #[inline(always)]
    fn map2(self, y: Self, _single: fn(f32, f32) -> f32, double: fn(f64, f64) -> f64) -> Self {
        Self::narrow(double(self.widen(), y.widen()))
    }

    /// The encoding without its sign, which orders numbers by magnitude.
    #[inline(always)]
    fn magnitude(self) -> u64 {
        self.bits() & !Self::SIGN
    }
}

impl Float for f32 {
    const BITS: u32 = 32;
    const FRACTION_BITS: u32 = 23;

    #[inline(always)]
    fn bits(self) -> u64 {
        self.to_bits().into()
    }

    #[inline(always)]
    fn with_bits(bits: u64) -> Self {
        Self::from_bits(bits as u32)
    }

    #[inline(always)]
    fn widen(self) -> f64 {
        // In a debug build `into` casts to 128 bits, and that cast calls this.
        self as f64
    }

    #[inline(always)]
    fn narrow(wide: f64) -> Self {
        wide as f32
    }

    #[inline(always)]
    fn map(self, single: fn(f32) -> f32, _double: fn(f64) -> f64) -> Self {
        single(self)
    }

    #[inline(always)]
    fn map2(self, y: Self, single: fn(f32, f32) -> f32, _double: fn(f64, f64) -> f64) -> Self {
        single(self, y)
    }
}

impl Float for f64 {
    const BITS: u32 = 64;
    const FRACTION_BITS: u32 = 52;

    #[inline(always)]
    fn bits(self) -> u64 {
        self.to_bits()
    }

    #[inline(always)]
    fn with_bits(bits: u64) -> Self {
        Self::from_bits(bits)
    }

    #[inline(always)]
    fn widen(self) -> f64 {
        self
    }

    #[inline(always)]
    fn narrow(wide: f64) -> Self {
        wide
    }
}

/// 2<sup>`exponent`</sup>, which must be a normal number.
pub(crate) const fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}
