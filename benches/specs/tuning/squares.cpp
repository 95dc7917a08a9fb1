// How many squares lie from l to r.
// spec: l r; 0 <= l <= r <= 1e18
// bug: trusts the root of a double | 0 999999999999999999
// bug: forgets that 0 is a square | 0 0
// bug: leaves out l | 1 1
#include "../common.h"

void solve() {
    auto up_to = [](ll x) {
        if (x < 0) return bug == 2 ? 1LL : 0LL;
        ll root = sqrt((double)x);
        while (bug != 1 && root * root > x) root--;
        return root + 1;
    };
    ll l = read(), r = read();
    cout << up_to(r) - up_to(l - (bug != 3)) << "\n";
}
