// The inversions of a permutation, and the length of its longest cycle.
// spec: n; p[n]; 1 <= n <= 2e5; permutation(p)
// bug: counts in 32 bits | large
// bug: follows only the cycle of 1 | 3 / 1 3 2
// bug: gives the identity no cycle | 1 / 1
#include "../common.h"

void solve() {
    ll n = read(), inversions = 0, longest = 0;
    vector<ll> p = read(n), tree(n + 1), seen(n + 1);
    for (int x : p) {
        for (int at = x; at <= n; at += at & -at) inversions = narrow(1, inversions + tree[at]);
        for (int at = x; at; at &= at - 1) tree[at]++;
    }
    for (int start = 1; start <= (bug == 2 ? 1 : n); start++) {
        ll length = 0;
        for (int at = start; !seen[at]; at = p[at - 1]) seen[at] = 1, length++;
        if (bug != 3 || length > 1) longest = max(longest, length);
    }
    cout << inversions << " " << longest << "\n";
}
