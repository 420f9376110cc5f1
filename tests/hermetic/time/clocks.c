// The host's wall clock, and the GPU's counter.
// @protocols auto
// @native
#include <test.h>
#include <errno.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

static long nanoseconds(clockid_t clock) {
  struct timespec now;
  return clock_gettime(clock, &now) ? -1 : now.tv_sec * 1000000000 + now.tv_nsec;
}

int main(void) {
  // The time of a new file says independently what the host's clock shows.
  struct stat status;
  fclose(fopen("now", "w"));
  stat("now", &status);
  time_t copy, seconds = time(&copy);
  struct timespec precise;
  struct timeval coarse;
  SHOW(timespec_get(&precise, TIME_UTC));
  SHOW(gettimeofday(&coarse, NULL));
  SHOW(seconds == copy && labs(seconds - status.st_mtime) < 300);
  SHOW(precise.tv_sec >= seconds && precise.tv_sec - seconds < 300);
  long micro = coarse.tv_sec * 1000000 + coarse.tv_usec;
  SHOW(precise.tv_sec * 1000000 + precise.tv_nsec / 1000 <= micro);
  SHOW(micro <= nanoseconds(CLOCK_REALTIME) / 1000);

  long start = nanoseconds(CLOCK_MONOTONIC);
  SHOW(nanosleep(&(struct timespec){0, 3000000}, NULL));
  SHOW(nanoseconds(CLOCK_MONOTONIC) - start >= 3000000);
  SHOW(usleep(2000) + sleep(0));
  SHOW(nanoseconds(CLOCK_MONOTONIC) - start >= 5000000);

  clock_t before = clock();
  SHOW(before >= 0 && before < 300 * CLOCKS_PER_SEC);
  for (start = nanoseconds(CLOCK_PROCESS_CPUTIME_ID); clock() < before + 200;) {}
  SHOW(nanoseconds(CLOCK_PROCESS_CPUTIME_ID) / 1000 >= before + 200);

  SHOW(clock_getres(CLOCK_MONOTONIC, &precise) == 0 && precise.tv_nsec > 0 && !precise.tv_sec);
  SHOW(timespec_get(&precise, 99));
  SHOW_ERRNO(clock_gettime(99, &precise));
  SHOW_ERRNO(clock_getres(99, NULL));
  SHOW_ERRNO(nanosleep(&(struct timespec){0, 1000000000}, NULL));
  SHOW_ERRNO(nanosleep(&(struct timespec){-1, 0}, NULL));

  struct timeval early = {1, 900000}, late = {3, 200000};
  timersub(&late, &early, &coarse);
  printf("%ld %ld %d\n", coarse.tv_sec, coarse.tv_usec, timercmp(&early, &late, <));
  timeradd(&late, &early, &coarse);
  printf("%ld %ld\n", coarse.tv_sec, coarse.tv_usec);
  return 0;
}
