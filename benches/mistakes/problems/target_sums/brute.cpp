// Adds up every run from scratch: cubic.
#include <cstdio>
#include <numeric>
#include <vector>

int main() {
    int n;
    long long target;
    scanf("%d %lld", &n, &target);
    std::vector<long long> values(n);
    for (long long& value : values) scanf("%lld", &value);

    long long runs = 0;
    for (int from = 0; from < n; from++)
        for (int to = from + 1; to <= n; to++)
            runs += std::accumulate(values.begin() + from, values.begin() + to, 0LL) == target;
    printf("%lld\n", runs);
}
