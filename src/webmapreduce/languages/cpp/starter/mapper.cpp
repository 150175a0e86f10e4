// Called once for each line of the input.
// A line with no tab arrives as the key.
class mapper {
public:
    void map(std::string key, std::string value) {
        std::vector<std::string> words =
            wmr::utility::split_multi(key, " ");
        for (const std::string& word : words) {
            wmr::emit(word, 1);
        }
    }
};
