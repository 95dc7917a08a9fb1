// How many triples of points make a triangle.
// spec: n; repeat n: x y; 3 <= n <= 200; -1e9 <= x, y <= 1e9; distinct(x, y)
// bug: multiplies in 32 bits | 3 / 0 0 / 65536 0 / 0 65536
// bug: multiplies doubles | 3 / 0 0 / 999999999 1000000000 / 999999998 999999999
// bug: compares slopes, of which a vertical has two | 3 / 0 0 / 0 1 / 0 -1
#include "../common.h"

void solve() {
    vector<pair<ll, ll>> p(read());
    for (auto &[x, y] : p) cin >> x >> y;
    ll count = 0;
    for (size_t i = 0; i < p.size(); i++)
        for (size_t j = i + 1; j < p.size(); j++)
            for (size_t k = j + 1; k < p.size(); k++) {
                ll a = p[j].first - p[i].first, b = p[j].second - p[i].second;
                ll c = p[k].first - p[i].first, d = p[k].second - p[i].second;
                if (bug == 2) count += (double)(a * d) != (double)(b * c);
                else if (bug == 3) count += (long double)b / a != (long double)d / c;
                else count += narrow(1, a * d - b * c) != 0;
            }
    cout << count << "\n";
}
