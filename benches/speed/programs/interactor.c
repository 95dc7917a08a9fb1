// A Kattis interactor for echo.c.
#include <stdio.h>

int main(void) {
    for (int turn = 0, number; turn < 20; turn++) {
        printf("%d\n", turn);
        fflush(stdout);
        if (scanf("%d", &number) != 1 || number != turn) return 43;
    }
    return 42;
}
