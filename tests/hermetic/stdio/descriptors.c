// POSIX's calls on descriptors and paths.
// @native
// @protocols auto
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <test.h>
#include <unistd.h>

int main(void) {
  char text[16] = "";
  struct stat status, same;
  SHOW_ERRNO(mkdir("folder", 0700));
  SHOW_ERRNO(mkdir("folder", 0700));
  int file = open("folder/file", O_RDWR | O_CREAT | O_EXCL, 0600);
  SHOW(file > 2);
  SHOW_ERRNO(open("folder/file", O_RDWR | O_CREAT | O_EXCL, 0600));
  SHOW_ERRNO(open("folder/file", O_RDONLY | O_DIRECTORY));
  SHOW_ERRNO(write(file, "0123456789", 10));
  SHOW_ERRNO(pwrite(file, "ab", 2, 4));
  SHOW_ERRNO(pwrite(file, "ab", 2, -1));
  SHOW_ERRNO(lseek(file, -3, SEEK_CUR));
  SHOW_ERRNO(read(file, text, sizeof text));
  SHOW_ERRNO(read(file, text, sizeof text));
  SHOW_ERRNO(pread(file, text + 3, 5, 2));
  puts(text);
  SHOW_ERRNO(lseek(file, -1, SEEK_SET));
  SHOW_ERRNO(ftruncate(file, 8));
  SHOW_ERRNO(ftruncate(file, -1));
  SHOW_ERRNO(stat("folder/file", &status) + fstat(file, &same));
  SHOW(status.st_size * 10 + status.st_nlink);
  SHOW(status.st_mode);
  SHOW(status.st_ino == same.st_ino && status.st_mtime > 1000000000 && status.st_blksize > 0);
  SHOW(stat("folder", &status) + S_ISDIR(status.st_mode) * 10 + S_ISREG(status.st_mode));
  SHOW_ERRNO(stat("folder/file/below", &status));
  SHOW_ERRNO(isatty(file));
  SHOW_ERRNO(access("folder/file", R_OK | W_OK));
  SHOW_ERRNO(rmdir("folder"));

  FILE *stream = fdopen(file, "r");
  SHOW(fileno(stream) == file && fileno(stdin) == STDIN_FILENO);
  SHOW(fseek(stream, 1, SEEK_SET) + fgetc(stream));
  SHOW(fflush(stream) + lseek(file, 0, SEEK_CUR));
  SHOW(fclose(stream));
  SHOW_ERRNO(close(file));
  SHOW_ERRNO(read(-1, text, 1));
  SHOW_ERRNO(fdopen(file, "r"));
  SHOW_ERRNO(unlink("folder"));
  SHOW(unlink("folder/file") + remove("folder"));

  close(creat("log", 0644));
  file = open("log", O_WRONLY | O_APPEND);
  write(file, "a", 1), lseek(file, 0, SEEK_SET), write(file, "b", 1);
  stream = fdopen(open("log", O_RDWR), "a+");
  fputs("c", stream), rewind(stream), fputs("d", stream), fclose(stream);
  SHOW_ERRNO(fdopen(file, "r"));
  SHOW_ERRNO(fdopen(open("log", O_RDONLY), "w"));
  stream = freopen(NULL, "a", fopen("log", "r+"));
  rewind(stream), fputs("e", stream), fclose(stream);
  stream = tmpfile();
  fputs("temporary", stream), rewind(stream);
  puts(fgets(text, sizeof text, stream));
  return fclose(stream);
}
