#include <time.h>
#include <unistd.h>

#include <fstream>

static int* volatile nowhere;

static double milliseconds() {
    timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

class mapper {
    long records = 0;
    bool hooked = false;
    std::vector<std::string> hoard;

public:
    void begin_task() { wmr::count("tasks begun"); }

    void map(std::string key, std::string value) {
        records++;
        if (key == "!words") {
            for (const std::string& word : wmr::utility::split(value, ' ')) wmr::emit(word, 1);
        } else if (key == "!print") {
            std::cout << "out " << value << "\n";
            std::cerr << "err\n";
        } else if (key == "!raise") {
            *nowhere = 1;
        } else if (key == "!exit") {
            exit(0);
        } else if (key == "!break") {
            wmr::emit("k", "up\ndown");
        } else if (key == "!tab") {
            wmr::emit("a\tb", "v");
        } else if (key == "!count") {
            wmr::count(value, 2);
        } else if (key == "!param") {
            wmr::emit(value, wmr::utility::param(value, "none"));
        } else if (key == "!source") {
            wmr::emit("source", wmr::utility::source());
        } else if (key == "!file") {
            std::ifstream in(wmr::utility::file(value));
            std::string line;
            std::getline(in, line);
            wmr::emit(value, line);
        } else if (key == "!hooks") {
            hooked = true;
        } else if (key == "!wide") {
            wmr::emit("wide", std::string(std::stol(value), 'x'));
        } else if (key == "!repeat") {
            for (long left = std::stol(value); left; left--) wmr::emit("size", "v");
        } else if (key == "!busy") {
            for (double end = milliseconds() + std::stol(value); milliseconds() < end;) {}
        } else if (key == "!sleep") {
            sleep(600);
        } else if (key == "!hog") {
            for (;;) hoard.emplace_back(100000, 'x');
        } else if (key == "!flood") {
            for (;;) wmr::emit("k", "a value of some length");
        } else if (key == "!shout") {
            for (;;) std::cout << "a line of some length\n";
        } else if (key == "!spin") {
            for (;;) milliseconds();
        } else {
            wmr::emit(key, value);
        }
    }

    void end_task() {
        if (hooked) wmr::emit("records", records);
    }
};
