// Conversions between multibyte and wide text, whole and in pieces, in both locales.
// @build -O2 -fno-builtin
// @protocols auto
// @native
#define _GNU_SOURCE
#include <test.h>
#include <errno.h>
#include <locale.h>
#include <string.h>
#include <uchar.h>
#include <wchar.h>

static void characters(void) {
  char bytes[16] = "";
  wchar_t wide = 0;
  mbstate_t state = {0};
  SHOW(MB_CUR_MAX);
  SHOW(btowc('a') + (btowc(0xE9) == WEOF) + (btowc(EOF) == WEOF) + wctob(L'é') + wctob(L'z'));
  SHOW_ERRNO(mblen("€", 3));
  SHOW(mblen("", 1) + mblen(NULL, 0) + wctomb(NULL, 0));
  SHOW_ERRNO(mbtowc(&wide, "éx", 3));
  SHOW(wide);
  SHOW_ERRNO(wctomb(bytes, L'€'));
  SHOW_ERRNO(wcrtomb(bytes + 3, 0xD800, &state));
  SHOW(wcrtomb(NULL, L'€', &state));
  puts(bytes);
  SHOW_ERRNO(mbrtowc(&wide, "\xF0\x9F", 2, &state));
  SHOW(mbsinit(&state) != 0);
  SHOW_ERRNO(mbrtowc(&wide, "\x98\x80!", 3, &state));
  SHOW(wide + (mbsinit(&state) != 0));
  // Each of these has a state of its own.
  SHOW(mbrlen("\xE2", 1, NULL));
  SHOW(mbrtowc(NULL, "a", 1, NULL));
  SHOW(mbrlen("\x82\xAC", 2, NULL));
  SHOW_ERRNO(mbrtowc(&wide, "\xC3(", 2, &state));
  SHOW(mbtowc(&wide, "€", 2));
}

static void strings(void) {
  const char *const text = "aé€😀", *from = text;
  const wchar_t *const wide_text = L"aé€😀", *wide_from = wide_text;
  wchar_t wide[8] = L"";
  char bytes[16] = "";
  mbstate_t state = {0};
  SHOW(mbsrtowcs(NULL, &from, 0, &state));
  SHOW(mbsrtowcs(wide, &from, 2, &state));
  SHOW(from - text);
  SHOW(mbsnrtowcs(wide + 2, &from, 5, 6, &state));
  SHOW(from - text);
  SHOW(mbsrtowcs(wide + 3, &from, 5, &state));
  SHOW(from == NULL && wcscmp(wide, wide_text) == 0);
  from = "a\xFF";
  SHOW_ERRNO(mbsrtowcs(wide, &from, 8, &state));
  SHOW(*from);

  SHOW(wcsrtombs(NULL, &wide_from, 0, NULL));
  SHOW(wcsrtombs(bytes, &wide_from, 5, NULL));
  SHOW(wide_from - wide_text);
  SHOW(wcsnrtombs(bytes + 3, &wide_from, 1, 13, NULL));
  SHOW(wcsrtombs(bytes + 6, &wide_from, 5, NULL));
  SHOW(wide_from == NULL && strcmp(bytes, text) == 0);
  SHOW(mbstowcs(NULL, text, 0) + 10 * mbstowcs(wide, text, 3));
  SHOW(wcstombs(NULL, wide_text, 0) + 100 * wcstombs(bytes, wide_text, 9));
  SHOW_ERRNO(wcstombs(bytes, (wchar_t[]){'a', 0xDC00, 0}, 16));
}

// Decodes a text into code units, and encodes those again.
#define THERE_AND_BACK(type, decode, encode)                                  \
  do {                                                                        \
    const char *from = "aé€😀";                                               \
    char back[16] = "", *to = back;                                           \
    mbstate_t in = {0}, out = {0};                                            \
    type unit;                                                                \
    for (long taken; (taken = decode(&unit, from, 4, &in));) {                \
      long given = encode(to, unit, &out);                                    \
      printf("%x:%ld:%ld ", (unsigned)unit, taken, given);                    \
      from += taken > 0 ? taken : 0, to += given;                             \
    }                                                                         \
    puts(back);                                                               \
  } while (0)

int main(void) {
  characters();
  setlocale(LC_ALL, "C.UTF-8");
  characters();
  strings();
  THERE_AND_BACK(char8_t, mbrtoc8, c8rtomb);
  THERE_AND_BACK(char16_t, mbrtoc16, c16rtomb);
  THERE_AND_BACK(char32_t, mbrtoc32, c32rtomb);
  return 0;
}
