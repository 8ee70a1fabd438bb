// Each element has at most one value for a partner, which is looked up among the later ones.
#include <algorithm>
#include <cstdio>
#include <vector>

// The value that gives k together with a, or one below 1 if there is none.
long long partner(char op, int a, long long k) {
    if (op == 's') return k - a;
    if (op == 'x') return k ^ a;
    return k % a == 0 ? k / a : 0;
}

bool has_pair(const std::vector<int>& sorted, char op, long long k) {
    for (auto at = sorted.begin(); at != sorted.end(); ++at)
        if (std::binary_search(at + 1, sorted.end(), partner(op, *at, k))) return true;
    return false;
}

int main() {
    int n, queries;
    scanf("%d %d", &n, &queries);
    std::vector<int> values(n);
    for (int& value : values) scanf("%d", &value);
    std::sort(values.begin(), values.end());
    while (queries--) {
        char op[8];
        long long k;
        scanf("%s %lld", op, &k);
        puts(has_pair(values, op[0], k) ? "YES" : "NO");
    }
}
