# Find the vertex of a tree whose distances to all the others have the least total; on a tie,
# the one with the lowest number. Print the vertex and that total. Every edge has length 1.
N in 1..2e5
repeat N-1: u v in 1..N
where tree(u, v)
