// Freeing a pointer that `malloc` did not return aborts with a message.
// @build -O2 -DPOINTER=&argc
// @build -O2 -DPOINTER=(char*)malloc(64)+16
// @unchecked it is the allocator that must notice
// @status SIGABRT
// @stderr free(): the pointer was never allocated
#include "heap.h"

int main(int argc, char **argv) { free(opaque(POINTER)); }
