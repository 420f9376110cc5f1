//! NaNs and their payloads.

use crate::{Float, hardware};

/// Whether `x` is a NaN.
pub fn isnan<F: Float>(x: F) -> bool {
    x.magnitude() > F::INFINITE
}

/// Whether `x` is a signalling NaN.
pub fn issignaling<F: Float>(x: F) -> bool {
    isnan(x) && x.bits() & F::QUIET == 0
}

/// `x`, made quiet if it is a NaN.
pub fn canonicalize<F: Float>(x: F) -> F {
    if isnan(x) { F::with_bits(x.bits() | F::QUIET) } else { x }
}

/// A quiet NaN. If `tag` is an integer constant of C, its low bits are the payload.
pub fn nan<F: Float>(tag: &[u8]) -> F {
    let (radix, digits) = match tag {
        [b'0', b'x' | b'X', digits @ ..] => (16, digits),
        [b'0', digits @ ..] => (8, digits),
        digits => (10, digits),
    };
    let payload = digits.iter().try_fold(0u64, |value, &byte| {
        let digit = char::from(byte).to_digit(16).filter(|&digit| digit < radix)?;
        Some(value.saturating_mul(radix.into()).saturating_add(digit.into()))
    });
    F::with_bits(F::INFINITE | F::QUIET | payload.unwrap_or(0) & (F::QUIET - 1))
}

/// The payload of a NaN, or −1 for a number.
pub fn getpayload<F: Float>(x: F) -> F {
    F::narrow(if isnan(x) { (x.bits() & (F::QUIET - 1)) as f64 } else { -1.0 })
}

/// The quiet NaN with this payload, if there is one.
pub fn setpayload<F: Float>(payload: F) -> Option<F> {
    Some(F::with_bits(F::INFINITE | F::QUIET | payload_bits(payload)?))
}

/// The signalling NaN with this payload, if there is one.
pub fn setpayloadsig<F: Float>(payload: F) -> Option<F> {
    let bits = payload_bits(payload).filter(|&bits| bits != 0)?;
    Some(F::with_bits(F::INFINITE | bits))
}

fn payload_bits<F: Float>(payload: F) -> Option<u64> {
    let payload = payload.widen();
    let fits = payload.is_sign_positive() && payload < F::QUIET as f64;
    (fits && hardware::trunc(payload) == payload).then_some(payload as u64)
}
