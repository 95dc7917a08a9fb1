// Each problem is one program. With no argument it is right, and with 1, 2 or 3 it has that bug.
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <functional>
#include <iostream>
#include <map>
#include <queue>
#include <set>
#include <string>
#include <vector>
using namespace std;
using ll = long long;

static int bug;
void solve();

inline ll read() {
    ll value;
    cin >> value;
    return value;
}

inline vector<ll> read(int count) {
    vector<ll> values(count);
    for (ll &value : values) cin >> value;
    return values;
}

// The value as a 32-bit variable would hold it, in the program that has this bug.
inline ll narrow(int in, ll value) { return bug == in ? (int)value : value; }

int main(int argc, char **argv) {
    ios::sync_with_stdio(false);
    bug = argc > 1 ? atoi(argv[1]) : 0;
    solve();
}
