// One kind of input or output, named by the first argument. The second is the number of bytes, and
// the third how far the buffer is from a multiple of 16. Reads take the file `data`.
#include <fcntl.h>
#include <gpuintrin.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static _Alignas(16) char memory[(64 << 20) + 16];
static int descriptor;

__attribute__((constructor)) static void open_data(void) { descriptor = open("data", O_RDWR); }

int main(int argc, char **argv) {
  const char *kind = argv[1];
  size_t size = atol(argv[2]), done = 0;
  char *buffer = memory + atoi(argv[3]);
  if (!strcmp(kind, "printf")) return printf("%d %s\n", __gpu_thread_id_x(), "text") < 0;

  size_t share = size / (__gpu_num_blocks_x() * __gpu_num_threads_x());
  size_t start = share * (__gpu_block_id_x() * __gpu_num_threads_x() + __gpu_thread_id_x());
  if (!strcmp(kind, "pread")) return pread(descriptor, buffer + start, share, start) != (long)share;
  if (!strcmp(kind, "pwrite")) return pwrite(descriptor, buffer + start, share, start) != (long)share;
  if (!strcmp(kind, "nothing")) return 0;

  FILE *file = fopen("data", "r+");
  if (!strcmp(kind, "fwrite")) done = fwrite(buffer, 1, size, file);
  if (!strcmp(kind, "fread")) done = fread(buffer, 1, size, file);
  if (!strcmp(kind, "fputc")) while (done < size && fputc('x', file) != EOF) done++;
  if (!strcmp(kind, "fgetc")) while (done < size && fgetc(file) != EOF) done++;
  return fclose(file) != 0 || done != size;
}
