#ifndef __LIBC_GPU_MATH_H
#define __LIBC_GPU_MATH_H

#include <__libc_gpu.h>

/* From here to the end mark, `cargo xtask headers` writes. */
__LIBC_GPU_BEGIN

double sin(double __x);
double fmod(double __x, double __y);

__LIBC_GPU_END
/* End of generated declarations. */

#endif
