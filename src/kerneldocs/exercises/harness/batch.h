// Runs one case on many versions of a solution. batch.py writes the program around this.
#pragma once

#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "kd_cases/harness.h"

namespace kd_batch {

// A version is taken to hang once it has used this many times the first one's CPU time, and a
// little more. A limit on the clock would have to allow for a busy machine.
constexpr double patience = 10, spare_seconds = 0.05;

inline int running_version;

inline double seconds_of(timeval time) { return time.tv_sec + time.tv_usec / 1e6; }

// It leaves its report and its result in a folder that is named by its number.
[[noreturn]] inline void run_version(void (*run_case)(int), const char* case_number,
                                     const char* version, double cpu_seconds) {
    if (mkdir(version, 0700) || chdir(version) || !freopen("/dev/null", "w", stdout) ||
        !freopen("/dev/null", "w", stderr)) {
        _exit(1);
    }
    setenv("KERNELDOCS_REPORT", "report", 1);
    running_version = atoi(version);
    itimerval limit = {};
    limit.it_value.tv_sec = cpu_seconds;
    limit.it_value.tv_usec = 1e6 * (cpu_seconds - limit.it_value.tv_sec);
    setitimer(ITIMER_VIRTUAL, &limit, nullptr);
    exit(kd_grader::grade(run_case, case_number));
}

// The arguments are the case's number and then the versions'. Prints an exit code for each version,
// which is negative for a signal.
inline int run(void (*run_case)(int), int count, char** arguments) {
    double cpu_seconds = 0;  // no limit
    for (int n = 2; n < count; n++) {
        pid_t child = fork();
        if (!child) run_version(run_case, arguments[1], arguments[n], cpu_seconds);
        int status;
        rusage used;
        if (child < 0 || wait4(child, &status, 0, &used) < 0) return 1;
        if (n == 2) {
            double seconds = seconds_of(used.ru_utime) + seconds_of(used.ru_stime);
            cpu_seconds = spare_seconds + patience * seconds;
        }
        printf("%d\n", WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status));
        fflush(stdout);
    }
    return 0;
}

}  // namespace kd_batch
