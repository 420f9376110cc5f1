// RUN: %cc %s -o %t
// RUN: %run -blocks 2 -threads 3 %t world | FileCheck %s
// CHECK-COUNT-6: hello, world
// CHECK-NOT: hello
#include <stdio.h>

int main(int argc, char **argv) { printf("hello, %s\n", argv[1]); }
