#ifndef __LIBC_GPU_MALLOC_H
#define __LIBC_GPU_MALLOC_H

#include <__libc_gpu.h>

/* Sets the size of the heap for hosts that hand over none, such as LLVM's. Write it once in the
 * program, outside any function: `LIBC_GPU_HEAP_ARENA(256 << 20);` */
#define LIBC_GPU_HEAP_ARENA(bytes)                          \
  unsigned char __libc_gpu_arena[(bytes) > 0 ? (bytes) : 1]; \
  size_t __libc_gpu_arena_size = (bytes)

__LIBC_GPU_BEGIN
extern unsigned char __libc_gpu_arena[];
extern size_t __libc_gpu_arena_size;
__LIBC_GPU_END

/* From here to the end mark, `cargo xtask headers` writes. */
__LIBC_GPU_BEGIN

void *memalign(size_t __alignment, size_t __size);
size_t malloc_usable_size(void *__block);
void *calloc(size_t __count, size_t __size);
void free(void *__block);
void *malloc(size_t __size);
void *realloc(void *__block, size_t __size);
void *reallocarray(void *__block, size_t __count, size_t __size);

__LIBC_GPU_END
/* End of generated declarations. */

#endif
