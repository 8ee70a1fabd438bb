// A few operations, each on any earlier version.
#include <cstdio>
#include <cstdlib>
#include <random>

int main(int, char** argv) {
    std::mt19937 rng(atoi(argv[1]));
    auto between = [&](int lo, int hi) { return lo + int(rng() % (hi - lo + 1)); };

    int operations = between(1, 10);
    printf("%d\n", operations);
    for (int i = 1; i <= operations; i++) {
        int from = between(0, i - 1);
        if (between(0, 1)) {
            printf("push %d %d\n", from, between(0, 10));
        } else {
            printf("pop %d\n", from);
        }
    }
}
