// A short log about a few variables.
#include <cstdio>
#include <cstdlib>
#include <random>

int main(int, char** argv) {
    std::mt19937 rng(atoi(argv[1]));
    auto between = [&](int lo, int hi) { return lo + int(rng() % (hi - lo + 1)); };

    const char* ops[] = {"define", "use", "free"};
    int n = between(1, 10);
    printf("%d\n", n);
    while (n--) {
        const char* op = ops[between(0, 2)];
        printf("%s %d\n", op, between(1, 10));
    }
}
