// A character that the locale lacks is an error, where glibc would write a question mark.
// @protocols auto
// @stdout caf
// @stdout -1 1 1
#include <errno.h>
#include <stdio.h>
#include <wchar.h>

int main(void) {
  int result = fputws(L"café au lait", stdout);
  printf("\n%d %d %d\n", result, errno == EILSEQ, ferror(stdout) != 0);
}
