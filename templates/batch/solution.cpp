// The solution. Any program here may be in another language.

#include <algorithm>
#include <climits>
#include <iostream>

int main() {
    int n;
    std::cin >> n;
    long long ending_here = 0, best = LLONG_MIN;
    for (long long number; n-- > 0 && std::cin >> number;) {
        ending_here = std::max(number, ending_here + number);
        best = std::max(best, ending_here);
    }
    std::cout << best << '\n';
}
