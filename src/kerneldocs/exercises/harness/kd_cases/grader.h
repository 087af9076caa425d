// What the templates of this folder need of the grader. That is compiled once, from ../grader,
// since each line here is compiled again for every answer, with checks and without optimizing.
#pragma once

#include <stddef.h>

namespace kd_grader {

struct Text {
    char letters[240];
};

__attribute__((format(printf, 1, 2))) Text text(const char* format, ...);

// A reference to a function of an element's index.
template <class Value>
class ByIndex {
  public:
    template <class Function>
    ByIndex(Function&& function) : function((void*)&function), call(invoke<decltype(&function)>) {}
    Value operator()(int i) const { return call(function, i); }

  private:
    template <class Pointer>
    static Value invoke(void* function, int i) {
        return Value((*(Pointer)function)(i));
    }
    void* function;
    Value (*call)(void*, int);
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
// Makes room for `initial`, and then copies it to the device.
void begin_fill(Watched& buffer);
void end_fill(Watched& buffer);
void fail_unfilled(const Watched& buffer, int i);

// The same numbers on every machine, with no pattern that an answer could lean on.
int random_below(int bound);
double random_between(double low, double high, int parts);

// What the kernels left in the buffer. Null if the case has failed already.
const void* read_back(Watched& buffer);
void compare(const Watched& buffer, const ByIndex<bool>& agrees, const ByIndex<Text>& expected,
             const ByIndex<Text>& actual);
// Makes this the value that stands for the case, unless the case has failed already.
void report(const Text& label, const Text& expected, const Text& actual, bool right);
bool is_close(double actual, double expected);

// Runs the case with this number, and leaves its result in a file. Returns the exit status.
int grade(void (*run_case)(int), const char* number);

}  // namespace kd_grader
