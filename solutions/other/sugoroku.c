// Sugoroku: move only to squares that are fewer moves from the goal.
#include <stdio.h>

static int squares, faces[6], instruction[301], moves[301];

// Where a move ends, or 0 if it leaves the board.
static int after(int square, int distance) {
    int landed = square + distance;
    return landed >= 1 && landed <= squares ? landed + instruction[landed] : 0;
}

int main(void) {
    int square, goal;
    scanf("%d", &squares);
    for (int face = 0; face < 6; face++) scanf("%d", &faces[face]);
    scanf("%d %d", &square, &goal);
    for (int i = 1; i <= squares; i++) scanf("%d", &instruction[i]);
    for (int i = 0; i <= squares; i++) moves[i] = 1000;
    moves[goal] = 0;
    for (int changed = 1; changed;) {
        changed = 0;
        for (int i = 1; i <= squares; i++) {
            for (int face = 0; face < 6; face++) {
                int left = moves[after(i, -faces[face])], right = moves[after(i, faces[face])];
                int through = (left < right ? left : right) + 1;
                if (through < moves[i]) moves[i] = through, changed = 1;
            }
        }
    }
    while (square != goal) {
        int face, direction = 0;
        scanf("%d", &face);
        int distance = faces[face - 1];
        if (moves[after(square, distance)] < moves[square]) direction = 1;
        if (moves[after(square, -distance)] < moves[square]) direction = -1;
        if (direction != 0) square = after(square, direction * distance);
        printf("%d\n", direction);
        fflush(stdout);
    }
    return 0;
}
