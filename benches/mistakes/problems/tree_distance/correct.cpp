// Lowest common ancestors by binary lifting, with vertex 1 as the root.
#include <cstdio>
#include <utility>
#include <vector>

const int MAX_N = 100000;
const int LEVELS = 17;

std::vector<std::pair<int, int>> edges[MAX_N + 1];
int up[LEVELS][MAX_N + 1];  // the ancestor 2^level steps above, or 0
int depth[MAX_N + 1];
long long from_root[MAX_N + 1];

void hang(int n) {
    std::vector<int> order = {1};
    for (size_t i = 0; i < order.size(); i++) {
        int at = order[i];
        for (auto [child, weight] : edges[at]) {
            if (child == up[0][at]) continue;
            up[0][child] = at;
            depth[child] = depth[at] + 1;
            from_root[child] = from_root[at] + weight;
            order.push_back(child);
        }
    }
    for (int level = 1; level < LEVELS; level++)
        for (int v = 1; v <= n; v++) up[level][v] = up[level - 1][up[level - 1][v]];
}

int common_ancestor(int a, int b) {
    if (depth[a] < depth[b]) std::swap(a, b);
    int gap = depth[a] - depth[b];
    for (int level = 0; level < LEVELS; level++)
        if (gap >> level & 1) a = up[level][a];
    if (a == b) return a;
    for (int level = LEVELS - 1; level >= 0; level--) {
        if (up[level][a] != up[level][b]) {
            a = up[level][a];
            b = up[level][b];
        }
    }
    return up[0][a];
}

int main() {
    int n, queries;
    scanf("%d", &n);
    for (int i = 1; i < n; i++) {
        int u, v, weight;
        scanf("%d %d %d", &u, &v, &weight);
        edges[u].push_back({v, weight});
        edges[v].push_back({u, weight});
    }
    hang(n);
    scanf("%d", &queries);
    while (queries--) {
        int a, b;
        scanf("%d %d", &a, &b);
        long long distance = from_root[a] + from_root[b] - 2 * from_root[common_ancestor(a, b)];
        printf("%lld\n", distance);
    }
}
