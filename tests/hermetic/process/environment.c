// Changing the environment, and running a command.
// @native
// @env KEPT=1
#include <errno.h>
#include <test.h>

extern char **environ;
static void show(const char *name) { printf("%s: %s\n", name, getenv(name) ?: "unset"); }

int main(void) {
  SHOW_ERRNO(setenv("A", "first", 0));
  const char *old = getenv("A");
  SHOW_ERRNO(setenv("A", "second", 0));
  show("A");
  SHOW_ERRNO(setenv("A", "third=3", 1));
  show("A"), puts(old);
  SHOW_ERRNO(setenv("B=", "x", 1));
  SHOW_ERRNO(setenv("", "x", 1));
  SHOW_ERRNO(unsetenv("=A"));
  static char entry[] = "OWN=a";
  SHOW_ERRNO(putenv(entry));
  entry[4] = 'b';
  show("OWN");
  for (int i = 0; i < 300; i++) {
    char name[16];
    sprintf(name, "N%d", i);
    setenv(name, name + 1, 1);
  }
  SHOW_ERRNO(unsetenv("A") + unsetenv("N7") + unsetenv("never set"));
  show("A"), show("N7"), show("N8"), show("N299"), show("KEPT"), show("");
  environ = NULL;
  show("KEPT");
  setenv("ONLY", "", 1);
  printf("%s %d\n", environ[0], environ[1] == NULL);

  fflush(stdout);
  int status = system("echo from the shell; exit 3");
  SHOW(WIFEXITED(status) * 100 + WEXITSTATUS(status));
  SHOW(system(NULL));
  return 0;
}
