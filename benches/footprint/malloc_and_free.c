#include <stdlib.h>

int main(int argc, char **argv) {
  void *volatile block = malloc(64 * argc);
  free(block);
}
