// The longest path in a weighted tree.
// spec: n; repeat n-1: u v w; 2 <= n <= 1e5; 1 <= w <= 1e9; tree(n, u, v)
// bug: takes the first end for the parent | 2 / 2 1 1
// bug: sums in 32 bits | 4 / 1 2 1000000000 / 2 3 1000000000 / 3 4 1000000000
// bug: joins branches only at the root | 4 / 1 2 1 / 2 3 2 / 2 4 2
#include "../common.h"

void solve() {
    ll n = read(), best = 0;
    vector<vector<pair<int, ll>>> next(n + 1);
    for (int i = 1; i < n; i++) {
        ll u = read(), v = read(), w = read();
        next[u].push_back({v, w});
        if (bug != 1) next[v].push_back({u, w});
    }
    function<ll(int, int)> depth = [&](int u, int from) {
        ll deepest = 0;
        for (auto [v, w] : next[u]) {
            if (v == from) continue;
            ll below = narrow(2, depth(v, u) + w);
            if (bug != 3 || u == 1) best = max(best, deepest + below);
            deepest = max(deepest, below);
        }
        return deepest;
    };
    depth(1, 0);
    cout << best << "\n";
}
