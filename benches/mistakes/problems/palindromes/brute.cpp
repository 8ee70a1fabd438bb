// Reverses every substring: cubic.
#include <iostream>
#include <string>

int main() {
    std::string word, longest;
    std::cin >> word;
    long long count = 0;
    for (size_t from = 0; from < word.size(); from++) {
        for (size_t length = 1; from + length <= word.size(); length++) {
            std::string part = word.substr(from, length);
            if (part != std::string(part.rbegin(), part.rend())) continue;
            count++;
            if (length > longest.size()) longest = part;
        }
    }
    std::cout << count << '\n' << longest << '\n';
}
