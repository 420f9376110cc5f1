//! Prints what `lanes.c` prints with clang's `gpuintrin.h`.

use libc_gpu::lanes::{self, LaneMask};

pub fn print() {
    let (lane, [thread, ..], [block, ..]) =
        (lanes::lane_id(), lanes::thread_id(), lanes::block_id());
    for mask in [0xffff_ffff, 0xaaaa_aaaa, 0x8000_0001, 0x0fe0_f013] {
        if !LaneMask(mask).contains(lane) {
            continue;
        }
        // SAFETY: each of these lanes comes here.
        let group = unsafe { lanes::group(LaneMask(mask)) };
        let value = (thread + 7 * block).wrapping_mul(0x9e37_79b9) >> 12;
        let wide = u64::from(value % 3) << 32 | 5;
        let row: [u64; 10] = [
            group.ballot(value % 2 == 1).0,
            group.read_first(u64::from(value) << 20),
            group.shuffle(value, (lane * 5 + 3) % 32).into(),
            if mask == 0xffff_ffff { group.shuffle_within(value, lane + 1, 8).into() } else { 0 },
            group.match_any(wide).0,
            group.match_all(value % 2).0,
            group.match_all(block).0,
            group.prefix_sum(value).into(),
            group.sum(value).into(),
            (group.leads() as u64) * u64::from(lanes::lane_count()),
        ];
        println!("{mask:x} {block} {thread} {row:x?}");
    }
}
