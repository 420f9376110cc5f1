// Tries the C interface of the server on the module of kernels.c, on two devices.
#include <assert.h>
#include <cuda.h>
#include <fcntl.h>
#include <gpu_rpc_host.h>
#include <string.h>
#include <unistd.h>

static const char *image;

static CUmodule load(CUcontext *context, int device) {
  CUmodule module;
  assert(!cuDevicePrimaryCtxRetain(context, device) && !cuCtxSetCurrent(*context));
  assert(!cuModuleLoad(&module, image));
  return module;
}

static CUresult launch(CUmodule module, const char *name, long word) {
  CUfunction kernel;
  assert(!cuModuleGetFunction(&kernel, module, name));
  assert(!cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, NULL, (void *[]){&word}, NULL));
  return cuCtxSynchronize();
}

static void answer(void *context, const void *request, void *reply) { *(int *)reply = *(int *)context; }
static unsigned long long twice_the_last(void *numbers) { return 2 * ((long *)numbers)[19]; }

int main(int argc, char **argv) {
  image = argv[1];
  CUcontext contexts[2];
  CUmodule modules[2];
  gpu_rpc_server *servers[2];
  int seventy = 70, status, ends[2];
  gpu_rpc_opcode opcode = {7, 0, sizeof(int), answer, &seventy};
  assert(!cuInit(0));
  for (int device = 0; device < 2; device++) {
    int file = creat(device ? "1" : "0", 0600);
    modules[device] = load(&contexts[device], device);
    servers[device] = gpu_rpc_attach(modules[device], &(gpu_rpc_options){{0, file, 2}, device, &opcode, 1});
    assert(servers[device] && !close(file));
  }
  assert(!gpu_rpc_attach(modules[1], NULL) && strstr(gpu_rpc_error(), "has a server already"));
  assert(!gpu_rpc_attach(modules[1], &(gpu_rpc_options){{0, 999, 2}}) && strstr(gpu_rpc_error(), "999"));

  // A second module in the same context, whose reader has gone. SIGPIPE would end this program.
  CUmodule other = load(&contexts[1], 1);
  assert(!pipe(ends) && !close(ends[0]));
  gpu_rpc_server *server = gpu_rpc_attach(other, &(gpu_rpc_options){{0, ends[1], 2}});
  assert(!launch(other, "write_to_closed_pipe", 0) && !launch(other, "keep_file", 0));
  assert(gpu_rpc_detach(server, NULL) == GPU_RPC_NOT_STOPPED);

  // A stream of its first server reaches no file of its second.
  server = gpu_rpc_attach(other, NULL);
  assert(!launch(other, "use_kept_file", 0) && gpu_rpc_detach(server, NULL) == GPU_RPC_NOT_STOPPED);

  for (int device = 0; device < 2; device++) {
    assert(!cuCtxSetCurrent(contexts[device]));
    assert(!launch(modules[device], "greet", device) && !launch(modules[device], "call_opcodes", 0));
    assert(launch(modules[device], "call_host", (long)twice_the_last) == CUDA_ERROR_LAUNCH_FAILED);
    assert(cuCtxSynchronize() == CUDA_ERROR_LAUNCH_FAILED);
  }
  assert(gpu_rpc_detach(servers[0], &status) == GPU_RPC_BAD_REQUEST && strstr(gpu_rpc_error(), "not allowed"));
  assert(gpu_rpc_detach(servers[1], &status) == GPU_RPC_EXITED && status == 42);

  assert(!gpu_rpc_attach(modules[1], NULL) && strstr(gpu_rpc_error(), "cannot look up"));

  // A new context works.
  assert(!cuDevicePrimaryCtxReset(1));
  other = load(&contexts[1], 1);
  server = gpu_rpc_attach(other, NULL);
  assert(!launch(other, "greet", 2) && gpu_rpc_detach(server, NULL) == GPU_RPC_NOT_STOPPED);
}
