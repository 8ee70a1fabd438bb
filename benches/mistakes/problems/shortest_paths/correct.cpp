// Dijkstra's algorithm with a binary heap.
#include <cstdio>
#include <functional>
#include <queue>
#include <utility>
#include <vector>

const long long UNREACHED = 1e18;

using Entry = std::pair<long long, int>;  // a cost and a town

int main() {
    int n, m;
    scanf("%d %d", &n, &m);
    std::vector<std::vector<std::pair<int, int>>> roads(n + 1);
    while (m--) {
        int from, to, toll;
        scanf("%d %d %d", &from, &to, &toll);
        roads[from].push_back({to, toll});
    }

    std::vector<long long> cost(n + 1, UNREACHED);
    std::priority_queue<Entry, std::vector<Entry>, std::greater<Entry>> queue;
    cost[1] = 0;
    queue.push({0, 1});
    while (!queue.empty()) {
        auto [paid, town] = queue.top();
        queue.pop();
        if (paid > cost[town]) continue;
        for (auto [next, toll] : roads[town]) {
            if (paid + toll < cost[next]) {
                cost[next] = paid + toll;
                queue.push({cost[next], next});
            }
        }
    }
    for (int town = 1; town <= n; town++)
        printf("%lld\n", cost[town] == UNREACHED ? -1 : cost[town]);
}
