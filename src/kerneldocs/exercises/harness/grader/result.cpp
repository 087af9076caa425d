#include "result.h"

#include <stdarg.h>

namespace kd_grader {

Text text(const char* format, ...) {
    Text made;
    va_list values;
    va_start(values, format);
    vsnprintf(made.letters, sizeof made.letters, format, values);
    va_end(values);
    return made;
}

void fail(const char* kind, const Text& problem) {
    if (result.kind) return;
    result.kind = kind;
    result.problem = problem;
}

static void write_field(FILE* file, const char* name, const char* value) {
    fprintf(file, "\"%s\":\"", name);
    for (const char* letter = value ? value : ""; *letter; letter++) {
        bool plain = *letter != '"' && *letter != '\\' && (unsigned char)*letter >= ' ';
        fprintf(file, plain ? "%c" : "\\u%04x", *letter);
    }
    fputs("\",", file);
}

void write_result(FILE* file) {
    fputs("{", file);
    write_field(file, "label", result.label.letters);
    write_field(file, "expected", result.expected.letters);
    write_field(file, "actual", result.actual.letters);
    write_field(file, "kind", result.kind);
    write_field(file, "problem", result.problem.letters);
    write_field(file, "buffer", result.buffer);
    fputs("\"shape\":[", file);
    if (result.shape.slices) fprintf(file, "%d,", result.shape.slices);
    if (result.shape.rows) fprintf(file, "%d,", result.shape.rows);
    fprintf(file, "%d],\"neighbours\":[", result.shape.columns);
    for (int n = 0; n < result.count; n++) {
        fputs(n ? ",{" : "{", file);
        write_field(file, "expected", result.neighbours[n].expected.letters);
        write_field(file, "actual", result.neighbours[n].actual.letters);
        fprintf(file, "\"index\":%d,\"right\":%s}", result.first + n,
                result.neighbours[n].right ? "true" : "false");
    }
    fputs("]}\n", file);
}

}  // namespace kd_grader
