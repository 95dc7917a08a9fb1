// How many islands of # a grid has.
// spec: n m; repeat n: row; 1 <= n, m <= 1000; row in [.#]; len(row) == m
// bug: wraps from one row to the next | 2 2 / .# / #.
// bug: never goes up | 2 3 / #.# / ###
// bug: checks a column against n | 1 2 / ##
#include "../common.h"

void solve() {
    int n = read(), m = read(), islands = 0;
    string grid, row;
    while (cin >> row) grid += row;
    for (int start = 0; start < n * m; start++) {
        islands += grid[start] == '#';
        for (vector<int> stack{start}; !stack.empty();) {
            int at = stack.back();
            stack.pop_back();
            if (at < 0 || at >= n * m || grid[at] != '#') continue;
            grid[at] = '.';
            stack.push_back(at + m);
            if (bug != 2) stack.push_back(at - m);
            if (bug == 1 || at % m > 0) stack.push_back(at - 1);
            if (bug == 1 || at % m + 1 < (bug == 3 ? min(n, m) : m)) stack.push_back(at + 1);
        }
    }
    cout << islands << "\n";
}
