// Results and `errno` at the edges of each function.
// @native
// @build -O2 -fno-builtin
#include <errno.h>
#include <malloc.h>
#include <string.h>

#include "heap.h"

static int freed(void *block) { return free(block), block != NULL; }
static size_t misalignment(void *block, size_t alignment) {
  return freed(block) ? (uintptr_t)block % alignment : 1;
}

int main(void) {
  volatile size_t huge = SIZE_MAX, three = 3;
  void *first = malloc(0), *second = malloc(0), *block = NULL;
  SHOW(first && second && first != second);
  SHOW_ERRNO(freed(first) + freed(second) + freed(NULL));
  SHOW_ERRNO(freed(malloc(huge)));
  SHOW_ERRNO(freed(malloc(huge / 4)));
  SHOW_ERRNO(freed(calloc(huge / 2 + 2, 2)));
  SHOW_ERRNO(freed(calloc(0, huge)));
  SHOW_ERRNO(freed(realloc(NULL, 0)));
  SHOW_ERRNO(freed(realloc(malloc(10), 0)));
  SHOW_ERRNO(freed(aligned_alloc(64, huge)));
  SHOW_ERRNO(misalignment(memalign(three * 32, 10), 128));
  SHOW_ERRNO(freed(memalign(huge, 10)));
  SHOW(malloc_usable_size(NULL));

  SHOW(posix_memalign(&block, 4, 10));
  SHOW(posix_memalign(&block, three * 8, 10));
  SHOW(posix_memalign(&block, 64, huge));
  SHOW(block == NULL);
  for (size_t alignment = 8; alignment <= 8 << 20; alignment *= 4) {
    SHOW(posix_memalign(&block, alignment, 100) + misalignment(block, alignment));
    SHOW(misalignment(aligned_alloc(alignment, 3 * alignment), alignment));
  }

  // The contents last through every size, and through a failure.
  char *text = strdup("contents");
  for (size_t size = 9; size < 4 << 20; size *= 5) text = reallocarray(text, size, 1);
  SHOW_ERRNO(freed(realloc(text, huge)));
  SHOW_ERRNO(freed(reallocarray(text, huge / 2 + 2, 2)));
  text = realloc(text, 9);
  SHOW(malloc_usable_size(text) >= 9);
  puts(text);
  free(text);
  return 0;
}
