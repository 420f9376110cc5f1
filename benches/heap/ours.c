// The steps, with libc-gpu's allocator.
#include <stdlib.h>

#define ALLOCATE malloc
#define RELEASE free
#include "steps.h"

int main(void) {}
