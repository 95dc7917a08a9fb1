// Dice, in another style: arrays from 1, a table of traps, and the rolls read in advance.
#include <stdio.h>
#include <string.h>

static int trap[10013], sum[50001], place[11], resting[11];

int main(void) {
    for (;;) {
        int p, s, n;
        if (scanf("%d %d", &p, &s) != 2 || p == 0) break;
        memset(trap, 0, sizeof trap);
        for (int i = 1; i <= 3; i++) {
            int t;
            scanf("%d", &t);
            trap[t] = 1;
        }
        scanf("%d", &n);
        for (int i = 0; i < n; i++) {
            int x, y;
            scanf("%d %d", &x, &y);
            sum[i] = x + y;
        }
        for (int i = 1; i <= p; i++) place[i] = resting[i] = 0;
        int used = 0;
        int who = 1;
        while (used < n) {
            if (resting[who] > 0) {
                resting[who] -= 1;
            } else {
                place[who] += sum[used++];
                if (place[who] >= s + 1) break;
                if (trap[place[who]] != 0) resting[who] = 1;
            }
            who = who == p ? 1 : who + 1;
        }
        printf("%d\n", who);
    }
    return 0;
}
