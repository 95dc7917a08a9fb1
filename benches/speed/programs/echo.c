// Says back each of twenty numbers.
#include <stdio.h>

int main(void) {
    for (int turn = 0, number; turn < 20 && scanf("%d", &number) == 1; turn++) printf("%d\n", number), fflush(stdout);
    return 0;
}
