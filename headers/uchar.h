#ifndef __LIBC_GPU_UCHAR_H
#define __LIBC_GPU_UCHAR_H

#include <__libc_gpu.h>

#if __LIBC_GPU_C23 && !defined(__cpp_char8_t)
typedef unsigned char char8_t;
#endif
#ifndef __cplusplus
typedef __CHAR16_TYPE__ char16_t;
typedef __CHAR32_TYPE__ char32_t;
#endif

/* From here to the end mark, `cargo xtask headers` writes. */
__LIBC_GPU_BEGIN

#ifndef __LIBC_GPU_HAS_mbstate_t
#define __LIBC_GPU_HAS_mbstate_t
typedef struct {
  unsigned __words[2];
} mbstate_t;
#endif
size_t mbrtoc16(char16_t *__unit, const char *__bytes, size_t __size, mbstate_t *__state);
size_t c16rtomb(char *__bytes, char16_t __unit, mbstate_t *__state);
size_t mbrtoc32(char32_t *__unit, const char *__bytes, size_t __size, mbstate_t *__state);
size_t c32rtomb(char *__bytes, char32_t __unit, mbstate_t *__state);

#if __LIBC_GPU_C23
size_t mbrtoc8(char8_t *__unit, const char *__bytes, size_t __size, mbstate_t *__state);
size_t c8rtomb(char *__bytes, char8_t __unit, mbstate_t *__state);
#endif

__LIBC_GPU_END
/* End of generated declarations. */

#endif
