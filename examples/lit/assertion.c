// RUN: %cc %s -o %t
// RUN: not --crash %run -threads 64 %t 2>&1 | FileCheck %s
#include <assert.h>

int main(int argc, char **argv) {
  // CHECK: assertion.c:[[@LINE+1]]: Assertion failed: 'argc == 2'
  assert(argc == 2);
  // CHECK-NOT: Assertion
}
