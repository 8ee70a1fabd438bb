# Each road leads one way, from u to v, and costs w. For every town in order, print the least
# cost of reaching it from town 1, or -1 if it cannot be reached.
N in 1..1e5, M in 0..2e5
repeat M: u v in 1..N, w in 0..1e9
