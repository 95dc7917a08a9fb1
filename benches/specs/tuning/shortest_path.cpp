// The distance from the first vertex to the last, or -1.
// spec: n m; repeat m: u v w; 2 <= n <= 1e5; 0 <= m <= 2e5; 1 <= w <= 1e9; simple(n, u, v)
// bug: takes 1e9 for infinity | 2 1 / 1 2 1000000000
// bug: follows edges one way | 2 1 / 2 1 1
// bug: settles a vertex when it is first seen | 3 3 / 1 3 3 / 1 2 1 / 2 3 1
#include "../common.h"

void solve() {
    ll n = read(), m = read(), far = bug == 1 ? 1e9 : 1e18;
    vector<vector<pair<int, ll>>> next(n + 1);
    while (m--) {
        ll u = read(), v = read(), w = read();
        next[u].push_back({v, w});
        if (bug != 2) next[v].push_back({u, w});
    }
    vector<ll> distance(n + 1, far);
    priority_queue<pair<ll, int>> queue;
    for (queue.push({distance[1] = 0, 1}); !queue.empty();) {
        auto [d, u] = queue.top();
        queue.pop();
        if (-d > distance[u]) continue;
        for (auto [v, w] : next[u])
            if (w - d < distance[v] && (bug != 3 || distance[v] == far)) queue.push({-(distance[v] = w - d), v});
    }
    cout << (distance[n] == far ? -1 : distance[n]) << "\n";
}
