// What a student's C++ program sees. Every program gets it without asking.
#ifndef WMR_H
#define WMR_H

#include <iostream>
#include <sstream>
#include <string>
#include <vector>

#include "wmr_core.h"

namespace wmr {
namespace detail {

// Streams decide how a value reads and prints. The overloads do the same for the commonest types, much faster.

template <typename T> std::string to_text(const T& value) {
    std::ostringstream stream;
    stream << value;
    return stream.str();
}
inline const std::string& to_text(const std::string& value) { return value; }
std::string to_text(const char* value);
std::string to_text(char* value);
std::string to_text(char value);
std::string to_text(int value);
std::string to_text(long value);
std::string to_text(long long value);
std::string to_text(unsigned value);
std::string to_text(unsigned long value);
std::string to_text(double value);

template <typename T> void from_text(const char* text, size_t size, T& target) {
    std::istringstream stream(std::string(text, size));
    target = T();
    stream >> target;
}
void from_text(const char* text, size_t size, std::string& target);
void from_text(const char* text, size_t size, std::stringstream& target);
void from_text(const char* text, size_t size, int& target);
void from_text(const char* text, size_t size, long& target);
void from_text(const char* text, size_t size, long long& target);
void from_text(const char* text, size_t size, double& target);

// As a default argument it holds the caller's line, so that a bad pair can be traced to it.
struct call_site {
    explicit call_site(int number = __builtin_LINE()) : line(number) {}
    int line;
};

}  // namespace detail

template <typename K, typename V>
void emit(const K& key, const V& value, detail::call_site site = detail::call_site()) {
    const std::string& key_text = detail::to_text(key);
    const std::string& value_text = detail::to_text(value);
    wmr_send_pair(key_text.data(), key_text.size(), value_text.data(), value_text.size(), site.line);
}

void count(const std::string& name, long long amount = 1);

// The values of one key. Copies share their position.
class datastream {
public:
    explicit datastream(const std::string& key) : key_(&key), failed_(false) {}

    bool eof() const { return !wmr_has_value(); }
    std::string associated_key() const { return *key_; }
    operator const void*() const { return failed_ ? 0 : this; }  // for `while (values >> value)`

    template <typename T> datastream& get(T& target) {
        wmr_text value = wmr_next_value();
        failed_ = !value.data;
        if (value.data) detail::from_text(value.data, value.size, target);
        return *this;
    }

    template <typename T> datastream& operator>>(T& target) { return get(target); }

private:
    const std::string* key_;
    bool failed_;
};

class utility {
public:
    template <typename T> static std::string toString(const T& value) { return detail::to_text(value); }

    template <typename T> static T fromString(const std::string& text) {
        T value = T();
        detail::from_text(text.c_str(), text.size(), value);
        return value;
    }

    static int stringToInt(const std::string& text);
    static long stringToLong(const std::string& text);
    static float stringToFloat(const std::string& text);
    static double stringToDouble(const std::string& text);
    static bool stringToBool(const std::string& text);

    static std::vector<std::string> split(const std::string& text, char delimiter);
    static std::vector<std::string> splitString(const std::string& text, char delimiter);
    static std::vector<std::string> split_multi(const std::string& text, const std::string& delimiters);

    // Directly in wmr, these would clash with a program's own names after `using namespace wmr`.
    static std::string param(const std::string& name);
    static std::string param(const std::string& name, const std::string& fallback);
    static std::string file(const std::string& name);
    static std::string source();
};

}  // namespace wmr

#endif
