// Fills a case's buffers, and compares what they hold in the end.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <kerneldocs/api.h>

#include "result.h"
#include "watched.h"

namespace kd_grader {

Storage& allocate(const char* name, Shape shape, size_t element_bytes) {
    Watched& buffer = *(Watched*)calloc(1, sizeof(Watched));
    buffer.watched = &buffer;
    buffer.name = name;
    buffer.shape = shape;
    buffer.size = (shape.slices ? shape.slices : 1) * (shape.rows ? shape.rows : 1) * shape.columns;
    buffer.element_bytes = element_bytes;
    buffer.touches = (Touches*)calloc(buffer.size, sizeof(Touches));
    cudaMalloc((void**)&buffer.device, buffer.size * element_bytes);
    buffer.first = last_buffer ? last_buffer->first + last_buffer->size : 0;
    buffer.next = last_buffer;
    last_buffer = &buffer;
    return buffer;
}

void begin_fill(Watched& buffer) {
    buffer.initial = (char*)realloc(buffer.initial, buffer.size * buffer.element_bytes);
}

void end_fill(Watched& buffer) {
    cudaMemcpy(buffer.device, buffer.initial, buffer.size * buffer.element_bytes,
               cudaMemcpyHostToDevice);
}

void fail_unfilled(const Watched& buffer, int i) {
    fail("failure", text("cases.cu reads %s[%d]; fill the buffer first", buffer.name, i));
}

int random_below(int bound) {
    static unsigned state = 2012;
    state = state * 1664525u + 1013904223u;
    return (state >> 8) % bound;
}

double random_between(double low, double high, int parts) {
    constexpr int steps = 1 << 24;
    return round(parts * (low + (high - low) * random_below(steps) / (steps - 1))) / parts;
}

bool is_close(double actual, double expected) {
    return fabs(actual - expected) <= 1e-5 * fmax(1.0, fabs(expected));
}

const void* read_back(Watched& buffer) {
    buffer.is_output = true;
    cudaError_t error = cudaDeviceSynchronize();
    if (!error) error = cudaGetLastError();
    if (error) fail("failure", text("the kernel failed: %s", cudaGetErrorString(error)));
    if (result.kind) return nullptr;

    size_t bytes = buffer.element_bytes;
    char* actual = buffer.actual = (char*)realloc(buffer.actual, buffer.size * bytes);
    cudaMemcpy(actual, buffer.device, buffer.size * bytes, cudaMemcpyDeviceToHost);
    // Only what a kernel wrote counts.
    for (int i = 0; i < buffer.size && buffer.initial; i++) {
        if (!buffer.touches[i].writer)
            memcpy(actual + i * bytes, buffer.initial + i * bytes, bytes);
    }
    return actual;
}

void compare(const Watched& buffer, FunctionRef<bool(int)> agrees, FunctionRef<Text(int)> expected,
             FunctionRef<Text(int)> actual) {
    auto has_value = [&](int i) { return buffer.initial || buffer.touches[i].writer; };
    auto is_right = [&](int i) { return has_value(i) && agrees(i); };
    auto actual_at = [&](int i) { return has_value(i) ? actual(i) : text("not written"); };

    int at = 0;
    while (at < buffer.size - 1 && is_right(at)) at++;
    report(text("%s[%d]", buffer.name, at), expected(at), actual_at(at), is_right(at));

    result.buffer = buffer.name;
    result.shape = buffer.shape;
    result.count = buffer.size < Result::most_neighbours ? buffer.size : Result::most_neighbours;
    result.first = at < result.count ? 0 : at - result.count / 2;
    if (result.first > buffer.size - result.count) result.first = buffer.size - result.count;
    for (int n = 0, i = result.first; n < result.count; n++, i++) {
        result.neighbours[n] = {expected(i), actual_at(i), is_right(i)};
    }
}

void report(const Text& label, const Text& expected, const Text& actual, bool right) {
    if (result.kind) return;
    result.label = label;
    result.expected = expected;
    result.actual = actual;
    if (right) return;
    fail("wrong-value",
         text("%s is %s; expected %s", label.letters, actual.letters, expected.letters));
}

}  // namespace kd_grader
