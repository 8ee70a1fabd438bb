// A few meetings in a short day.
#include <cstdio>
#include <cstdlib>
#include <random>

int main(int, char** argv) {
    std::mt19937 rng(atoi(argv[1]));
    auto between = [&](int lo, int hi) { return lo + int(rng() % (hi - lo + 1)); };

    int n = between(1, 10);
    printf("%d\n", n);
    while (n--) {
        int start = between(0, 10);
        printf("%d %d\n", start, between(start, 10));
    }
}
