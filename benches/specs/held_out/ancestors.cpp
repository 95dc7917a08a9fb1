// The lowest common ancestor of pairs of vertices.
// spec: n q; p[i in 2..n]; repeat q: u v; 2 <= n <= 1e5; 1 <= q <= 1e5; 1 <= p < i; 1 <= u, v <= n
// bug: misses that one may be above the other | 2 1 / 1 / 2 2
// bug: has jumps of up to 2^15 | large
// bug: tries short jumps first | 7 1 / 1 1 2 3 4 5 / 6 7
#include "../common.h"

void solve() {
    int n = read(), q = read(), levels = bug == 2 ? 16 : 17;
    vector<vector<int>> up(levels, vector<int>(n + 1, 1));
    vector<int> depth(n + 1);
    for (int v = 2; v <= n; v++) {
        depth[v] = depth[up[0][v] = read()] + 1;
        for (int k = 1; k < levels; k++) up[k][v] = up[k - 1][up[k - 1][v]];
    }
    while (q--) {
        int u = read(), v = read();
        if (depth[u] < depth[v]) swap(u, v);
        for (int k = levels; k--;)
            if (depth[u] - (1 << k) >= depth[v]) u = up[k][u];
        bool has_met = u == v && bug != 1;
        for (int step = levels; step--;) {
            int k = bug == 3 ? levels - 1 - step : step;
            if (up[k][u] != up[k][v]) u = up[k][u], v = up[k][v];
        }
        cout << (has_met ? u : up[0][u]) << "\n";
    }
}
