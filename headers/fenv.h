#ifndef __LIBC_GPU_FENV_H
#define __LIBC_GPU_FENV_H

#include <__libc_gpu.h>

/* From here to the end mark, `cargo xtask headers` writes. */
__LIBC_GPU_BEGIN

#ifndef __LIBC_GPU_HAS_fenv_t
#define __LIBC_GPU_HAS_fenv_t
typedef unsigned fenv_t;
#endif
#ifndef __LIBC_GPU_HAS_fexcept_t
#define __LIBC_GPU_HAS_fexcept_t
typedef unsigned fexcept_t;
#endif
#define FE_ALL_EXCEPT 0
#define FE_TONEAREST 0
int feclearexcept(int __exceptions);
int feraiseexcept(int __exceptions);
int fetestexcept(int __exceptions);
int fegetexceptflag(fexcept_t *__flags, int __exceptions);
int fesetexceptflag(const fexcept_t *__flags, int __exceptions);
int fegetround(void);
int fesetround(int __mode);
int fegetenv(fenv_t *__environment);
int feholdexcept(fenv_t *__environment);
int fesetenv(const fenv_t *__environment);
int feupdateenv(const fenv_t *__environment);

__LIBC_GPU_END
/* End of generated declarations. */

#define FE_DFL_ENV ((const fenv_t *)-1)

#endif
