// A stock server has no clock and no zones: the first fails, and local time is UTC.
// @protocols llvm
// @env TZ=Asia/Tokyo
// @stdout -1 1 0
// @stdout 2000-02-29 00:00 UTC 951782400 UTC
// @stdout 1
#include <errno.h>
#include <stdio.h>
#include <time.h>

int main(void) {
  struct timespec now;
  time_t seconds = time(NULL);
  printf("%ld %d %d\n", seconds, errno == ENOSYS, timespec_get(&now, TIME_UTC));

  char text[32];
  struct tm *date = localtime(&(time_t){951782400});
  strftime(text, sizeof text, "%F %R %Z", date);
  printf("%s %ld %s\n", text, mktime(date), tzname[0]);

  clock_t start = clock();
  nanosleep(&(struct timespec){0, 1000000}, NULL);
  printf("%d\n", clock() - start >= 1000);
}
