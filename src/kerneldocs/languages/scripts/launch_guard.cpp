// Linked beside a snippet that runs on a GPU, with the linker's --wrap for each function below.
//
// A program that checks no errors prints nothing and exits 0 when its kernels never ran. The guard
// fails it for an error that it never looked at, if that came from a <<<>>> launch, which returns
// no code, or left the device unusable. Any other call returned its code to the program.
#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>

extern "C" {

int __real_main(int argc, char** argv, char** environment);
[[noreturn]] void __real_exit(int status);
cudaError_t __real_cudaDeviceReset();
cudaError_t __real_cudaSetDevice(int device);
cudaError_t __real_cudaGetDeviceCount(int* count);
cudaError_t __real_cudaGetLastError();
cudaError_t __real_cudaPeekAtLastError();
const char* __real_cudaGetErrorString(cudaError_t error);
const char* __real_cudaGetErrorName(cudaError_t error);
unsigned __real___cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared, void* stream);

static cudaError_t looked_at = cudaSuccess;
// From a failed launch, or from before a reset.
static cudaError_t unseen = cudaSuccess;
// The answer to a question about devices, which programs ask in order to handle a "no".
static cudaError_t answered = cudaSuccess;
static thread_local bool in_chevron_launch = false;

static cudaError_t look_at(cudaError_t error) {
    if (error != cudaSuccess) looked_at = error;
    if (error == unseen) unseen = cudaSuccess;
    return error;
}

static cudaError_t after_launch(cudaError_t error) {
    if (in_chevron_launch && error != cudaSuccess) unseen = error;
    in_chevron_launch = false;
    return error;
}

static cudaError_t ignored_error() {
    if (unseen != cudaSuccess) return unseen;
    cudaError_t error = __real_cudaPeekAtLastError();
    if (error == cudaSuccess || error == looked_at || error == answered) return cudaSuccess;
    bool is_usable = cudaFree(nullptr) == cudaSuccess;
    return is_usable ? cudaSuccess : error;
}

// Under a shell, stderr is part of the output that a page shows, so the words go to a log there.
static void report(cudaError_t error, const char* which) {
    const char* path = getenv("KERNELDOCS_LOG");
    FILE* log = path ? fopen(path, "a") : nullptr;
    bool lacks_driver = error == cudaErrorInsufficientDriver;
    fprintf(log ? log : stderr, "%sCUDA error %d, %s: %s\n%s", log ? "guard " : "", int(error),
            which, __real_cudaGetErrorString(error),
            lacks_driver ? "The NVIDIA driver is missing, or older than nvcc.\n" : "");
    if (log) fputc(0, log), fclose(log);
}

// On a shared card, any error may be the neighbours' doing, as when they have taken its memory.
// The program may have passed over it, so it runs again alone.
static void ask_to_run_alone_after_error() {
    const char* request = getenv("KERNELDOCS_RUN_ALONE");
    if (!request || (looked_at == cudaSuccess && __real_cudaPeekAtLastError() == cudaSuccess))
        return;
    if (FILE* file = fopen(request, "w")) fclose(file);
}

static int final_status(int status) {
    ask_to_run_alone_after_error();
    if (status != 0) {
        cudaError_t last = __real_cudaPeekAtLastError();
        if (last == cudaSuccess) last = unseen != cudaSuccess ? unseen : looked_at;
        if (last != cudaSuccess) report(last, "the last before it exited");
        return status;
    }
    cudaError_t error = ignored_error();
    if (error == cudaSuccess) return 0;
    report(error, "which the program never checked");
    return 1;
}

int __wrap_main(int argc, char** argv, char** environment) {
    return final_status(__real_main(argc, argv, environment));
}

[[noreturn]] void __wrap_exit(int status) { __real_exit(final_status(status)); }

cudaError_t __wrap_cudaDeviceReset() {
    ask_to_run_alone_after_error();
    unseen = ignored_error();
    return __real_cudaDeviceReset();
}

cudaError_t __wrap_cudaSetDevice(int device) { return answered = __real_cudaSetDevice(device); }

cudaError_t __wrap_cudaGetDeviceCount(int* count) {
    return answered = __real_cudaGetDeviceCount(count);
}

cudaError_t __wrap_cudaGetLastError() { return look_at(__real_cudaGetLastError()); }

cudaError_t __wrap_cudaPeekAtLastError() { return look_at(__real_cudaPeekAtLastError()); }

const char* __wrap_cudaGetErrorString(cudaError_t error) {
    return __real_cudaGetErrorString(look_at(error));
}

const char* __wrap_cudaGetErrorName(cudaError_t error) {
    return __real_cudaGetErrorName(look_at(error));
}

unsigned __wrap___cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared, void* stream) {
    in_chevron_launch = true;
    unsigned refused = __real___cudaPushCallConfiguration(grid, block, shared, stream);
    if (refused) after_launch(__real_cudaPeekAtLastError());
    return refused;
}

// Which of these a launch calls depends on the CUDA version and the default stream, and older
// runtimes lack some, so they are weak.
#define GUARD_LAUNCH(name)                                                                       \
    __attribute__((weak)) cudaError_t __real_##name(void*, dim3, dim3, void**, size_t, void*);   \
    cudaError_t __wrap_##name(void* kernel, dim3 grid, dim3 block, void** args, size_t shared,   \
                              void* stream) {                                                    \
        return after_launch(__real_##name(kernel, grid, block, args, shared, stream));           \
    }

GUARD_LAUNCH(cudaLaunchKernel)
GUARD_LAUNCH(cudaLaunchKernel_ptsz)
GUARD_LAUNCH(__cudaLaunchKernel)
GUARD_LAUNCH(__cudaLaunchKernel_ptsz)
}
