// With an argument, every thread fails the assertion. Nothing else of the library is used.
#include <assert.h>

int main(int argc, char **argv) {
#pragma omp target teams distribute parallel for num_teams(2)
  for (int i = 0; i < 100; i++)
    assert(argc == 1);
}
