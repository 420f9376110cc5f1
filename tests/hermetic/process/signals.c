// `raise` runs handlers, which stay in place, and ignores what is to be ignored.
// @native
// @status SIGABRT
#include <errno.h>
#include <signal.h>
#include <test.h>

static volatile sig_atomic_t seen;
static void handler(int number) { seen += number; }

int main(void) {
  SHOW(signal(SIGINT, handler) == SIG_DFL);
  SHOW(raise(SIGINT) + raise(SIGINT));
  SHOW(seen);
  SHOW(signal(SIGINT, SIG_IGN) == handler);
  SHOW(raise(SIGINT) + raise(SIGCHLD) + raise(0));
  SHOW(seen);
  SHOW_ERRNO(signal(SIGKILL, handler) == SIG_ERR);
  SHOW_ERRNO(signal(-1, handler) == SIG_ERR);
  SHOW_ERRNO(raise(1000) != 0);
  SHOW(SIGABRT + SIGFPE * 100 + SIGILL * 10000 + SIGSEGV * 1000000L + SIGTERM * 100000000L);
  fflush(stdout);
  return raise(SIGABRT);
}
