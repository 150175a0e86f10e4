static int* volatile nowhere;

class reducer {
    long groups = 0;
    bool hooked = false;

public:
    void reduce(std::string key, wmr::datastream values) {
        std::string value;
        long number = 0, total = 0;
        groups++;
        if (key.rfind("sum", 0) == 0) {
            while (values >> number) total += number;
            wmr::emit(key, total);
        } else if (key.rfind("one", 0) == 0) {
            values >> value;
            wmr::emit(key, value);
        } else if (key.rfind("none", 0) == 0) {
            wmr::emit(key, "called");
        } else if (key == "size") {
            for (; !values.eof(); total++) values >> value;
            wmr::emit(key, total);
        } else if (key == "raise") {
            *nowhere = 1;
        } else if (key == "stray") {
            wmr::emit("other", "v");
        } else if (key == "records") {
            hooked = true;
            values >> number;
            wmr::count("records seen", number);
        } else {
            while (values >> value) wmr::emit(key, value);
        }
    }

    void end_task() {
        if (hooked) wmr::emit("groups", groups);
    }
};
