// The emulated driver keeps the rules of NVIDIA's. It ends by reading device memory from the host.
#include <assert.h>
#include <cuda.h>
#include <stdio.h>

static CUfunction wait_for_flag;

static void launch(void *flag) {
  assert(!cuLaunchKernel(wait_for_flag, 1, 1, 1, 1, 1, 1, 0, NULL, (void *[]){&flag}, NULL));
}

int main(int argc, char **argv) {
  CUcontext context;
  CUmodule module;
  CUdeviceptr memory;
  int *flag;
  assert(cuMemAlloc(&memory, 4) == CUDA_ERROR_NOT_INITIALIZED);
  assert(!cuInit(0) && !cuDevicePrimaryCtxRetain(&context, 0) && !cuCtxSetCurrent(context));
  assert(!cuModuleLoad(&module, argv[1]) && !cuModuleGetFunction(&wait_for_flag, module, "wait_for_flag"));
  assert(!cuMemAlloc(&memory, 4) && !cuMemHostAlloc((void **)&flag, 4, CU_MEMHOSTALLOC_DEVICEMAP));

  *flag = 0;
  launch(flag);
  assert(cuStreamQuery(NULL) == CUDA_ERROR_NOT_READY);
  __atomic_store_n(flag, 1, __ATOMIC_RELEASE);
  assert(!cuCtxSynchronize());

  *flag = 0;
  launch(flag);
  assert(cuMemFree(memory) == CUDA_ERROR_LAUNCH_TIMEOUT);
  puts("all as expected"), fflush(stdout);
  return *(volatile int *)memory;
}
