// A block grows where it is while there is room, and shrinks even in a full heap.
// @run --heap-size 8M
// @protocols auto
#include <assert.h>

#include "heap.h"

static char *resized_in_place(char *block, size_t size) {
  uintptr_t before = (uintptr_t)opaque(block);
  block = opaque(realloc(block, size));
  assert((uintptr_t)block == before && block[0] == 42);
  return block;
}

int main(void) {
  char *large = malloc(20000), *small = malloc(4000);
  large[0] = small[0] = 42;
  small = resized_in_place(small, 4096);
  // A copy of the last of these would not fit.
  for (size_t size = 30000; size < 7800000; size *= 2) large = resized_in_place(large, size);

  void **list = NULL, **block;
  for (; (block = malloc(4096)); list = block) *block = list;
  small = resized_in_place(small, 1);
  large = resized_in_place(large, 1 << 20);
  assert(largest_block() >= 6 << 20);

  for (; list; list = block) block = *list, free(list);
  free(small);
  free(large);
}
