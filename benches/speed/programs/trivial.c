// The least that a correct solution to marbles can do.
#include <stdio.h>

int main(void) {
    int players, rolls;
    return scanf("%d %d", &players, &rolls) != 2 || printf("%d\n", (rolls - 1) % players + 1) < 0;
}
