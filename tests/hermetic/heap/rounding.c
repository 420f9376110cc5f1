// Above 64 bytes, rounding wastes at most a quarter of a block.
// @run --threads 32
// @schedules converged
#include <assert.h>
#include <malloc.h>

#include "heap.h"

int main(void) {
  // One byte more than a multiple of 16 is the worst case of any class.
  for (size_t size = 65 + 16 * thread_id(); size < 40000; size += 16 * thread_count()) {
    void *block = malloc(size);
    size_t held = malloc_usable_size(block);
    assert(held >= size && held - size <= held / 4);
    free(block);
  }
}
