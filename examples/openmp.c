// Target regions that share a file and a block of the heap.
// gpu-cc -fopenmp --offload-arch=sm_90 -O2 openmp.c -o openmp
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

#pragma omp begin declare target
static FILE *file;
static long *squares;
#pragma omp end declare target

int main(void) {
#pragma omp target
  {
    file = fopen("squares.txt", "w");
    squares = malloc(100 * sizeof *squares);
    assert(file && squares);
  }
#pragma omp target teams distribute parallel for
  for (int i = 0; i < 100; i++) {
    long *square = malloc(sizeof *square);
    squares[i] = *square = (long)i * i;
    fprintf(file, "%d %ld\n", i, *square);
    if (i % 50 == 0) printf("row %d\n", i);
    free(square);
  }
#pragma omp target
  printf("the last is %ld\n", squares[99]);
}
