// Parts of a warp call one function apart, and may meet inside it. Each exchange keeps to the lanes that it names.
// @run --blocks 4 --threads 64
// @protocols auto
#include <assert.h>

#include "test.h"

static volatile unsigned cells[256];

__attribute__((noinline)) static void exchange(unsigned rounds) {
  uint64_t lanes = __gpu_lane_mask(), state = thread_id();
  for (unsigned round = 0; round < __gpu_read_first_lane_u32(lanes, rounds); round++) {
    for (unsigned wait = next_random(&state) % 4; wait; wait--) cells[thread_id()]++;
    __gpu_sync_lane(lanes);
    assert(__gpu_ballot(lanes, 1) == lanes);
    assert(__gpu_read_first_lane_u32(lanes, __gpu_lane_id()) == __builtin_ctzl(lanes));
  }
}

int main(void) {
  uint64_t state = thread_id();
  for (unsigned call = 0; call < 8; call++) {
    unsigned part = next_random(&state) % 3;
    if (part == 0) exchange(3), cells[thread_id()] = 0;
    else if (part == 1) cells[thread_id()]++, exchange(5), cells[thread_id()] ^= 1;
    else exchange(4);
  }
}
