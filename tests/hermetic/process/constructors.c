// Constructors run by priority before `main`, and destructors in reverse after the exit handlers.
// @build -O0
// @build -O2
// @native
#include <stdio.h>
#include <stdlib.h>

static void handler(void) { puts("handler"); }

__attribute__((constructor)) static void plain(void) { puts("constructor"), atexit(handler); }
__attribute__((constructor(1000))) static void second(void) { puts("constructor 1000"); }
__attribute__((constructor(200))) static void first(void) { puts("constructor 200"); }
__attribute__((destructor(200))) static void last(void) { puts("destructor 200"); }
__attribute__((destructor)) static void undo(void) { puts("destructor"); }
__attribute__((destructor(1000))) static void middle(void) { puts("destructor 1000"); }

int main(void) { puts("main"); }
