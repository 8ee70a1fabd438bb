# Print how many non-empty runs of consecutive elements add up to exactly K.
N in 1..2e5, K in -1e14..1e14
A[N] in -1e9..1e9
