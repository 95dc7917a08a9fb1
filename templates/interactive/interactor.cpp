// Talks with the solution. Its first argument is the input file; exit status 0 accepts, 1 rejects.

#include <fstream>
#include <iostream>

int main(int, char **arguments) {
    long long hidden, guess;
    std::ifstream(arguments[1]) >> hidden;
    for (int turn = 1; turn <= 10; turn++) {
        if (!(std::cin >> guess)) {
            std::cerr << "guess " << turn << " is missing or not a number\n";
            return 1;
        }
        std::cout << (guess < hidden ? "higher" : guess > hidden ? "lower" : "correct") << std::endl;
        if (guess == hidden) return 0;
    }
    std::cerr << "10 guesses did not find " << hidden << '\n';
    return 1;
}
