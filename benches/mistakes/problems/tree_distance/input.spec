# For each query, print the total weight of the path between a and b in a tree.
N in 2..1e5
repeat N-1: u v in 1..N, w in 1..1e6
where tree(u, v)
Q in 1..1e5
repeat Q: a b in 1..N
