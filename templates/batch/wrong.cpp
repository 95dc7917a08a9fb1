// Wrong: allows an empty stretch, so it fails when every number is negative.

#include <algorithm>
#include <iostream>

int main() {
    int n;
    std::cin >> n;
    long long ending_here = 0, best = 0;
    for (long long number; n-- > 0 && std::cin >> number;) {
        ending_here = std::max(number, ending_here + number);
        best = std::max(best, ending_here);
    }
    std::cout << best << '\n';
}
