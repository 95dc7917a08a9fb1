// The most edges on a path in a directed acyclic graph.
// spec: n m; repeat m: u v; 2 <= n <= 1e5; 1 <= m <= 1e5; acyclic(n, u, v)
// bug: takes the vertices in the order of their labels | 3 2 / 3 2 / 2 1
// bug: keeps the first length, and not the greatest | 4 3 / 1 2 / 2 4 / 3 4
// bug: counts a repeated edge twice but removes it once | 3 3 / 1 2 / 1 2 / 2 3
#include "../common.h"

void solve() {
    int n = read(), m = read();
    vector<vector<int>> next(n + 1);
    vector<int> waiting(n + 1), length(n + 1), order;
    for (set<pair<int, int>> seen; m--;) {
        int u = read(), v = read();
        if (seen.insert({u, v}).second || bug != 3) next[u].push_back(v);
        waiting[v]++;
    }
    for (int u = 1; u <= n; u++)
        if (!waiting[u] || bug == 1) order.push_back(u);
    for (size_t i = 0; i < order.size(); i++)
        for (int v : next[order[i]]) {
            if (bug != 2 || !length[v]) length[v] = max(length[v], length[order[i]] + 1);
            if (!--waiting[v] && bug != 1) order.push_back(v);
        }
    cout << *max_element(length.begin(), length.end()) << "\n";
}
