// Freeing a block twice aborts with one message, however many threads do it.
// @build -O2 -DSIZE=64
// @build -O2 -DSIZE=100000
// @run --threads 40
// @unchecked it is the allocator that must notice
// @status SIGABRT
// @stderr free(): double free
#include "heap.h"

int main(void) {
  void *block = malloc(SIZE);
  // Nobody may allocate the block again in between.
  __gpu_sync_threads();
  free(opaque(block));
  free(opaque(block));
}
