// However many threads fail an assertion, there is one message, and then SIGABRT.
// @build -O0
// @build -O2
// @run --blocks 4 --threads 64
// @status SIGABRT
// @stderr assert_fails_once.c:11: Assertion failed: 'argc > 5' in function: 'int main(int, char **)'
#include <assert.h>

int main(int argc, char **argv) {
  assert(argv[0] && !argv[argc]);
  assert(argc > 5);
}
