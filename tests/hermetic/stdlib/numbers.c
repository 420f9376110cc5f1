// Each function that reads or writes a number, at its edges.
// @build -O2 -fno-builtin
// @protocols auto
// @native
#define _GNU_SOURCE
#include <test.h>
#include <errno.h>
#include <inttypes.h>
#include <locale.h>
#include <string.h>
#include <wchar.h>

#define READ(format, function, unit, literal, ...)                             \
  do {                                                                         \
    const unit *text = literal;                                                \
    unit *end = (unit *)text;                                                  \
    errno = 0;                                                                 \
    printf(#function " " format, function(text, &end, ##__VA_ARGS__));         \
    printf(", length %d, errno %d\n", (int)(end - text), errno);               \
  } while (0)

int main(void) {
  locale_t locale = newlocale(LC_ALL_MASK, "C", 0);
  READ("%ld", strtol, char, " \t-0x7fg", 0);
  READ("%ld", strtol, char, "0x", 16);
  READ("%ld", strtol, char, "1", 37);
  READ("%lld", strtoll, char, "-9223372036854775809", 10);
  READ("%lu", strtoul, char, "-1", 10);
  READ("%llu", strtoull, char, "3w5e11264sgsg", 36);
  READ("%jd", strtoimax, char, "-0777", 0);
  READ("%ju", strtoumax, char, "+", 0);
  READ("%ld", strtol_l, char, "-12x", 10, locale);
  READ("%lld", strtoll_l, char, "9223372036854775808", 10, locale);
  READ("%lu", strtoul_l, char, "9223372036854775808", 10, locale);
  READ("%llu", strtoull_l, char, "-2", 3, locale);
  SHOW(atoi(" 42x") + atol("-4294967296") + atoll("+7"));

  READ("%a", strtod, char, "2.2250738585072011e-308");
  READ("%a", strtod, char, "-1e309");
  READ("%a", strtod, char, "1e+");
  READ("%a", strtod, char, "-infinite");
  READ("%a", strtod, char, "nan(0x1)x");
  READ("%a", strtof, char, "1.00000005960464477539062500000000000000001");
  READ("%a", strtof, char, "0x1p-150");
  READ("%Lg", strtold, char, "0.375L");
  READ("%a", strtod_l, char, "0.1", locale);
  READ("%a", strtof_l, char, "0.1", locale);
  READ("%Lg", strtold_l, char, "-8", locale);
  printf("%a\n", atof(" 1e23"));

  // Half the smallest double, in all its digits, rounds to zero; anything more does not.
  static char half[1200];
  int length = sprintf(half, "%.1074f", 0x1p-1074), carry = 0;
  for (int i = 2; i < length; i++) {
    int digit = 10 * carry + half[i] - '0';
    half[i] = '0' + digit / 2, carry = digit % 2;
  }
  READ("%a", strtod, char, strcat(half, "5"));
  READ("%a", strtod, char, strcat(half, "00000000000000000000000000000000000001"));

  READ("%ld", wcstol, wchar_t, L"\u2003 5", 10);
  setlocale(LC_ALL, "C.UTF-8");
  READ("%ld", wcstol, wchar_t, L"\u2003 -5\u0135", 10);
  READ("%lld", wcstoll, wchar_t, L"0x8000000000000000", 0);
  READ("%lu", wcstoul, wchar_t, L"0x8000000000000000", 0);
  READ("%llu", wcstoull, wchar_t, L"z", 36);
  READ("%jd", wcstoimax, wchar_t, L"-11", 2);
  READ("%ju", wcstoumax, wchar_t, L"-11", 2);
  READ("%a", wcstod, wchar_t, L" 6.02214076e23/mol");
  READ("%a", wcstof, wchar_t, L"1e39");
  READ("%Lg", wcstold, wchar_t, L".5");

  char text[8];
  SHOW(strfromd(text, sizeof text, "%.10e", 0.1));
  puts(text);
  SHOW(strfromf(text, sizeof text, "%G", 1e-10f));
  puts(text);
  SHOW(strfroml(NULL, 0, "%f", 100));
  return 0;
}
