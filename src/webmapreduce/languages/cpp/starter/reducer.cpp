// Called once for each distinct key, with
// all of that key's values, as a stream.
class reducer {
public:
    void reduce(std::string key,
                wmr::datastream values) {
        long total = 0;
        long value;
        while (values >> value) {
            total += value;
        }
        wmr::emit(key, total);
    }
};
