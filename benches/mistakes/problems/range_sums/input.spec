# Query 1 adds x to every element from l to r. Query 2 prints the sum of the elements from a to b.
N Q in 1..2e5
A[N] in -1e6..1e6
repeat Q:
  | op = 1, l in 1..N, r in l..N, x in -1e6..1e6
  | op = 2, a in 1..N, b in a..N
where count(op, 2) >= 1
