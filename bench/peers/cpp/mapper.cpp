#include <iostream>
#include <string>

int main() {
    std::ios::sync_with_stdio(false);
    std::cin.tie(nullptr);
    for (std::string word; std::cin >> word;) std::cout << word << "\t1\n";
}
