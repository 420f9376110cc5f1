// The scanf family on strings, files and standard input.
// @build -O2 -fno-builtin
// @native
// @stdin 12 apples,3.5e2
// @stdin last
#include <test.h>
#include <errno.h>
#include <locale.h>
#include <stdarg.h>
#include <wchar.h>

// Takes an `int` first, so that the list no longer starts at a multiple of 8.
static int scan_after(const char *format, ...) {
  va_list list;
  va_start(list, format);
  int skipped = va_arg(list, int);
  int count = vsscanf(&"xx7 8"[skipped], format, list);
  va_end(list);
  return count;
}

static void strings(void) {
  signed char tiny[2] = {1, 1};
  short small[2] = {1, 1};
  int a = 0, b = 0;
  long large = 0;
  float single = 0;
  double real = 0;
  long double longest = 0;
  void *pointer = NULL;
  char word[16] = "", rest[16] = "...............", *heap = NULL;

  SHOW(sscanf("-129 0x12345 017 -9223372036854775808", "%hhd%hi%i%ld", tiny, small, &a, &large));
  printf("%d %d %d %d %d %ld\n", tiny[0], tiny[1], small[0], small[1], a, large);
  SHOW(sscanf("0.1 -0x1.8p-3 2.5e2 0xbeef", "%f%lg%Le%p", &single, &real, &longest, &pointer));
  printf("%a %a %Lg %p\n", single, real, longest, pointer);
  SHOW(sscanf("key-1 = a b;", "%15[a-z0-9-] =%3c%n", word, rest, &a));
  printf("[%s] [%s] %d\n", word, rest, a);
  SHOW(sscanf("1 2 3%", "%2$d %*d %1$d%%", &a, &b));
  SHOW(10 * a + b);
  SHOW(scan_after("%d %d", 2, &a, &b));
  SHOW(10 * a + b);
  SHOW(sscanf("a word that is longer than the first block of the heap;", "%m[^;]", &heap));
  puts(heap);
  free(heap);

  SHOW(sscanf("", "%d", &a));
  SHOW(sscanf("x", "%d", &a));
  SHOW_ERRNO(sscanf("99999999999999999999", "%ld", &large));
  SHOW_ERRNO(sscanf("1e999", "%lf", &real));

  wchar_t wide[4] = L"";
  setlocale(LC_ALL, "C.UTF-8");
  SHOW(sscanf("é€😀z", "%3ls%s", wide, word));
  printf("%ls %s\n", wide, word);
}

static void streams(void) {
  int count = 0;
  double price = 0;
  char word[16] = "";
  SHOW(scanf("%d %15[^,],%lf", &count, word, &price));
  printf("%d %s %g\n", count, word, price);
  SHOW(getchar());
  SHOW(scanf("%d", &count));
  SHOW(scanf("%s", word));
  SHOW(scanf("%s", word));
  SHOW(feof(stdin) != 0);

  // More than a buffer holds, so that some number straddles two.
  FILE *file = fopen("numbers", "w+");
  for (int i = 0; i < 1200; i++) fprintf(file, "%*d", 8 + i % 13, i * i);
  fputs("x", file);
  rewind(file);
  ungetc('7', file);
  long sum = 0;
  while (fscanf(file, "%d", &count) == 1) sum += count;
  SHOW(sum);
  SHOW(ftell(file));
  SHOW(fgetc(file));
  fclose(file);

  file = fopen("numbers", "w");
  SHOW_ERRNO(fscanf(file, "%d", &count));
  fclose(file);
}

int main(void) {
  strings();
  streams();
  return 0;
}
