// A full heap gives NULL and ENOMEM. At least 87% of it is usable at each size, whatever size had
// it before, and small blocks come back as one large one.
// @run --heap-size 8M --threads 32
// @schedules converged
#include <assert.h>
#include <errno.h>
#include <stdatomic.h>

#include "heap.h"

static atomic_size_t totals[21];

int main(void) {
  for (int shift = 4; shift <= 20; shift += 2) {
    void **list = NULL, **block;
    size_t mine = 0;
    errno = 0;
    for (; (block = malloc((size_t)1 << shift)); list = block) *block = list, mine++;
    assert(errno == ENOMEM);
    atomic_fetch_add(&totals[shift], mine << shift);
    __gpu_sync_threads();
    assert(totals[shift] >= (8 << 20) * 0.87 && totals[shift] <= 8 << 20);
    for (; list; list = block) block = *list, free(list);
    __gpu_sync_threads();
  }
  if (thread_id() == 0) assert(largest_block() >= 7 << 20);
}
