// The least that a correct solution to marbles can do, with iostream.
#include <iostream>

int main() {
    int players, rolls;
    std::cin >> players >> rolls;
    std::cout << (rolls - 1) % players + 1 << "\n";
}
