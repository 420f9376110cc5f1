// Under a host that hands over no heap, the heap is an arena whose size the link chooses.
// @build -O2 -DSIZE=(64<<20)
// @build -O2 -DSIZE=(3<<20) --heap-arena=3M
// @build -O0 -DSIZE=(100<<20) -DIN_SOURCE
// @build -O2 -DSIZE=0 --heap-arena=0
// @protocols llvm
#include <assert.h>
#include <malloc.h>

#include "heap.h"

#ifdef IN_SOURCE
LIBC_GPU_HEAP_ARENA(SIZE);
#endif

int main(void) {
  size_t largest = largest_block();
  assert(largest >= SIZE * 0.9 && largest <= SIZE);
}
