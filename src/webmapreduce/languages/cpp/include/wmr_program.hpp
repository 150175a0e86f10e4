// Joins the student's class to the core. This is the precompiled header.
//
// It comes before the student's source, so that a stray brace there is not blamed on our files. The class is
// then still unknown, which is fine: GCC instantiates function templates at the end of the file.
#include "wmr.h"

namespace wmr {
namespace detail {

// In each pair of overloads, the argument 0 picks the first if it compiles.

template <typename P> auto begin(P& program, int) -> decltype(void(program.begin_task())) { program.begin_task(); }
template <typename P> void begin(P&, long) {}

template <typename P> auto end(P& program, int) -> decltype(void(program.end_task())) { program.end_task(); }
template <typename P> void end(P&, long) {}

template <typename P, size_t = sizeof(P)> constexpr bool is_defined(int) { return true; }
template <typename P> constexpr bool is_defined(long) { return false; }

template <typename P> P*& instance() {
    static P* program;
    return program;
}

template <typename P> void create() {
    static_assert(is_defined<P>(0), "its class is missing");
    instance<P>() = new P();
    detail::begin(*instance<P>(), 0);
}

template <typename P> void destroy() {
    detail::end(*instance<P>(), 0);
    delete instance<P>();
}

// The arguments are variables, so that a method may take them by reference.

template <typename P> void call_map(std::string& key, std::string& value) { instance<P>()->map(key, value); }

template <typename P> void call_reduce(std::string& key, std::string&) {
    const std::string original = key;
    datastream values(original);
    instance<P>()->reduce(key, values);
}

struct entry_points {
    void (*create)();
    void (*call)(std::string& key, std::string& value);
    void (*destroy)();
};
extern const entry_points program;

}  // namespace detail
}  // namespace wmr
