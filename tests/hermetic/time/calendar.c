// Dates in UTC, and in the zone that TZ names as the program changes it.
// @protocols auto
// @env TZ=Asia/Tokyo
// @native
// @tells-of-machine
#include <test.h>
#include <errno.h>
#include <limits.h>
#include <locale.h>
#include <time.h>
#include <wchar.h>

static void show(const struct tm *date) {
  char text[64];
  strftime(text, sizeof text, "%a %F %T %z %Z, day %j, %s", date);
  printf("%s, dst %d\n", text, date->tm_isdst);
}

static void in_zone(const char *zone) {
  setenv("TZ", zone, 1);
  tzset();
  printf("%s: %s %s %ld %d\n", zone, tzname[0], tzname[1], timezone, daylight);
  struct tm date;
  // 1975, either side of the start of New York's summer in 2024, and 2100.
  const time_t times[] = {170000000, 1710053999, 1710054000, 4118000000};
  for (int i = 0; i < 4; i++) show(localtime_r(&times[i], &date));
  // January, half past two on that night in March, and July, each of any kind of time.
  const int months[] = {0, 2, 6};
  for (int i = 0; i < 9; i++) {
    date = (struct tm){0, 30, 2, 10, months[i / 3], 124, .tm_isdst = i % 3 - 1};
    printf("%ld ", mktime(&date));
    show(&date);
  }
}

int main(void) {
  time_t time = 951782400, never = LONG_MAX;
  char line[26];
  struct tm *first = localtime(&time), kept = *first;
  show(first);
  printf("%s %s", tzname[0], ctime(&time));
  fputs(ctime_r(&time, line), stdout);
  fputs(asctime(gmtime(&time)), stdout);
  SHOW_ERRNO(gmtime(&never) == NULL);
  SHOW_ERRNO(localtime(&never) == NULL);
  SHOW_ERRNO(mktime(&(struct tm){.tm_year = INT_MAX, .tm_mon = 12, .tm_mday = 2}));
  SHOW_ERRNO(asctime_r(&(struct tm){.tm_year = 8100}, line) == NULL);
  fputs(asctime(&(struct tm){INT_MIN, INT_MIN, INT_MIN, INT_MIN, -1, INT_MIN, -1}), stdout);
  printf("%.0f %.0f\n", difftime(LONG_MIN, LONG_MAX), difftime(5, 2));

  struct tm loose = {.tm_year = 99, .tm_mon = 14, .tm_mday = 0, .tm_sec = -1};
  SHOW(strftime(line, sizeof line, "%Z", &loose));
  puts(line);
  SHOW(timegm(&loose));
  show(&loose);
  SHOW(strftime(line, 10, "%F", &loose));
  SHOW(strftime_l(line, 11, "%F", &loose, newlocale(LC_ALL_MASK, "C", 0)));
  wchar_t wide[32];
  SHOW(wcsftime(wide, 32, L"\u00e9 %A %-d", &loose));
  SHOW(wide[0]);
  printf("%ls\n", wide + 1);

  const char *zones[] = {"America/New_York", ":Europe/Dublin", "Australia/Lord_Howe",
                         "CET-1CEST,M3.5.0,M10.5.0/3", "<+0545>-5:45", "UTC0"};
  for (int i = 0; i < 6; i++) in_zone(zones[i]);
  // A name outlives its zone.
  puts(kept.tm_zone);

  // What names no zone is UTC, and does not make the host read without end.
  const char *nonsense[] = {"", "No/Such_Place", "/dev/zero", "/"};
  for (int i = 0; i < 4; i++) {
    setenv("TZ", nonsense[i], 1);
    SHOW(localtime(&time)->tm_gmtoff);
  }
  return 0;
}
