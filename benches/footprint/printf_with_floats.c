#include <stdio.h>

int main(int argc, char **argv) { printf("%g %s\n", argc / 3.0, argv[0]); }
