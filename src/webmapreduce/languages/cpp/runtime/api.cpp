// The parts of wmr.h that need not be compiled again for each program.
#include "wmr.h"

#include <algorithm>
#include <climits>
#include <cstdlib>

namespace wmr {
namespace detail {

std::string to_text(const char* value) { return value; }
std::string to_text(char* value) { return value; }
std::string to_text(char value) { return std::string(1, value); }
std::string to_text(int value) { return std::to_string(value); }
std::string to_text(long value) { return std::to_string(value); }
std::string to_text(long long value) { return std::to_string(value); }
std::string to_text(unsigned value) { return std::to_string(value); }
std::string to_text(unsigned long value) { return std::to_string(value); }

std::string to_text(double value) {
    char text[32];
    return std::string(text, snprintf(text, sizeof text, "%g", value));
}

void from_text(const char* text, size_t size, std::string& target) { target.assign(text, size); }
void from_text(const char* text, size_t, long& target) { target = strtol(text, nullptr, 10); }
void from_text(const char* text, size_t, long long& target) { target = strtoll(text, nullptr, 10); }

void from_text(const char* text, size_t, int& target) {
    target = std::min<long>(std::max<long>(strtol(text, nullptr, 10), INT_MIN), INT_MAX);
}

// One stream is reused, because making one is slow. strtod would read the name "Nancy" as NaN.
void from_text(const char* text, size_t size, double& target) {
    static thread_local std::istringstream& stream = *new std::istringstream;
    stream.clear();
    stream.str(std::string(text, size));
    target = 0;
    stream >> target;
}

void from_text(const char* text, size_t size, std::stringstream& target) {
    target.clear();  // a stream that was read to its end refuses more
    target.seekp(0, std::ios::end).write(text, size);
}

}  // namespace detail

void count(const std::string& name, long long amount) { wmr_count(name.c_str(), amount); }

std::string utility::param(const std::string& name) { return wmr_param(name.c_str(), nullptr); }
std::string utility::file(const std::string& name) { return wmr_file(name.c_str()); }
std::string utility::source() { return wmr_source(); }

std::string utility::param(const std::string& name, const std::string& fallback) {
    return wmr_param(name.c_str(), fallback.c_str());
}

int utility::stringToInt(const std::string& text) { return fromString<int>(text); }
long utility::stringToLong(const std::string& text) { return fromString<long>(text); }
float utility::stringToFloat(const std::string& text) { return fromString<float>(text); }
double utility::stringToDouble(const std::string& text) { return fromString<double>(text); }
bool utility::stringToBool(const std::string& text) { return text == "true" || fromString<bool>(text); }

std::vector<std::string> utility::split(const std::string& text, char delimiter) {
    std::vector<std::string> fields;
    for (size_t start = 0, end; start < text.size(); start = end + 1) {
        end = std::min(text.find(delimiter, start), text.size());
        fields.emplace_back(text, start, end - start);
    }
    return fields;
}

std::vector<std::string> utility::splitString(const std::string& text, char delimiter) {
    return split(text, delimiter);
}

std::vector<std::string> utility::split_multi(const std::string& text, const std::string& delimiters) {
    bool parts[UCHAR_MAX + 1] = {};
    for (unsigned char each : delimiters) parts[each] = true;
    std::vector<std::string> fields;
    fields.reserve(16);
    for (size_t start = 0, end = 0; start < text.size(); start = ++end) {
        while (end < text.size() && !parts[static_cast<unsigned char>(text[end])]) end++;
        if (end > start) fields.emplace_back(text.data() + start, end - start);
    }
    return fields;
}

}  // namespace wmr
