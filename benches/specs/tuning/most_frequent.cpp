// For each case, the most frequent element, and the least of several.
// spec: t; repeat t: {n; a[n]}; 1 <= t <= 1e4; 1 <= n <= 2e5; 1 <= a <= n; sum(n) <= 2e5
// bug: does not clear the count of n | 2 / 1 / 1 / 1 / 1
// bug: breaks ties by the first to get there | 1 / 2 / 2 1
// bug: has room for 1e5 values | large
#include "../common.h"

void solve() {
    vector<int> count(bug == 3 ? 100005 : 200005);
    for (int t = read(); t--;) {
        int n = read(), best = 0;
        for (int x : read(n)) {
            count.at(x)++;
            if (count[x] > count[best] || (bug != 2 && count[x] == count[best] && x < best)) best = x;
        }
        cout << best << " " << count[best] << "\n";
        fill_n(count.begin(), n + (bug != 1), 0);
    }
}
