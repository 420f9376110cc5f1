#ifndef __LIBC_GPU_ASSERT_H
#define __LIBC_GPU_ASSERT_H

#include <__libc_gpu.h>

/* From here to the end mark, `cargo xtask headers` writes. */
__LIBC_GPU_BEGIN

void __assert_fail(const char *__expression, const char *__file, unsigned __line, const char *__function) __attribute__((__noreturn__));

__LIBC_GPU_END
/* End of generated declarations. */

#if defined(__STDC_VERSION__) && __STDC_VERSION__ >= 201112L && __STDC_VERSION__ <= 201710L
#define static_assert _Static_assert
#endif

#endif

/* Each inclusion looks at NDEBUG afresh. */
#undef assert
#ifdef NDEBUG
#define assert(...) ((void)0)
#else
#define assert(...) \
  ((__VA_ARGS__) ? (void)0 : __assert_fail(#__VA_ARGS__, __FILE__, __LINE__, __PRETTY_FUNCTION__))
#endif
