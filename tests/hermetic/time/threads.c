// Many threads ask for the host's clock and zone at once.
// @run --blocks 2 --threads 64
// @protocols auto
// @env TZ=EST5EDT,M3.2.0,M11.1.0
// @native
// @any-order
#include <test.h>
#include <time.h>

int main(void) {
  time_t then = 1700000000 + 500000L * thread_id();
  struct tm date;
  localtime_r(&then, &date);
  printf("%d %d %s %d\n", date.tm_yday, date.tm_hour, date.tm_zone, time(NULL) > 1700000000);
  date.tm_isdst = 0;
  printf("%ld\n", mktime(&date));
  return 0;
}
