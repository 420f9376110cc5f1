// C17 7.22.3.1: an alignment that is not valid makes `aligned_alloc` fail.
// @build -O2 -fno-builtin
#include <assert.h>
#include <errno.h>
#include <stdlib.h>

int main(void) {
  for (size_t alignment = 0; alignment <= 96; alignment += 24) {
    errno = 0;
    assert(!aligned_alloc(alignment, 96) && errno == EINVAL);
  }
}
