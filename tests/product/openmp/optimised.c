// What the optimiser or the version 19 runtime would get wrong: output in a generic-mode region,
// dynamic schedules in both modes, and maths under -ffast-math.
#include <math.h>
#include <stdio.h>

int main(int argc, char **argv) {
#pragma omp target teams num_teams(1)
  {
    puts("before");
#pragma omp parallel
    ;
  }

  int sum = 0;
#pragma omp target parallel for schedule(dynamic) reduction(+ : sum)
  for (int i = 0; i < 300; i++) sum += i;

#pragma omp target
  {
#pragma omp parallel for schedule(guided) reduction(+ : sum) num_threads(64)
    for (int i = 0; i < 100; i++) sum += i;
    double whole, part = modf(argc + 0.5, &whole);
    printf("%d %g %g %.6f %.6f\n", sum, whole, part, sin(argc), exp(argc));
  }
}
