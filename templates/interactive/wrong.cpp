// Wrong: splits the range unevenly, so it runs out of guesses.

#include <iostream>
#include <string>

int main() {
    int low = 1, high = 1000;
    for (std::string reply; reply != "correct";) {
        int guess = low + (high - low) / 4;
        std::cout << guess << std::endl;
        if (!(std::cin >> reply)) break;
        if (reply == "higher") low = guess + 1;
        if (reply == "lower") high = guess - 1;
    }
}
