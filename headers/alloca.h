#ifndef __LIBC_GPU_ALLOCA_H
#define __LIBC_GPU_ALLOCA_H

#include <__libc_gpu.h>

#define alloca(size) __builtin_alloca(size)

#endif
