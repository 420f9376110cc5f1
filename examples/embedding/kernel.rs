//! A kernel that prints, and calls an opcode of its host's: `cargo libc-gpu build`.
#![no_std]

#[macro_use]
extern crate libc_gpu;

mod opcodes;

use libc_gpu::host::{self, Custom};
use libc_gpu::lanes;

/// Stores the price of each item, with tax.
///
/// # Safety
/// `prices` has room for one for each thread.
#[kernel]
pub unsafe fn add_tax(prices: *mut f64, rate: f32) {
    let item = lanes::thread_in_block();
    let price = host::call(opcodes::PRICE, &item).expect("the host knows every price");
    println!("item {item} costs {price}");
    // SAFETY: the host vouches for the room, and each thread has its own place.
    unsafe { prices.add(item as usize).write(price * (1.0 + f64::from(rate))) };
}
