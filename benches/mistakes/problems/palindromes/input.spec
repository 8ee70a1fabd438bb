# Print how many substrings are palindromes, counting each position on its own. Then print the
# longest of them, and the leftmost if several are as long.
S[1..2e5] in [a-z]
