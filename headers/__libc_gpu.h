/* What every header of libc-gpu needs. Programs do not include this one. */
#ifndef __LIBC_GPU_H
#define __LIBC_GPU_H

#if !defined(__NVPTX__) && !defined(__AMDGPU__)
#error "these are the headers of libc-gpu, which is for NVPTX and AMDGPU: compile with gpu-cc"
#endif

#define __LIBC_GPU__ 1

#define __need_NULL
#define __need_size_t
#define __need_wchar_t
#include <stddef.h>

/* As with glibc, -std=c99 and the like leave every name but ISO C's to the program. */
#if !defined(__STRICT_ANSI__) || defined(__cplusplus) || defined(_POSIX_C_SOURCE) || \
    defined(_XOPEN_SOURCE) || defined(_DEFAULT_SOURCE) || defined(_GNU_SOURCE)
#define __LIBC_GPU_EXTENSIONS 1
#else
#define __LIBC_GPU_EXTENSIONS 0
#endif

#if __LIBC_GPU_EXTENSIONS || (defined(__STDC_VERSION__) && __STDC_VERSION__ > 201710L)
#define __LIBC_GPU_C23 1
#else
#define __LIBC_GPU_C23 0
#endif

/* In C23, strtol and scanf's %i read 0b1 as binary. As with glibc, those are other functions. */
#if defined(__STDC_VERSION__) && __STDC_VERSION__ > 201710L
#define __LIBC_GPU_BINARY_PREFIX 1
#else
#define __LIBC_GPU_BINARY_PREFIX 0
#endif

#if defined(__CUDA__)
/* In CUDA a name is the host's unless it says otherwise. */
#define __LIBC_GPU_BEGIN extern "C" { _Pragma("clang attribute push(__attribute__((device)), apply_to = any(function, variable(is_global)))")
#define __LIBC_GPU_END _Pragma("clang attribute pop") }
#define __LIBC_GPU_BOOL bool
#elif defined(__cplusplus)
#define __LIBC_GPU_BEGIN extern "C" {
#define __LIBC_GPU_END }
#define __LIBC_GPU_BOOL bool
#else
#define __LIBC_GPU_BEGIN
#define __LIBC_GPU_END
#define __LIBC_GPU_BOOL _Bool
#endif

#define __LIBC_GPU_FORMAT(family, format, first) __attribute__((__format__(family, format, first)))

/* Sends calls that pass no float to a smaller twin. Unoptimised code would be changed only while
 * linking, when the twin may already have been dropped. For AMD, the link looks again after it has
 * packed the arguments, and would see no float in any call. */
#if defined(__OPTIMIZE__) && defined(__NVPTX__) && __has_attribute(__modular_format__)
#define __LIBC_GPU_MODULAR(name) \
  __attribute__((__modular_format__(__##name##_without_floats, "__printf", "float")))
#else
#define __LIBC_GPU_MODULAR(name)
#endif

#endif
