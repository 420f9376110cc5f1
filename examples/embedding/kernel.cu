// A CUDA kernel in which each thread writes a line to a file. docs/embedding.md says how to build it.
#include <__clang_cuda_builtin_vars.h>
#include <assert.h>
#include <gpu/rpc.h>
#include <stdio.h>

extern "C" __attribute__((global)) void write_lines(int factor) {
  assert(factor != 0);
  int number = threadIdx.x * factor;
  long square;
  if (gpu_rpc_call(1, &number, sizeof number, &square, sizeof square)) return perror("opcode 1");

  FILE *file = fopen("lines.txt", "a");
  if (!file) return perror("lines.txt");
  fprintf(file, "%d squared is %ld\n", number, square);
  fclose(file);
}
