// Wide strings, and the classes and cases of their characters in both locales.
// @build -O2 -fno-builtin
// @protocols auto
// @native
#include <test.h>
#include <locale.h>
#include <wchar.h>
#include <wctype.h>

#define SIGN(...) SHOW(((__VA_ARGS__) > 0) - ((__VA_ARGS__) < 0))
#define PLACE(...) SHOW((found = __VA_ARGS__) ? found - text : -1)

static void show(const wchar_t *array) {
  for (int i = 0; i < 10; i++) printf("%x%c", array[i], i < 9 ? ' ' : '\n');
}

static void strings(void) {
  wchar_t text[10], *found, *rest;
  show(wmemset(text, L'😀', 10));
  show(wcscpy(text, L"aé"));
  show(wcscat(text, L"€"));
  show(wcsncat(text, L"xyz", 2));
  show(wcsncpy(text + 5, L"é", 3) - 5);
  show(wcsncpy(text, L"long", 2));
  show(wmemmove(text + 1, text, 6) - 1);
  show(wmemcpy(text, L"ab€ab€c", 8));
  SHOW(wcslen(text) + 10 * wcsnlen(text, 3) + 100 * wcsnlen(text, 9));
  PLACE(wcschr(text, L'€'));
  PLACE(wcschr(text, 0));
  PLACE(wcschr(text, L'€' & 0xFF));
  PLACE(wcsrchr(text, L'€'));
  PLACE(wmemchr(text, L'c', 6));
  PLACE(wmemchr(text, 0, 10));
  PLACE(wcsstr(text, L"b€c"));
  PLACE(wcsstr(text, L"€cd"));
  PLACE(wcsstr(text, L""));
  PLACE(wcspbrk(text, L"c€"));
  PLACE(wcspbrk(text, L"z"));
  SHOW(wcsspn(text, L"ba") + 10 * wcscspn(text, L"c"));
  SIGN(wcscmp(L"é", L"z"));
  SIGN(wcscmp(L"ab", L"abc"));
  SIGN(wcscmp((wchar_t[]){-1, 0}, L""));
  SIGN(wcsncmp(L"abc", L"abd", 2));
  SIGN(wmemcmp(L"a\0b", L"a\0c", 3));
  SIGN(wcscoll(L"Z", L"a"));
  SIGN(wcscasecmp(L"ÉtÉ", L"été"));
  SIGN(wcsncasecmp(L"Éb", L"éA", 2));
  SHOW(wcsxfrm(NULL, L"key", 0) + wcsxfrm(text, L"key", 4));
  show(text);

  wchar_t *copy = wcsdup(L",,un, deux€,");
  for (found = wcstok(copy, L", ", &rest); found; found = wcstok(NULL, L", ", &rest)) printf("[%ls]", found);
  SHOW(wcstok(NULL, L",", &rest) == NULL);
  free(copy);
}

static void classes(void) {
  const char *names[] = {"alnum", "alpha", "blank", "cntrl", "digit", "graph",
                         "lower", "print", "punct", "space", "upper", "xdigit"};
  const wchar_t *samples = L"\t\n 7fZ_\x7f\x85\xa0éßÿİǅΣ\x378٣ᾀ\x2003\x2028€中𐐀😀\x110000";
  for (const wchar_t *next = samples; *next; next++) {
    wint_t c = *next;
    int direct[] = {iswalnum(c), iswalpha(c), iswblank(c), iswcntrl(c), iswdigit(c), iswgraph(c),
                    iswlower(c), iswprint(c), iswpunct(c), iswspace(c), iswupper(c), iswxdigit(c)};
    char marks[13] = "";
    for (int i = 0; i < 12; i++) marks[i] = '0' + !!direct[i] + 2 * !!iswctype(c, wctype(names[i]));
    printf("%x %s %x %x %x %x\n", c, marks, towlower(c), towupper(c), towctrans(c, wctrans("tolower")),
           towctrans(c, wctrans("toupper")));
  }
  SHOW(!wctype("other") && !wctrans("other") && !iswalpha(WEOF) && towupper(WEOF) == WEOF);
}

int main(void) {
  classes();
  locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", 0);
  SHOW(iswalpha_l(L'é', utf8) != 0 && towupper_l(L'é', utf8) == L'É');
  setlocale(LC_ALL, "C.UTF-8");
  classes();
  strings();
  return 0;
}
