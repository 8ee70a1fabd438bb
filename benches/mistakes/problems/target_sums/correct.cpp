// A run that ends here sums to K for each earlier prefix that is K less than this one.
#include <cstdio>
#include <map>

int main() {
    int n;
    long long target;
    scanf("%d %lld", &n, &target);

    std::map<long long, int> seen;
    seen[0] = 1;
    long long prefix = 0;
    long long runs = 0;
    for (int i = 0; i < n; i++) {
        int value;
        scanf("%d", &value);
        prefix += value;
        auto match = seen.find(prefix - target);
        if (match != seen.end()) runs += match->second;
        seen[prefix]++;
    }
    printf("%lld\n", runs);
}
