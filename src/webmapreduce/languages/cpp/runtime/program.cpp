// The core's calls into a C++ program, and the report of an exception that nothing caught.
#include "wmr_program.hpp"

#include <cxxabi.h>

#include <cstdio>
#include <cstdlib>
#include <exception>
#include <typeinfo>

// The hooks may also be written outside the class, as in C.
__attribute__((weak)) void begin_task();
__attribute__((weak)) void end_task();

namespace {

[[noreturn]] void report_exception() {
    const std::type_info* type = abi::__cxa_current_exception_type();
    if (!type) abort();
    const char* readable = abi::__cxa_demangle(type->name(), nullptr, nullptr, nullptr);
    const char* name = readable ? readable : type->name();
    try {
        throw;
    } catch (const std::bad_array_new_length& error) {
        wmr_fail(name, error.what());
    } catch (const std::bad_alloc&) {
        wmr_fail("OutOfMemory", "");
    } catch (const std::exception& error) {
        wmr_fail(name, error.what());
    } catch (const std::string& text) {
        wmr_fail("std::string", text.c_str());
    } catch (const char* text) {
        wmr_fail("const char*", text);
    } catch (int number) {
        wmr_fail(name, std::to_string(number).c_str());
    } catch (...) {
        wmr_fail(name, "");
    }
}

// Early, because the constructor of a global object may throw.
__attribute__((constructor(102))) void catch_exceptions() {
    static std::ios_base::Init streams;
    std::set_terminate(report_exception);
}

}  // namespace

void wmr_program_begin() {
    if (begin_task) begin_task();
    wmr::detail::program.create();
}

void wmr_program_call(wmr_text key, wmr_text value) {
    static std::string key_text, value_text;  // kept, to save allocating them for each record
    wmr::detail::program.call(key_text.assign(key.data, key.size), value_text.assign(value.data, value.size));
}

void wmr_program_end() {
    if (end_task) end_task();
    wmr::detail::program.destroy();
}

void wmr_program_flush_log() {
    std::cout.flush();
    std::clog.flush();
    fflush(stdout);
    fflush(stderr);
}
