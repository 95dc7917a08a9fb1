// The most meetings that one can attend. One may begin as another ends.
// spec: n; repeat n: l r; 1 <= n <= 2e5; 0 <= l < r <= 1e9
// bug: wants a gap between meetings | 2 / 0 1 / 1 2
// bug: sorts by the start | 3 / 0 3 / 1 2 / 2 3
// bug: starts the day at 1 | 1 / 0 1
#include "../common.h"

void solve() {
    vector<pair<ll, ll>> all(read());
    for (auto &[l, r] : all) cin >> l >> r;
    sort(all.begin(), all.end(), [](auto a, auto b) { return bug == 2 ? a < b : a.second < b.second; });
    ll free_at = bug == 3 ? 1 : -1, count = 0;
    for (auto [l, r] : all)
        if (l >= free_at + (bug == 1)) count++, free_at = r;
    cout << count << "\n";
}
