// What one case comes to.
#pragma once

#include <stdio.h>

#include <kd_cases/grader.h>

namespace kd_grader {

struct Result {
    // One value that stands for the case: the first wrong one, if there is one.
    Text label, expected, actual;
    // The first fault; null while there is none.
    const char* kind;
    Text problem;

    // That value among its neighbours.
    static constexpr int most_neighbours = 12;
    int first, count;
    struct {
        Text expected, actual;
        bool right;
    } neighbours[most_neighbours];
    // Of the buffer that they lie in.
    const char* buffer;
    Shape shape;
};

inline Result result;

// Only the first fault counts.
void fail(const char* kind, const Text& problem);
// As JSON, for verdict.js.
void write_result(FILE* file);

}  // namespace kd_grader
