// Two numbers for trivial.c.
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    return argc != 2 || printf("%d %d\n", 2 + atoi(argv[1]) % 8, atoi(argv[1])) < 0;
}
