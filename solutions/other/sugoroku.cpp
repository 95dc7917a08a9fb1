// Sugoroku: search backwards from the goal, then move only to squares nearer to it.
#include <array>
#include <iostream>
#include <queue>
#include <vector>

int main() {
    int squares, square, goal;
    std::array<int, 6> faces;
    std::cin >> squares;
    for (int& distance : faces) std::cin >> distance;
    std::cin >> square >> goal;
    std::vector<int> instruction(squares + 1);
    for (int i = 1; i <= squares; i++) std::cin >> instruction[i];
    // Square 0 stands for off the board.
    auto after = [&](int landed) { return 1 <= landed && landed <= squares ? landed + instruction[landed] : 0; };

    std::vector<std::vector<int>> sources(squares + 1);
    for (int i = 1; i <= squares; i++)
        for (int distance : faces)
            for (int sign : {-1, 1}) sources[after(i + sign * distance)].push_back(i);
    std::vector<int> moves(squares + 1, squares);
    std::queue<int> queue;
    moves[goal] = 0;
    for (queue.push(goal); !queue.empty(); queue.pop())
        for (int source : sources[queue.front()])
            if (moves[source] == squares) moves[source] = moves[queue.front()] + 1, queue.push(source);

    for (int face; square != goal && std::cin >> face;) {
        int direction = 0;
        for (int sign : {-1, 1})
            if (moves[after(square + sign * faces[face - 1])] < moves[square]) direction = sign;
        if (direction != 0) square = after(square + direction * faces[face - 1]);
        std::cout << direction << std::endl;
    }
}
