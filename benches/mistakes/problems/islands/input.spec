# Land is 1, and land cells that share a side belong to one island. For each map, print the
# number of islands and the area of the largest, which is 0 if there is no land.
T in 1..2e5
repeat T:
  N M in 1..1000
  A[N][M] in 0..1
where sum(N * M) <= 1e6
