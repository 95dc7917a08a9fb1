// Dice: play each game turn by turn.
#include <stdio.h>

int main(void) {
    int players, squares;
    while (scanf("%d %d", &players, &squares) == 2 && players > 0) {
        int first, second, third, rolls;
        int position[10] = {0}, trapped[10] = {0};
        int player = 0, winner = 0;
        scanf("%d %d %d %d", &first, &second, &third, &rolls);
        for (int roll = 0; roll < rolls; roll++) {
            int a, b;
            scanf("%d %d", &a, &b);
            while (trapped[player]) {
                trapped[player] = 0;
                player = (player + 1) % players;
            }
            int square = position[player] + a + b;
            position[player] = square;
            if (square == first || square == second || square == third) trapped[player] = 1;
            if (winner == 0 && square > squares) winner = player + 1;
            player = (player + 1) % players;
        }
        printf("%d\n", winner);
    }
    return 0;
}
