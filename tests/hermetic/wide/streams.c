// Wide input and output, formatted and not. The byte functions report on standard error.
// @native
// @stdin é 12€ rest
#include <test.h>
#include <errno.h>
#include <locale.h>
#include <wchar.h>

#define printf(...) fprintf(stderr, __VA_ARGS__)

static void in_memory(void) {
  wchar_t text[32];
  char narrow[8];
  double real = 0;
  int count = 0;
  SHOW(swprintf(text, 32, L"%-4ls|%3s|%lc%c|%#x|%.2f%n", L"é€", "😀", L'ß', 'z', 255, 0.125, &count));
  printf("%ls %d\n", text, count);
  SHOW(swprintf(text, 4, L"%d", 123));
  SHOW(swprintf(text, 4, L"%d", 1234));
  SHOW(swprintf(text, 0, L""));
  SHOW_ERRNO(swprintf(text, 32, L"%s", "\xFF"));
  SHOW(swscanf(L"\u2003αβγδ=€ 1.5", L" %l[α-γ]δ=%s%lf%n", text, narrow, &real, &count));
  printf("%ls %s %g %d\n", text, narrow, real, count);
}

static void in_a_file(void) {
  wchar_t line[8];
  int number = 0;
  FILE *file = fopen("text", "w+");
  SHOW(fwide(file, 0));
  SHOW(fputws(L"aé€😀\n", file) >= 0);
  SHOW(fwide(file, -1) > 0);
  SHOW(fputwc(L'€', file) + putwc(L'\n', file));
  SHOW(fwprintf(file, L"%300lsé42é", L"far"));
  rewind(file);
  SHOW(fgetwc(file) + getwc(file));
  SHOW(ungetwc(L'😀', file));
  SHOW(ungetwc(WEOF, file) == WEOF);
  printf("[%ls]", fgetws(line, 3, file));
  printf("[%ls]", fgetws(line, 8, file));
  SHOW(fwscanf(file, L"€ faré%d", &number));
  SHOW(number + fgetwc(file));
  SHOW(fgetws(line, 8, file) == NULL && feof(file));
  fclose(file);

  file = fopen("broken", "w");
  fputs("\xC3(", file);
  SHOW(fwide(file, 1) < 0);
  SHOW(fwide(freopen("broken", "r", file), 0));
  SHOW_ERRNO(fgetwc(file) == WEOF);
  SHOW(ferror(file) != 0);
  fclose(file);
}

int main(void) {
  setlocale(LC_ALL, "C.UTF-8");
  in_memory();
  in_a_file();
  int number = 0;
  wint_t first = getwchar();
  SHOW(wscanf(L"%d", &number));
  putwchar(first);
  SHOW(wprintf(L"%5d%lc%200s\n", number, getwchar(), "é"));
  return 0;
}
