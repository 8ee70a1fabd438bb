// A small maze, about half wall.
#include <cstdio>
#include <cstdlib>
#include <random>

int main(int, char** argv) {
    std::mt19937 rng(atoi(argv[1]));
    auto between = [&](int lo, int hi) { return lo + int(rng() % (hi - lo + 1)); };

    int n = between(1, 10), m = between(1, 10);
    printf("%d %d\n", n, m);
    for (int row = 1; row <= n; row++) {
        for (int col = 1; col <= m; col++) {
            bool is_end = (row == 1 && col == 1) || (row == n && col == m);
            putchar(is_end || between(0, 1) ? '.' : '#');
        }
        putchar('\n');
    }
}
