// Marbles: play the rolls until a bag is empty.
#include <stdio.h>

int main(void) {
    int players, rolls;
    int bag[9], filled[6] = {0};
    scanf("%d %d", &players, &rolls);
    for (int player = 0; player < players; player++) bag[player] = 10;
    for (int roll = 0; roll < rolls; roll++) {
        int face, player = roll % players;
        scanf("%d", &face);
        if (face == 6) {
            bag[player] -= 1;
        } else if (filled[face]) {
            filled[face] = 0;
            bag[player] += 1;
        } else {
            filled[face] = 1;
            bag[player] -= 1;
        }
        if (bag[player] == 0) {
            printf("%d\n", player + 1);
            break;
        }
    }
    return 0;
}
