// Marbles, in another style: the line of rolls as text, and the holes as bits.
#include <stdio.h>

static char line[20001];
static int spent[10];

int main(void) {
    int n, k;
    scanf("%d %d ", &n, &k);
    fgets(line, sizeof line, stdin);
    int holes = 0;
    int who = 0;
    int winner = 0;
    for (int i = 0; i < k && winner == 0; i++) {
        who = who < n ? who + 1 : 1;
        int face = line[2 * i] - '0';
        int bit = face <= 5 ? 1 << face : 0;
        spent[who] += (holes & bit) != 0 ? -1 : 1;
        holes ^= bit;
        if (spent[who] >= 10) winner = who;
    }
    printf("%d\n", winner);
    return 0;
}
