//! What the Rust host and its kernel agree on.

use super::Custom;

/// The price of the item with this number.
pub const PRICE: Custom<u32, f64> = Custom::new(1);
