// The program's locale, set by name or from the environment, and each thread's own.
// @run --blocks 3 --threads 40
// @protocols auto
// @env LC_ALL=
// @env LC_CTYPE=C.UTF-8
// @env LANG=POSIX
// @native
// @any-order
#include <test.h>
#include <errno.h>
#include <limits.h>
#include <locale.h>
#include <string.h>

__attribute__((constructor)) static void for_the_program(void) {
  char mixed[256];
  puts(setlocale(LC_ALL, NULL));
  puts(setlocale(LC_CTYPE, ""));
  puts(setlocale(LC_TIME, "C.UTF-8"));
  puts(strcpy(mixed, setlocale(LC_ALL, NULL)));
  puts(setlocale(LC_ALL, "C.UTF-8"));
  SHOW(setlocale(LC_ALL, "xx_YY") == NULL && setlocale(99, "C") == NULL);
  SHOW(strcmp(setlocale(LC_ALL, mixed), mixed));
  puts(setlocale(LC_NUMERIC, NULL));
  SHOW_ERRNO(newlocale(LC_ALL_MASK, "xx_YY", 0) == 0);
  SHOW_ERRNO(newlocale(1 << 20, "C", 0) == 0);
  struct lconv *conventions = localeconv();
  printf("[%s] [%s] [%s] %d\n", conventions->decimal_point, conventions->thousands_sep,
         conventions->negative_sign, conventions->int_n_sign_posn == CHAR_MAX);
}

int main(void) {
  unsigned id = thread_id();
  int starts_global = uselocale(0) == LC_GLOBAL_LOCALE;
  locale_t own = duplocale(LC_GLOBAL_LOCALE);
  own = newlocale(id % 2 ? LC_CTYPE_MASK : LC_TIME_MASK, "POSIX", own);
  if (id % 3) uselocale(own);
  int length = snprintf(NULL, 0, "%ls", L"€");
  int was_own = uselocale(LC_GLOBAL_LOCALE) == own;
  printf("%u: %d %d %d %zu\n", id, starts_global, length, was_own, MB_CUR_MAX);
  freelocale(own);
  return 0;
}
