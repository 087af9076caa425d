// The rewriter: a program that the native build and the browser both run on preprocessed CUDA C++.
//
//     rewriter [OPTION...] HOST_PASS [DEVICE_PASS] -o OUTPUT
//
// It writes plain C++ to OUTPUT, where "-" is standard output, and a summary in JSON to standard
// error. The options:
//
//     --nvrtc          the program may use the C library's names for its own things
//     --all-device     a function without a specifier is device code
//     --no-checks      leave out the checks of local arrays and of calls to host functions
//     --no-extras      only what the program needs to compile; for a compiler's messages alone
//     --optimize-cccl  add pragmas by which g++ optimizes Thrust and libcu++, and nothing else
#include <stdio.h>
#include <stdlib.h>

#include "host_names.h"
#include "optimizing.h"
#include "passes.h"
#include "program.h"

namespace rewriter {
namespace {

[[noreturn]] void fail(const char* path) {
    perror(path);
    exit(1);
}

string read_file(const char* path) {
    FILE* file = fopen(path, "rb");
    if (!file) fail(path);
    string text;
    char chunk[16384];
    while (size_t size = fread(chunk, 1, sizeof chunk, file)) text.append(chunk, size);
    fclose(file);
    return text;
}

void write_file(const char* path, const string& text) {
    FILE* file = strcmp(path, "-") ? fopen(path, "wb") : stdout;
    if (!file || fwrite(text.data(), 1, text.size(), file) != text.size() || fflush(file))
        fail(path);
}

// The items are names and fixed phrases, which need no escapes.
string json_list(const vector<string>& items) {
    string list;
    for (const string& item : items) list += concat({list.empty() ? "\"" : ",\"", item, "\""});
    return "[" + list + "]";
}

void print_summary(const Summary& summary) {
    auto json = [](bool value) { return value ? "true" : "false"; };
    fprintf(stderr,
            "{\"unsupported\":%s,\"kernels\":%s,\"may_spin\":%s,\"has_destructor\":%s,"
            "\"uses_wide_alignment\":%s}\n",
            json_list(summary.unsupported).c_str(), json_list(summary.kernels).c_str(),
            json(summary.may_spin), json(summary.has_destructor),
            json(summary.uses_wide_alignment));
}

}  // namespace
}  // namespace rewriter

int main(int count, char** arguments) {
    using namespace rewriter;
    bool is_nvrtc = false, optimizes_cccl = false;
    Extras extras;
    const char* output = nullptr;
    vector<string> passes;
    for (int i = 1; i < count; ++i) {
        if (!strcmp(arguments[i], "--nvrtc")) is_nvrtc = true;
        else if (!strcmp(arguments[i], "--optimize-cccl")) optimizes_cccl = true;
        else if (!strcmp(arguments[i], "--no-checks")) extras.checks = false;
        else if (!strcmp(arguments[i], "--no-extras")) extras.refinements = extras.checks = false;
        else if (!strcmp(arguments[i], "--all-device")) extras.has_host_functions = false;
        else if (!strcmp(arguments[i], "-o")) output = arguments[++i];
        else passes.push_back(read_file(arguments[i]));
    }
    if (passes.empty() || !output) {
        fputs("usage: rewriter [OPTION...] HOST_PASS [DEVICE_PASS] -o OUTPUT\n", stderr);
        return 2;
    }

    Summary summary;
    string text = passes[0];
    if (passes.size() > 1) {
        PassMerger merger(passes[0], passes[1]);
        if (merger.has_conflict)
            summary.refuse("declarations outside functions that depend on __CUDA_ARCH__");
        if (merger.has_split_lambda)
            summary.refuse("__CUDA_ARCH__ in a host function that has a device lambda");
        text = merger.merged;
    }
    if (is_nvrtc) text = without_host_names(text);
    text = ProgramRewriter(text, extras, summary).rewrite();
    write_file(output, optimizes_cccl ? optimizing_only_cccl(text) : text);
    print_summary(summary);
}
