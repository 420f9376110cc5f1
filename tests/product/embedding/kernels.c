// The kernels that servers.c and driver.c launch. Each takes one word.
#include <assert.h>
#include <errno.h>
#include <gpu/rpc.h>
#include <gpuintrin.h>
#include <stdio.h>
#include <stdlib.h>

__gpu_kernel void greet(long number) { printf("module %ld\n", number); }

__gpu_kernel void write_to_closed_pipe(long unused) { assert(puts("") == EOF && errno == EPIPE); }

static FILE *kept;

__gpu_kernel void keep_file(long unused) { assert(kept = fopen("kept", "w")); }

__gpu_kernel void use_kept_file(long unused) {
  for (int i = 0; i < 10; i++) assert(fopen("later", "w"));
  assert(fputs("stray", kept) == EOF && errno == EBADF);
}

__gpu_kernel void call_opcodes(long unused) {
  int number = 1;
  assert(gpu_rpc_call(7, &number, sizeof number, NULL, 0) == -1 && errno == EINVAL);
  assert(gpu_rpc_call(8, NULL, 0, NULL, 0) == -1 && errno == ENOSYS);
  assert(gpu_rpc_call(7, NULL, 0, &number, sizeof number) == 0 && number == 70);
}

__gpu_kernel void call_host(long function) {
  long numbers[20] = {[19] = 21};
  exit(rpc_host_call((void *)function, numbers, sizeof numbers));
}

__gpu_kernel void wait_for_flag(long flag) {
  while (!__atomic_load_n((int *)flag, __ATOMIC_ACQUIRE)) __gpu_thread_suspend();
}
