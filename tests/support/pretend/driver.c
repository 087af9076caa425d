// As much of NVIDIA's driver as kerneldocs and the pretend libraries call. It computes nothing.
//
// It is built with COUNT cards, and keeps what its processes share in the folder STATE.
// CUDA_PRETEND_MODE is the compute mode, and CUDA_PRETEND_SLOW gives a context an H100's cost.
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

enum { OUT_OF_MEMORY = 2, NOT_INITIALIZED = 3, UNAVAILABLE = 46, NO_DEVICE = 100 };
enum { PROHIBITED = 2, EXCLUSIVE_PROCESS = 3 };

static pid_t started_in;
static int has_context;

static int number(const char* variable) { return getenv(variable) ? atoi(getenv(variable)) : 0; }

static int lock(const char* file, int how) {
    int descriptor = open(file, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (flock(descriptor, how) == 0) return descriptor;
    close(descriptor);
    return -1;
}

int pretendLog(const char* file) {
    FILE* log = fopen(file, "a");
    return log && fputc('.', log) == '.' && fclose(log) == 0;
}

int cuInit(unsigned flags) {
    const char* visible = getenv("CUDA_VISIBLE_DEVICES");
    if (visible && !*visible) return NO_DEVICE;
    // As with the real driver, a fork of a process that has started CUDA cannot use it.
    if (!started_in) started_in = getpid();
    return started_in == getpid() ? 0 : NOT_INITIALIZED;
}

int cuDeviceGetCount(int* count) {
    *count = COUNT;
    return started_in == getpid() ? 0 : NOT_INITIALIZED;
}

int cuDeviceGet(int* device, int ordinal) { return *device = ordinal, 0; }

int cuDeviceGetName(char* name, int size, int device) { return strcpy(name, "Pretend Card"), 0; }

int cuDriverGetVersion(int* version) { return *version = 12090, 0; }

// Each pretend machine has cards of its own, so that tests do not wait for each other.
int cuDeviceGetUuid_v2(char* uuid, int device) {
    unsigned hash = 0;
    for (const char* letter = STATE; *letter; letter++) hash = 31 * hash + *letter;
    snprintf(uuid, 16, "%08x%d", hash, device);
    return 0;
}

int cuDeviceGetAttribute(int* value, int which, int device) {
    *value = which == 75 ? 8 : which == 76 ? 9 : number("CUDA_PRETEND_MODE");
    return 0;
}

// On an H100 contexts are made one at a time, in 0.19 s. With one connection a context takes
// 0.115 s, of which 0.07 s cannot overlap with another's.
static void pay_for_context(void) {
    int is_light = number("CUDA_DEVICE_MAX_CONNECTIONS") == 1;
    int turn = lock(STATE "/making", LOCK_EX);
    usleep(is_light ? 70000 : 190000);
    close(turn);
    usleep(is_light ? 45000 : 0);
}

int cuDevicePrimaryCtxRetain(void** context, int device) {
    if (started_in != getpid()) return NOT_INITIALIZED;
    if (has_context) return 0;
    int mode = number("CUDA_PRETEND_MODE");
    if (mode == PROHIBITED) return UNAVAILABLE;
    if (mode == EXCLUSIVE_PROCESS && lock(STATE "/owner", LOCK_EX | LOCK_NB) < 0)
        return UNAVAILABLE;
    if (number("CUDA_PRETEND_SLOW")) pay_for_context();
    has_context = pretendLog(STATE "/contexts");
    return 0;
}

int cuDevicePrimaryCtxGetState(int device, unsigned* flags, int* active) {
    *active = has_context;
    return started_in == getpid() ? 0 : NOT_INITIALIZED;
}

// Any allocation takes all of the card's memory, until the process ends.
int cuMemAlloc_v2(void** address, size_t bytes) {
    return lock(STATE "/memory", LOCK_EX | LOCK_NB) < 0 ? OUT_OF_MEMORY : 0;
}
