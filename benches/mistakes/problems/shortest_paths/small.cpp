// A few towns and cheap roads.
#include <cstdio>
#include <cstdlib>
#include <random>

int main(int, char** argv) {
    std::mt19937 rng(atoi(argv[1]));
    auto between = [&](int lo, int hi) { return lo + int(rng() % (hi - lo + 1)); };

    int n = between(1, 10), m = between(0, 10);
    printf("%d %d\n", n, m);
    while (m--) {
        int u = between(1, n), v = between(1, n);
        printf("%d %d %d\n", u, v, between(0, 10));
    }
}
