// Tries every set of N - 1 edges: exponential.
#include <cstdio>
#include <optional>
#include <vector>

struct Edge {
    int u, v, weight;
};

int n;
std::vector<Edge> edges, chosen;
std::optional<long long> best;

bool chosen_edges_span() {
    std::vector<bool> reached(n + 1);
    reached[1] = true;
    for (int round = 1; round < n; round++)
        for (Edge edge : chosen)
            if (reached[edge.u] || reached[edge.v]) reached[edge.u] = reached[edge.v] = true;
    for (int v = 1; v <= n; v++)
        if (!reached[v]) return false;
    return true;
}

void choose(size_t next, long long total) {
    if (static_cast<int>(chosen.size()) == n - 1) {
        if (chosen_edges_span() && (!best || total < *best)) best = total;
        return;
    }
    for (size_t i = next; i < edges.size(); i++) {
        chosen.push_back(edges[i]);
        choose(i + 1, total + edges[i].weight);
        chosen.pop_back();
    }
}

int main() {
    int m;
    scanf("%d %d", &n, &m);
    edges.resize(m);
    for (Edge& edge : edges) scanf("%d %d %d", &edge.u, &edge.v, &edge.weight);
    choose(0, 0);
    if (best) {
        printf("%lld\n", *best);
    } else {
        puts("IMPOSSIBLE");
    }
}
