// Sugoroku, in another style: squares from 0, a list of edges, and a search back from the goal.
#include <stdio.h>

static int a[7], jump[300], depth[300], queue[300];
static int head[300], source[3601], following[3601];

int main(void) {
    int m, s, g;
    scanf("%d", &m);
    for (int f = 1; f <= 6; f++) scanf("%d", a + f);
    scanf("%d %d", &s, &g);
    s -= 1, g -= 1;
    for (int i = 0; i < m; i++) scanf("%d", jump + i);
    int edges = 0;
    for (int i = 0; i < m; i++) {
        for (int f = 1; f <= 6; f++) {
            for (int sign = -1; sign <= 1; sign += 2) {
                int t = i + sign * a[f];
                if (t < 0 || t >= m) continue;
                t += jump[t];
                source[++edges] = i;
                following[edges] = head[t];
                head[t] = edges;
            }
        }
    }
    int back = 0;
    depth[g] = 1;
    queue[back++] = g;
    for (int front = 0; front < back; front++) {
        for (int e = head[queue[front]]; e > 0; e = following[e]) {
            if (depth[source[e]] == 0) depth[source[e]] = depth[queue[front]] + 1, queue[back++] = source[e];
        }
    }
    for (int turn = 0; turn < 3000 && s != g; turn++) {
        int f, move = 0;
        int next = s;
        scanf("%d", &f);
        for (int sign = -1; sign <= 1; sign += 2) {
            int t = s + sign * a[f];
            if (t < 0 || t >= m) continue;
            t += jump[t];
            if (depth[t] > 0 && depth[t] < depth[next]) move = sign, next = t;
        }
        s = next;
        printf("%d\n", move);
        fflush(stdout);
    }
    return 0;
}
