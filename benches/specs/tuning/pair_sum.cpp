// How many pairs of elements add up to k.
// spec: n k; a[n]; 1 <= n <= 2e5; 1 <= a, k <= 1e9
// bug: pairs an element with itself | 1 2 / 1
// bug: counts in 32 bits | large
// bug: keeps a set, and not counts | 3 2 / 1 1 1
#include "../common.h"

void solve() {
    ll n = read(), k = read(), pairs = 0;
    map<ll, ll> seen;
    for (ll x : read(n)) {
        if (bug == 1) seen[x]++;
        pairs = narrow(2, pairs + (seen.count(k - x) ? seen[k - x] : 0));
        if (bug != 1) seen[x] = bug == 3 ? 1 : seen[x] + 1;
    }
    cout << pairs << "\n";
}
