// Launches the kernel of kernel.cu and serves it: host kernel.ptx FACTOR
#include <cuda.h>
#include <gpu_rpc_host.h>
#include <stdio.h>
#include <stdlib.h>

static void square(void *context, const void *request, void *reply) {
  *(long *)reply = (long)*(const int *)request * *(const int *)request;
}

int main(int argc, char **argv) {
  CUcontext context;
  CUmodule module;
  CUfunction kernel;
  if (argc != 3 || cuInit(0) || cuDevicePrimaryCtxRetain(&context, 0) || cuCtxSetCurrent(context) ||
      cuModuleLoad(&module, argv[1]) || cuModuleGetFunction(&kernel, module, "write_lines"))
    return fputs("cannot load the kernel; usage: host IMAGE FACTOR\n", stderr), 2;

  gpu_rpc_opcode opcode = {1, sizeof(int), sizeof(long), square};
  gpu_rpc_options options = GPU_RPC_DEFAULT_OPTIONS;
  options.opcodes = &opcode, options.opcode_count = 1;
  gpu_rpc_server *server = gpu_rpc_attach(module, &options);
  if (!server) return fprintf(stderr, "%s\n", gpu_rpc_error()), 2;

  int factor = atoi(argv[2]);
  CUresult result = cuLaunchKernel(kernel, 1, 1, 1, 4, 1, 1, 0, NULL, (void *[]){&factor}, NULL);
  if (result == CUDA_SUCCESS) result = cuCtxSynchronize();

  if (gpu_rpc_detach(server, NULL) == GPU_RPC_ABORTED) puts("the kernel aborted, and the host lives on");
  return result != CUDA_SUCCESS;
}
