#ifndef __LIBC_GPU_LOCALE_H
#define __LIBC_GPU_LOCALE_H

#include <__libc_gpu.h>

/* From here to the end mark, `cargo xtask headers` writes. */
__LIBC_GPU_BEGIN

#ifndef __LIBC_GPU_HAS_lconv
#define __LIBC_GPU_HAS_lconv
struct lconv {
  char *decimal_point;
  char *thousands_sep;
  char *grouping;
  char *int_curr_symbol;
  char *currency_symbol;
  char *mon_decimal_point;
  char *mon_thousands_sep;
  char *mon_grouping;
  char *positive_sign;
  char *negative_sign;
  char int_frac_digits;
  char frac_digits;
  char p_cs_precedes;
  char p_sep_by_space;
  char n_cs_precedes;
  char n_sep_by_space;
  char p_sign_posn;
  char n_sign_posn;
  char int_p_cs_precedes;
  char int_p_sep_by_space;
  char int_n_cs_precedes;
  char int_n_sep_by_space;
  char int_p_sign_posn;
  char int_n_sign_posn;
};
#endif
#define LC_CTYPE 0
#define LC_NUMERIC 1
#define LC_TIME 2
#define LC_COLLATE 3
#define LC_MONETARY 4
#define LC_MESSAGES 5
#define LC_PAPER 7
#define LC_NAME 8
#define LC_ADDRESS 9
#define LC_TELEPHONE 10
#define LC_MEASUREMENT 11
#define LC_IDENTIFICATION 12
#define LC_ALL 6
struct lconv *localeconv(void);
char *setlocale(int __category, const char *__name);

#if __LIBC_GPU_EXTENSIONS
#ifndef __LIBC_GPU_HAS_locale_t
#define __LIBC_GPU_HAS_locale_t
typedef void *locale_t;
#endif
#define LC_CTYPE_MASK 1
#define LC_NUMERIC_MASK 2
#define LC_TIME_MASK 4
#define LC_COLLATE_MASK 8
#define LC_MONETARY_MASK 16
#define LC_MESSAGES_MASK 32
#define LC_PAPER_MASK 128
#define LC_NAME_MASK 256
#define LC_ADDRESS_MASK 512
#define LC_TELEPHONE_MASK 1024
#define LC_MEASUREMENT_MASK 2048
#define LC_IDENTIFICATION_MASK 4096
#define LC_ALL_MASK 8127
locale_t newlocale(int __categories, const char *__name, locale_t __base);
locale_t duplocale(locale_t __locale);
void freelocale(locale_t __locale);
locale_t uselocale(locale_t __locale);
#endif

__LIBC_GPU_END
/* End of generated declarations. */

#if __LIBC_GPU_EXTENSIONS
#define LC_GLOBAL_LOCALE ((locale_t)-1)
#endif

#endif
