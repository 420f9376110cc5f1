// The exit status is the OR over all threads, whatever parameters `main` has.
// @build -O0 -g
// @build -O1
// @run --blocks 3 --threads 40
// @protocols auto
// @status 37
#include <test.h>

int main(void) { return thread_id() == 0 ? 1 : thread_id() == 41 ? 4 : thread_id() == 119 ? 32 : 0; }
