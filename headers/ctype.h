#ifndef __LIBC_GPU_CTYPE_H
#define __LIBC_GPU_CTYPE_H

#include <__libc_gpu.h>

/* From here to the end mark, `cargo xtask headers` writes. */
__LIBC_GPU_BEGIN

int isalnum(int __c);
int isalpha(int __c);
int isblank(int __c);
int iscntrl(int __c);
int isdigit(int __c);
int isgraph(int __c);
int islower(int __c);
int isprint(int __c);
int ispunct(int __c);
int isspace(int __c);
int isupper(int __c);
int isxdigit(int __c);
int tolower(int __c);
int toupper(int __c);

#if __LIBC_GPU_EXTENSIONS
#ifndef __LIBC_GPU_HAS_locale_t
#define __LIBC_GPU_HAS_locale_t
typedef void *locale_t;
#endif
int isalnum_l(int __character, locale_t __locale);
int isalpha_l(int __character, locale_t __locale);
int isblank_l(int __character, locale_t __locale);
int iscntrl_l(int __character, locale_t __locale);
int isdigit_l(int __character, locale_t __locale);
int isgraph_l(int __character, locale_t __locale);
int islower_l(int __character, locale_t __locale);
int isprint_l(int __character, locale_t __locale);
int ispunct_l(int __character, locale_t __locale);
int isspace_l(int __character, locale_t __locale);
int isupper_l(int __character, locale_t __locale);
int isxdigit_l(int __character, locale_t __locale);
int tolower_l(int __character, locale_t __locale);
int toupper_l(int __character, locale_t __locale);
int isascii(int __character);
int toascii(int __character);
#endif

__LIBC_GPU_END
/* End of generated declarations. */

#endif
