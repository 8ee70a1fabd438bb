// Kruskal's algorithm, with path halving in the disjoint sets.
#include <algorithm>
#include <cstdio>

const int MAX_N = 100000;
const int MAX_M = 200000;

struct Edge {
    int u, v, weight;
};

Edge edges[MAX_M];
int parent[MAX_N + 1];

int root(int v) {
    while (parent[v] != v) {
        parent[v] = parent[parent[v]];
        v = parent[v];
    }
    return v;
}

int main() {
    int n, m;
    scanf("%d %d", &n, &m);
    for (int i = 0; i < m; i++) scanf("%d %d %d", &edges[i].u, &edges[i].v, &edges[i].weight);
    std::sort(edges, edges + m, [](Edge a, Edge b) { return a.weight < b.weight; });
    for (int v = 1; v <= n; v++) parent[v] = v;

    long long total = 0;
    int taken = 0;
    for (int i = 0; i < m; i++) {
        int a = root(edges[i].u), b = root(edges[i].v);
        if (a == b) continue;
        parent[a] = b;
        total += edges[i].weight;
        taken++;
    }
    if (taken < n - 1) {
        puts("IMPOSSIBLE");
    } else {
        printf("%lld\n", total);
    }
}
