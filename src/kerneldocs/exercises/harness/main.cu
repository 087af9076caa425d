// Runs one case of an exercise. The headers that are not in this folder are made by program.py.
#include "kd_cases/harness.h"

#include "save_macros.h"
#define main answer_main
#include "answer.cu"
#include "restore_macros.h"

// In a namespace, so that the answer is free to use any name.
namespace kd_cases {

#include "cases.cu"

static void run_case(int number) {
    switch (number) {
#include "calls.h"
    }
}

}  // namespace kd_cases

int main(int, char** argv) { return kd_grader::grade(kd_cases::run_case, argv[1]); }
