// Sets elements, and prints the sums of ranges.
// spec: n q; a[n]; repeat q: {one of: {1 p x; 2 l r}}; 1 <= n, q <= 1e5; 1 <= p <= n; 1 <= l <= r <= n; 0 <= a, x <= 1e9
// bug: forgets the value that it set | 1 3 / 0 / 1 1 1 / 1 1 0 / 2 1 1
// bug: never updates the last node of its tree | 1 1 / 1 / 2 1 1
// bug: sums in 32 bits | 3 1 / 1000000000 1000000000 1000000000 / 2 1 3
#include "../common.h"

void solve() {
    ll n = read(), q = read();
    vector<ll> a = read(n), tree(n + 1);
    auto add = [&](int p, ll x) { for (; p <= n - (bug == 2); p += p & -p) tree[p] += x; };
    auto sum = [&](int p) { ll total = 0; for (; p; p &= p - 1) total += tree[p]; return total; };
    for (int p = 1; p <= n; p++) add(p, a[p - 1]);
    while (q--) {
        ll kind = read(), x = read(), y = read();
        if (kind == 2) cout << narrow(3, sum(y) - sum(x - 1)) << "\n";
        if (kind == 1) add(x, y - a[x - 1]);
        if (kind == 1 && bug != 1) a[x - 1] = y;
    }
}
