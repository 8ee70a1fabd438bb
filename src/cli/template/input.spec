# The input from top to bottom, with the statement's true limits.
# This example asks for the largest sum of a non-empty run of numbers.
N in 1..1e5
A[N] in -1e9..1e9

# More that a description can say:
#
#   N M in 1..100, K in 0..N         several values on one line
#   S[1..50] in [a-z]                a string of 1 to 50 letters
#   G[N][M] in [.#]                  N lines of M characters
#   repeat M: u v in 1..N            M lines
#   where simple(u, v)               also tree, connected, dag
#   where sorted(A), distinct(A)     also permutation, count, sum
#
#   T in 1..100                      several tests in one input
#   repeat T:
#     N in 1..1e5
#     A[N] in 0..9
#   where sum(N) <= 2e5
#
#   repeat Q:                        lines of several kinds
#     | op = 1, l in 1..N, r in l..N
#     | op = 2, x in 1..N
