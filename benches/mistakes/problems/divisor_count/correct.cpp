// Divides out the primes up to the cube root. What is left is 1, a prime, the square of a prime
// or the product of two primes.
#include <cmath>
#include <cstdio>
#include <vector>

using u64 = unsigned long long;

const int SIEVE_LIMIT = 1000000;
// Miller-Rabin makes no error below 2^64 with these.
const u64 BASES[] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37};

std::vector<u64> sieve() {
    std::vector<u64> primes;
    std::vector<char> composite(SIEVE_LIMIT + 1);
    for (u64 p = 2; p <= SIEVE_LIMIT; p++) {
        if (composite[p]) continue;
        primes.push_back(p);
        for (u64 multiple = p * p; multiple <= SIEVE_LIMIT; multiple += p) composite[multiple] = 1;
    }
    return primes;
}

u64 multiply(u64 a, u64 b, u64 modulus) {
    return static_cast<unsigned __int128>(a) * b % modulus;
}

u64 power(u64 base, u64 exponent, u64 modulus) {
    u64 result = 1;
    for (; exponent > 0; exponent /= 2) {
        if (exponent % 2) result = multiply(result, base, modulus);
        base = multiply(base, base, modulus);
    }
    return result;
}

bool is_probable_prime(u64 n, u64 base) {
    for (u64 exponent = n - 1;; exponent /= 2) {
        u64 x = power(base, exponent, n);
        if (x == n - 1) return true;
        if (exponent % 2) return x == 1;
    }
}

bool is_prime(u64 n) {
    for (u64 base : BASES) {
        if (n % base == 0) return n == base;
        if (!is_probable_prime(n, base)) return false;
    }
    return true;
}

bool is_square(u64 n) {
    u64 root = std::llround(std::sqrt(n));
    return root * root == n;
}

int divisors(u64 n, const std::vector<u64>& primes) {
    int count = 1;
    for (u64 p : primes) {
        if (p * p * p > n) break;
        int exponent = 0;
        for (; n % p == 0; n /= p) exponent++;
        count *= exponent + 1;
    }
    if (n == 1) return count;
    if (is_prime(n)) return 2 * count;
    if (is_square(n)) return 3 * count;
    return 4 * count;
}

int main() {
    std::vector<u64> primes = sieve();
    int tests;
    scanf("%d", &tests);
    while (tests--) {
        u64 n;
        scanf("%llu", &n);
        printf("%d\n", divisors(n, primes));
    }
}
