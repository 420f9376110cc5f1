#ifndef __LIBC_GPU_WCTYPE_H
#define __LIBC_GPU_WCTYPE_H

#include <__libc_gpu.h>

/* From here to the end mark, `cargo xtask headers` writes. */
__LIBC_GPU_BEGIN

#ifndef __LIBC_GPU_HAS_wctype_t
#define __LIBC_GPU_HAS_wctype_t
typedef unsigned long wctype_t;
#endif
#ifndef __LIBC_GPU_HAS_wctrans_t
#define __LIBC_GPU_HAS_wctrans_t
typedef unsigned long wctrans_t;
#endif
#ifndef __LIBC_GPU_HAS_wint_t
#define __LIBC_GPU_HAS_wint_t
typedef int wint_t;
#endif
#define WEOF (-1)
int iswalnum(wint_t __wide);
int iswalpha(wint_t __wide);
int iswblank(wint_t __wide);
int iswcntrl(wint_t __wide);
int iswdigit(wint_t __wide);
int iswgraph(wint_t __wide);
int iswlower(wint_t __wide);
int iswprint(wint_t __wide);
int iswpunct(wint_t __wide);
int iswspace(wint_t __wide);
int iswupper(wint_t __wide);
int iswxdigit(wint_t __wide);
wint_t towlower(wint_t __wide);
wint_t towupper(wint_t __wide);
wint_t towctrans(wint_t __wide, wctrans_t __mapping);
int iswctype(wint_t __wide, wctype_t __class);
wctype_t wctype(const char *__name);
wctrans_t wctrans(const char *__name);

#if __LIBC_GPU_EXTENSIONS
#ifndef __LIBC_GPU_HAS_locale_t
#define __LIBC_GPU_HAS_locale_t
typedef void *locale_t;
#endif
int iswalnum_l(wint_t __wide, locale_t __locale);
int iswalpha_l(wint_t __wide, locale_t __locale);
int iswblank_l(wint_t __wide, locale_t __locale);
int iswcntrl_l(wint_t __wide, locale_t __locale);
int iswdigit_l(wint_t __wide, locale_t __locale);
int iswgraph_l(wint_t __wide, locale_t __locale);
int iswlower_l(wint_t __wide, locale_t __locale);
int iswprint_l(wint_t __wide, locale_t __locale);
int iswpunct_l(wint_t __wide, locale_t __locale);
int iswspace_l(wint_t __wide, locale_t __locale);
int iswupper_l(wint_t __wide, locale_t __locale);
int iswxdigit_l(wint_t __wide, locale_t __locale);
wint_t towlower_l(wint_t __wide, locale_t __locale);
wint_t towupper_l(wint_t __wide, locale_t __locale);
wint_t towctrans_l(wint_t __wide, wctrans_t __mapping, locale_t __locale);
int iswctype_l(wint_t __wide, wctype_t __class, locale_t __locale);
wctype_t wctype_l(const char *__name, locale_t __locale);
wctrans_t wctrans_l(const char *__name, locale_t __locale);
#endif

__LIBC_GPU_END
/* End of generated declarations. */

#endif
