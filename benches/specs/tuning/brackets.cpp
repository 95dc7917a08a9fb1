// Whether brackets of two kinds are balanced.
// spec: s; s in [()<>]; 1 <= len(s) <= 2e5
// bug: does not look at the kind | (>
// bug: does not check that all were closed | (
// bug: counts each kind apart | (<)>
#include "../common.h"

void solve() {
    string s, open;
    cin >> s;
    bool is_fine = true;
    for (char c : s) {
        if (c == '(' || c == '<') {
            open += c;
            continue;
        }
        size_t at = bug == 1 ? open.size() - 1 : open.rfind(c == ')' ? '(' : '<');
        is_fine = at != string::npos && (bug == 3 || at + 1 == open.size());
        if (!is_fine) break;
        open.erase(at, 1);
    }
    cout << (is_fine && (bug == 2 || open.empty()) ? "YES" : "NO") << "\n";
}
