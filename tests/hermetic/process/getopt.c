// Seeded command lines through `getopt` and `getopt_long`, and the messages of both.
// @native
// @protocols auto
#include <getopt.h>
#include <test.h>
#include <unistd.h>

static char *const WORDS[] = {"-a", "-ab", "-bvalue", "-b", "-c", "-cx", "-z", "-az", "-", "--", "file", "other",
                              "--all", "--al", "--bytes", "--by=3", "--colour", "--col=red", "--flag", "--flag=1",
                              "--nothing", "-:"};

static void parse(int argc, char **argv, const char *letters, int long_options) {
  int flag = 0, index = -1;
  const struct option table[] = {{"all", no_argument, 0, 'a'}, {"bytes", required_argument, 0, 'b'},
                                 {"colour", optional_argument, 0, 'c'}, {"flag", no_argument, &flag, 7},
                                 {"count", no_argument, 0, 'n'}, {0}};
  optind = 0;
  printf("%s:", letters);
  for (int c; (c = long_options ? getopt_long(argc, argv, letters, table, &index) : getopt(argc, argv, letters)) != -1;)
    printf(" %d(%s,%d,%d)", c, optarg ?: "", optind, c == '?' || c == ':' ? optopt : index);
  printf(" flag %d, from %d:", flag, optind);
  for (int i = 1; i < argc; i++) printf(" %s", argv[i]);
  puts("");
}

int main(void) {
  uint64_t seed = 1;
  for (int round = 0; round < 400; round++) {
    char *argv[9] = {"program"};
    int argc = 1 + next_random(&seed) % 8;
    for (int i = 1; i < argc; i++) argv[i] = WORDS[next_random(&seed) % (sizeof WORDS / sizeof *WORDS)];
    parse(argc, argv, (const char *[]){"ab:c::", ":ab:c::", "+ab:c::", "-ab:c::"}[round / 2 % 4], round % 2);
  }
  opterr = 0;
  parse(2, (char *[]){"program", "--co", NULL}, "a", 1);
  return 0;
}
