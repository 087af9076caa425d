// The grader as one translation unit. It is host code, built without the emulator's checks.
#include "costs.cpp"
#include "result.cpp"
#include "rules.cpp"
#include "values.cpp"
#include "watched.cpp"
#include "work_rules.cpp"

namespace kd_grader {
namespace {

void expect_unwritten(const Watched& buffer) {
    for (int i = 0; i < buffer.size && !result.kind; i++) {
        if (!buffer.touches[i].writer) continue;
        const char* name = buffer.name;
        fail("broken-rule", text("%s[%d] was written; %s is only to be read", name, i, name));
    }
}

}  // namespace

int grade(void (*run_case)(int), const char* number) {
    start_watching();
    run_case(atoi(number));
    for (Watched* buffer = last_buffer; buffer; buffer = buffer->next) {
        if (!buffer->is_output) expect_unwritten(*buffer);
    }
    if (!result.label.letters[0]) fail("failure", text("this case calls no `expect`"));
    FILE* file = fopen("result.json", "w");
    if (!file) return 1;
    write_result(file);
    return fclose(file);
}

}  // namespace kd_grader
