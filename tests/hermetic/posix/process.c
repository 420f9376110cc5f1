// Commands, and what the host says of the process and the machine.
// @native
// @tells-of-machine
// @protocols auto
#include <dlfcn.h>
#include <errno.h>
#include <grp.h>
#include <pwd.h>
#include <string.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/times.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#include "test.h"

static char line[300];

static void commands(void) {
  mkdir("inside", 0777), chdir("inside"), setenv("WORD", "own", 1);
  FILE *from = popen("echo $WORD ${PWD##*/} $PPID; exit 3", "r");
  int parent = 0;
  SHOW(fscanf(from, "%20[a-z ]%d", line, &parent)), puts(line), SHOW(parent == getpid());
  SHOW(WEXITSTATUS(pclose(from)));
  chdir(".."), rmdir("inside");
  FILE *to = popen("tr a-z A-Z > loud", "w");
  fputs("quiet\n", to);
  SHOW(pclose(to)), SHOW(system("test $WORD = own"));
  SHOW_ERRNO(popen("true", "rw"));
}

static void accounts(void) {
  SHOW(getuid()), SHOW(geteuid()), SHOW(getgid()), SHOW(getegid()), SHOW(getppid() > 0);
  struct passwd *root = getpwuid(0), user, *found;
  printf("%s %s %s\n", root->pw_name, root->pw_dir, root->pw_shell);
  SHOW(getpwnam("root")->pw_uid), SHOW(getpwnam("no such user")), SHOW(getpwnam(""));
  SHOW(getpwuid_r(0, &user, line, sizeof line, &found)), SHOW(found == &user);
  SHOW(getpwuid_r(0, &user, line, 4, &found)), SHOW(found);
  struct group *group = getgrgid(0);
  puts(group->gr_name);
  for (char **member = group->gr_mem; *member; member++) puts(*member);
}

int main(void) {
  commands(), accounts();
  struct utsname names;
  SHOW(uname(&names)), printf("%s %s %s\n", names.sysname, names.release, names.machine);
  SHOW(gethostname(line, sizeof line)), SHOW(strcmp(line, names.nodename));
  struct rlimit files;
  SHOW(getrlimit(RLIMIT_NOFILE, &files)), SHOW(files.rlim_cur), SHOW(setrlimit(RLIMIT_NOFILE, &files));
  SHOW_ERRNO(getrlimit(99, &files));
  SHOW(sysconf(_SC_OPEN_MAX)), SHOW(sysconf(_SC_CLK_TCK)), SHOW(sysconf(_SC_NPROCESSORS_ONLN) > 0);
  SHOW_ERRNO(sysconf(-5));
  struct rusage usage;
  struct tms spent;
  SHOW(getrusage(RUSAGE_SELF, &usage)), SHOW(usage.ru_maxrss > 0), SHOW(times(&spent) != -1);
  SHOW(spent.tms_utime >= usage.ru_utime.tv_sec * 100);
  SHOW_ERRNO(getrusage(9, &usage));
  SHOW(getentropy(line, 32)), SHOW(getrandom(line + 32, 32, 0)), SHOW(!memcmp(line, line + 32, 32));
  SHOW_ERRNO(getentropy(line, 257));
  SHOW(dlerror()), SHOW(dlopen("./none.so", RTLD_NOW)), SHOW(strlen(dlerror()) > 10), SHOW(dlerror());
  return 0;
}
