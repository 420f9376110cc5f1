// `main` gets its arguments and the loader's environment.
// @args one --threads -x
// @env COLOUR=green and blue
// @stdout 4 one --threads -x
// @stdout green and blue, 1 entry
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv, char **envp) {
  printf("%d %s %s %s\n", argc, argv[1], argv[2], argv[3]);
  int entries = 0;
  for (; *envp; envp++) entries += !strcmp(*envp, "COLOUR=green and blue");
  printf("%s, %d entry\n", getenv("COLOUR"), entries);
  return argv[argc] != NULL || getenv("COLOU") != NULL;
}
