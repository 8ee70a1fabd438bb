# For each n, print how many positive divisors it has.
T in 1..100
repeat T: n in 1..1e18
