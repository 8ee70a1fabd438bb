# Print the least total weight of a spanning tree of an undirected graph, or IMPOSSIBLE if it has
# none. There may be loops and repeated edges.
N in 1..1e5, M in 0..2e5
repeat M: u v in 1..N, w in -1e9..1e9
