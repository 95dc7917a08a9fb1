// The greatest sum of a run of one or more elements.
// spec: n; a[n]; 1 <= n <= 2e5; -1e9 <= a <= 1e9
// bug: allows the empty run | 1 / -1
// bug: sums in 32 bits | 3 / 1000000000 1000000000 1000000000
// bug: starts afresh at every negative element | 3 / 2 -1 2
#include "../common.h"

void solve() {
    vector<ll> a = read(read());
    ll best = bug == 1 ? 0 : a[0], here = 0;
    for (ll x : a) {
        here = narrow(2, max(here, 0LL) + x);
        best = max(best, here);
        if (bug == 3 && x < 0) here = 0;
    }
    cout << best << "\n";
}
