// Threads that race for the last blocks share out the whole heap, and it recovers.
// @run --heap-size 8M --blocks 4 --threads 70
// @protocols auto
// @seeds 3
#include <assert.h>
#include <stdatomic.h>

#include "heap.h"

static void **lists[280];
static atomic_size_t total;

int main(void) {
  size_t size = 1024 << thread_id() % 4 * 2;
  for (void **block; (block = malloc(size)); lists[thread_id()] = block) {
    *block = lists[thread_id()];
    atomic_fetch_add_explicit(&total, size, memory_order_relaxed);
  }
}

// A later kernel, and another thread.
__attribute__((destructor)) static void free_all(void) {
  assert(total >= (8 << 20) * 0.95 && total <= 8 << 20);
  for (int thread = 0; thread < 280; thread++)
    for (void **list = lists[thread], **next; list; list = next) next = *list, free(list);
  assert(largest_block() >= 7 << 20);
}
