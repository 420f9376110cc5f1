//! Tests that use the product from outside, as its users do.
