// What an exercise's cases.cu can expect of an answer.
#pragma once

#include <stdarg.h>
#include <string.h>

#include "buffer.h"
#include "rules.h"

namespace kd_grader {

template <class Integer>
Text shown(Integer value) {
    return text("%lld", (long long)value);
}
inline Text shown(double value) { return value == value ? text("%.7g", value) : text("nan"); }
inline Text shown(float value) { return shown((double)value); }
inline Text shown(int2 value) { return text("(%d, %d)", value.x, value.y); }
inline Text shown(int3 value) { return text("(%d, %d, %d)", value.x, value.y, value.z); }

template <class T>
bool agree(T actual, T expected) {
    return !memcmp(&actual, &expected, sizeof(T));
}
inline bool agree(double actual, double expected) { return is_close(actual, expected); }
inline bool agree(float actual, float expected) { return is_close(actual, expected); }

}  // namespace kd_grader

namespace kd_cases {

using kd_grader::text;
using kd_grader::Text;

// One value, such as what a host function returned.
template <class Actual, class T>
bool expect_equal(const Text& label, Actual actual, T expected) {
    bool right = (Actual)(T)actual == actual && kd_grader::agree((T)actual, expected);
    kd_grader::report(label, kd_grader::shown(expected), kd_grader::shown(actual), right);
    return right;
}

// In the end, element i of the buffer holds expected_at(i).
template <class T, class Function>
void expect(const Buffer<T>& buffer, Function expected_at) {
    const T* actual = (const T*)kd_grader::read_back(buffer);
    if (!actual) return;
    kd_grader::compare(
        buffer, [&](int i) { return kd_grader::agree(actual[i], (T)expected_at(i)); },
        [&](int i) { return kd_grader::shown((T)expected_at(i)); },
        [&](int i) { return kd_grader::shown(actual[i]); });
}

}  // namespace kd_cases
