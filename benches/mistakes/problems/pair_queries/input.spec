# For each query, print YES if two elements at different positions have k as their sum, product or
# xor, whichever is asked for, and NO if none do.
N in 2..1e5, Q in 1..20
A[N] in 1..1e9
repeat Q: op in {"sum", "product", "xor"}, k in 0..1e18
