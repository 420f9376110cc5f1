// Prints what lanes.rs prints with the Rust API.
#include <gpuintrin.h>
#include <stdio.h>

int main(void) {
  uint32_t lane = __gpu_lane_id(), thread = __gpu_thread_id_x(), block = __gpu_block_id_x();
  static const uint64_t masks[] = {0xffffffff, 0xaaaaaaaa, 0x80000001, 0x0fe0f013};
  for (int index = 0; index < 4; index++) {
    uint64_t mask = masks[index];
    if (!(mask >> lane & 1)) continue;
    uint32_t value = (thread + 7 * block) * 0x9e3779b9u >> 12;
    uint64_t row[10] = {
        __gpu_ballot(mask, value % 2),
        __gpu_read_first_lane_u64(mask, (uint64_t)value << 20),
        __gpu_shuffle_idx_u32(mask, (lane * 5 + 3) % 32, value, 32),
        mask == 0xffffffff ? __gpu_shuffle_idx_u32(mask, (lane + 1) % 8, value, 8) : 0,
        __gpu_match_any_u64(mask, (uint64_t)(value % 3) << 32 | 5),
        __gpu_match_all_u32(mask, value % 2),
        __gpu_match_all_u32(mask, block),
        __gpu_lane_scan_u32(mask, value),
        __gpu_lane_sum_u32(mask, value),
        __gpu_is_first_in_lane(mask) * __gpu_num_lanes(),
    };
    printf("%lx %u %u [%lx, %lx, %lx, %lx, %lx, %lx, %lx, %lx, %lx, %lx]\n", mask, block, thread, row[0],
           row[1], row[2], row[3], row[4], row[5], row[6], row[7], row[8], row[9]);
  }
}
