// `abort` runs the handler of SIGABRT, and loses nothing that a stream has accepted.
// @status SIGABRT
// @stdout before, handler\c
// @file log.txt kept
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

static void handler(int number) { fputs(", handler", stdout); }

int main(void) {
  signal(SIGABRT, handler);
  fputs("kept", fopen("log.txt", "w"));
  printf("before");
  abort();
}
