// For each element, the product of the others modulo 1e9+7.
// spec: n; a[n]; 2 <= n <= 1e5; -1e18 <= a <= 1e18
// bug: leaves remainders negative | 2 / -1 1
// bug: divides, minding zeros but not multiples of the modulus | 2 / 1000000007 1
// bug: multiplies before it reduces | 3 / 1000000000 1000000000000 1
#include "../common.h"

void solve() {
    const ll modulus = 1000000007;
    auto times = [&](ll a, ll b) {
        ll product = (ll)((unsigned long long)a * (bug == 3 ? b : b % modulus)) % modulus;
        return bug == 1 ? product : (product + modulus) % modulus;
    };
    int n = read();
    vector<ll> a = read(n), after(n + 1, 1);
    for (int i = n; i--;) after[i] = times(after[i + 1], a[i]);
    ll before = 1;
    for (int i = 0; i < n; before = times(before, a[i++])) {
        bool has_no_inverse = a[i] != 0 && a[i] % modulus == 0;
        cout << (bug == 2 && has_no_inverse ? 0 : times(before, after[i + 1])) << "\n";
    }
}
