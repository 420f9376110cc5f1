// With no heap every request fails, and output still works.
// @run --heap-size 0 --threads 3
// @run --heap-size 100 --threads 3
// @protocols auto
// @stdout alive
#include <assert.h>
#include <errno.h>

#include "heap.h"

int main(void) {
  errno = 0;
  assert(!opaque(malloc(0)) && !opaque(calloc(1, 1)) && *(volatile int *)&errno == ENOMEM);
  free(opaque(NULL));
  if (thread_id() == 0) puts("alive");
}
