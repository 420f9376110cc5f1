// Each thread prints as many numbered lines, of 32 bytes, as the argument says.
#include <gpuintrin.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  unsigned thread = __gpu_block_id_x() * __gpu_num_threads_x() + __gpu_thread_id_x();
  for (int line = 0, lines = atoi(argv[1]); line < lines; line++)
    if (printf("thread %10u, line %7d\n", thread, line) != 32) return 1;
  return 0;
}
