// Relaxes every edge N times from every vertex: cubic.
#include <algorithm>
#include <cstdio>
#include <numeric>
#include <utility>
#include <vector>

int main() {
    int n;
    scanf("%d", &n);
    std::vector<std::pair<int, int>> edges(n - 1);
    for (auto& [u, v] : edges) scanf("%d %d", &u, &v);

    std::vector<std::pair<long long, int>> totals;
    for (int source = 1; source <= n; source++) {
        std::vector<int> distance(n + 1, n);
        distance[source] = 0;
        for (int round = 0; round < n; round++) {
            for (auto [u, v] : edges) {
                distance[u] = std::min(distance[u], distance[v] + 1);
                distance[v] = std::min(distance[v], distance[u] + 1);
            }
        }
        totals.push_back({std::accumulate(distance.begin() + 1, distance.end(), 0LL), source});
    }
    auto [least, vertex] = *std::min_element(totals.begin(), totals.end());
    printf("%d %lld\n", vertex, least);
}
