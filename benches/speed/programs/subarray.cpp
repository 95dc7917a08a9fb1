// The greatest sum of a run of one or more elements.
#include <bits/stdc++.h>

int main() {
    int n;
    std::cin >> n;
    std::vector<long long> values(n);
    long long best = LLONG_MIN, here = 0;
    for (long long &value : values) {
        std::cin >> value;
        here = std::max(here, 0LL) + value;
        best = std::max(best, here);
    }
    std::cout << best << "\n";
}
