// Each thread has its own `errno`, which starts at zero.
// @run --blocks 3 --threads 100
// @run --threads-x 4 --threads-y 5 --threads-z 3
// @protocols auto
#include <assert.h>
#include <errno.h>
#include <gpuintrin.h>
#include <stdlib.h>

int main(void) {
  assert(errno == 0);
  int mine = 1000 + __gpu_thread_id_x() + 100 * __gpu_thread_id_y() + 10000 * __gpu_thread_id_z();
  errno = mine;
  if (mine % 3 == 0) strtol("99999999999999999999", NULL, 10), mine = ERANGE;
  __gpu_sync_threads();
  assert(errno == mine);
}
