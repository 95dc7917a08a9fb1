// The greatest sum of a run of one or more elements. It is wrong: it starts afresh too soon.
#include <algorithm>
#include <iostream>

int main() {
    int n;
    std::cin >> n;
    long long best = -1e18, here = 0;
    for (long long x; n-- && std::cin >> x;) {
        here += x;
        best = std::max(best, here);
        if (x < 0) here = 0;
    }
    std::cout << best << "\n";
}
