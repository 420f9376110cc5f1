//! Where a thread is, and what the lanes of a warp can do together: clang's `gpuintrin.h`, for Rust.
//!
//! [`active`] gives a [`Group`], whose methods are the ballots, shuffles, matches, reductions and
//! scans. Every member of a group must make each call.

use rpc_proto::Warp;
pub use rpc_proto::{LaneMask, LaneValue};

use crate::arch::ThisWarp;
pub use crate::arch::{
    Group, active_lanes as active, block_id, block_size, grid_size, sync_threads, thread_id,
    thread_in_block, thread_in_grid,
};

/// This lane's number within its warp.
pub fn lane_id() -> u32 {
    ThisWarp.lane()
}

/// The number of lanes in a warp: 32 or 64.
pub fn lane_count() -> u32 {
    ThisWarp.width()
}

/// The group of the given `lanes`, which on NVIDIA need not be together yet.
///
/// # Safety
/// As for [`Group::of`].
pub unsafe fn group(lanes: LaneMask) -> Group {
    // SAFETY: the caller promises the same.
    unsafe { Group::of(ThisWarp, lanes) }
}
