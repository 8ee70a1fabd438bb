# Version 0 is an empty stack. Operation i makes version i from version v, by pushing x or by popping
# the top if there is one. For each new version, print the sum of its elements modulo 1,000,000,007.
Q in 1..2e5
repeat Q as i:
  | op = "push", v in 0..i-1, x in 0..1e9
  | op = "pop", v in 0..i-1
