// What the templates of this folder need of the grader. That is compiled once, from ../grader,
// since each line here is compiled again for every answer, with checks and without optimizing.
#pragma once

#include <stddef.h>

namespace kd_grader {

struct Text {
    char letters[240];
};

__attribute__((format(printf, 1, 2))) Text text(const char* format, ...);

// Lets the grader call a lambda that it was not compiled with.
template <class Signature>
class FunctionRef;

template <class Value, class... Indices>
class FunctionRef<Value(Indices...)> {
  public:
    template <class Function>
    FunctionRef(Function&& function)
        : function((void*)&function), call(invoke<decltype(&function)>) {}
    Value operator()(Indices... indices) const { return call(function, indices...); }

  private:
    template <class Pointer>
    static Value invoke(void* function, Indices... indices) {
        return Value((*(Pointer)function)(indices...));
    }
    void* function;
    Value (*call)(void*, Indices...);
};

// `slices` is 0 unless the buffer is a volume, and `rows` is 0 if it is flat.
struct Shape {
    int slices, rows, columns;
};

// Device memory, with a record of who touched it.
struct Watched;

struct Storage {
    int size;
    char* device;
    // What it was filled with; null until then.
    char* initial;
    Watched* watched;
};

// Never freed, since a case is a process of its own.
Storage& allocate(const char* name, Shape shape, size_t element_bytes);
// Between these two, `initial` is to be filled. The second copies it to the device.
void begin_fill(Watched& buffer);
void end_fill(Watched& buffer);
void fail_unfilled(const Watched& buffer, int i);

// The same numbers on every machine, with no pattern that an answer could lean on.
int random_below(int bound);
double random_between(double low, double high, int parts);

// What the kernels left in the buffer. Null if the case has failed already.
const void* read_back(Watched& buffer);
// Reports the first wrong element, or else the last one, with its neighbours.
void compare(const Watched& buffer, FunctionRef<bool(int)> agrees, FunctionRef<Text(int)> expected,
             FunctionRef<Text(int)> actual);
// Makes this the value that stands for the case, unless the case has failed already.
void report(const Text& label, const Text& expected, const Text& actual, bool right);
bool is_close(double actual, double expected);

// The rules of rules.h that take a function.
void check_owners(const Watched& buffer, FunctionRef<int(int)> owner_of);
void check_padding(const Watched& buffer, FunctionRef<bool(int)> is_padding);
void check_moves(const Watched& to, const Watched& from, FunctionRef<int(int)> source_of);
void check_warp_kinds(const Watched& buffer, FunctionRef<bool(int, int)> differ);

// Runs the case with this number, and leaves its result in a file. Returns the exit status.
int grade(void (*run_case)(int), const char* number);

}  // namespace kd_grader
