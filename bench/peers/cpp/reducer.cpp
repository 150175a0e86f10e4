#include <iostream>
#include <string>

int main() {
    std::ios::sync_with_stdio(false);
    std::cin.tie(nullptr);
    std::string word, key, value;
    long total = 0;
    while (std::getline(std::cin, key, '\t') && std::getline(std::cin, value)) {
        if (key != word) {
            if (total) std::cout << word << '\t' << total << '\n';
            word = key;
            total = 0;
        }
        total += std::stol(value);
    }
    if (total) std::cout << word << '\t' << total << '\n';
}
