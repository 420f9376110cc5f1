#ifndef __LIBC_GPU_GPU_RPC_H
#define __LIBC_GPU_GPU_RPC_H

#include <__libc_gpu.h>

/* From here to the end mark, `cargo xtask headers` writes. */
__LIBC_GPU_BEGIN

unsigned long long rpc_host_call(void *__function, void *__data, size_t __size);
int gpu_rpc_call(unsigned short __number, const void *__request, size_t __request_size, void *__reply, size_t __reply_size);

__LIBC_GPU_END
/* End of generated declarations. */

#endif
