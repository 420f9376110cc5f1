// Checks a JSON text and prints it indented, or says where it goes wrong.
//
//     echo '{"a":[1,2.5e3,{"b":null}]}' | cargo xtask run examples/json.c -- -i 4
#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_DEPTH = 512 };

static FILE *input;
static const char *name = "<stdin>";
static int next, line = 1, column, indent = 2;

__attribute__((format(printf, 1, 2))) static _Noreturn void fail(const char *format, ...) {
  char message[80];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  fflush(stdout);
  fprintf(stderr, "%s:%d:%d: %s\n", name, line, column, message);
  exit(EXIT_FAILURE);
}

static void skip(void) {
  if (next == '\n') line++, column = 0;
  next = getc(input), column++;
  if (next == EOF && ferror(input)) fail("cannot read");
}

static int is_one_of(const char *set) { return next > 0 && strchr(set, next); }

static void skip_space(void) {
  while (is_one_of(" \t\r\n")) skip();
}

// Copies the next character if it is in `set`.
static int accept(const char *set) {
  if (!is_one_of(set)) return 0;
  putchar(next), skip();
  return 1;
}

static void expect(const char *set, const char *what) {
  if (!accept(set)) fail("expected %s", what);
}

static void digits(void) {
  expect("0123456789", "a digit");
  while (accept("0123456789")) {}
}

static void string(void) {
  expect("\"", "a string");
  while (!accept("\"")) {
    if (next < ' ') fail("the string has no end");
    if (!accept("\\")) putchar(next), skip();
    else if (!accept("u")) expect("\"\\/bfnrt", "an escape");
    else for (int i = 0; i < 4; i++) expect("0123456789abcdefABCDEF", "a hexadecimal digit");
  }
}

static void scalar(void) {
  const char *word = next == 't' ? "true" : next == 'f' ? "false" : next == 'n' ? "null" : NULL;
  if (word) {
    for (const char *rest = word; *rest; rest++) expect((char[]){*rest, 0}, word);
  } else if (next == '"') {
    string();
  } else if (accept("-") || isdigit(next)) {
    if (!accept("0")) digits();
    if (accept(".")) digits();
    if (accept("eE")) accept("+-"), digits();
  } else {
    fail("expected a value");
  }
}

static void new_line(int depth) { printf("\n%*s", depth * indent, ""); }

// Open brackets are kept in an array, because a thread's stack is small.
static void document(void) {
  char closers[MAX_DEPTH][2] = {{0}};
  int depth = 0;
  do {
    if (depth > 0) new_line(depth);
    skip_space();
    if (depth > 0 && *closers[depth - 1] == '}') {
      string(), skip_space(), expect(":", "a colon"), putchar(' '), skip_space();
    }
    if (is_one_of("[{")) {
      if (depth == MAX_DEPTH) fail("nested more than %d deep", MAX_DEPTH);
      *closers[depth] = next == '[' ? ']' : '}';
      accept("[{"), skip_space();
      if (!accept(closers[depth])) {
        depth++;
        continue;
      }
    } else {
      scalar();
    }
    while (skip_space(), depth > 0 && !accept(",")) {
      new_line(--depth);
      expect(closers[depth], "a comma or a closing bracket");
    }
  } while (depth > 0);
  putchar('\n');
  if (next != EOF) fail("expected the end of the text");
}

int main(int argc, char **argv) {
  for (int option; (option = getopt(argc, argv, "i:")) != -1;) {
    if (option != 'i' || sscanf(optarg, "%d", &indent) != 1 || indent < 0 || indent > 16) {
      fprintf(stderr, "usage: json [-i INDENT, 0 to 16] [FILE]\n");
      return 2;
    }
  }
  input = optind < argc ? fopen(name = argv[optind], "rb") : stdin;
  if (!input) return perror(name), EXIT_FAILURE;
  // Standard output starts unbuffered, which would cost a round trip for each character.
  setvbuf(stdout, NULL, _IOFBF, 0);
  skip();
  document();
  return fflush(stdout) == 0 ? EXIT_SUCCESS : (perror("<stdout>"), EXIT_FAILURE);
}
