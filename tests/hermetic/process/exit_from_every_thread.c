// Many threads call `exit` on different paths. The handler runs once, and may itself call `exit`.
// @run --blocks 3 --threads 70
// @status 9
// @stdout handler
#include <test.h>

static void handler(void) { puts("handler"), exit(9); }
__attribute__((constructor)) static void begin(void) { atexit(handler); }

int main(void) {
  if (thread_id() % 3 == 1) exit(1);
  if (thread_id() % 3 == 2) exit(2);
  return 0;
}
