#ifndef __LIBC_GPU_SYS_WAIT_H
#define __LIBC_GPU_SYS_WAIT_H

#include <__libc_gpu.h>

/* For the result of `system`. */
#define WEXITSTATUS(status) (((status) >> 8) & 0xff)
#define WTERMSIG(status) ((status) & 0x7f)
#define WIFEXITED(status) (WTERMSIG(status) == 0)
#define WIFSIGNALED(status) (WTERMSIG(status) != 0 && WTERMSIG(status) != 0x7f)

#endif
