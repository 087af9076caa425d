// Device buffers that remember which thread touched each of their elements.
#pragma once

#include "grader.h"

namespace kd_cases {

using kd_grader::Watched;

template <class T>
class Buffer {
  public:
    Buffer(const char* name, int slices, int rows, int columns)
        : storage(kd_grader::allocate(name, {slices, rows, columns}, sizeof(T))) {}
    Buffer(const char* name, int rows, int columns) : Buffer(name, 0, rows, columns) {}
    Buffer(const char* name, int size) : Buffer(name, 0, 0, size) {}
    operator Watched&() const { return *storage.watched; }

    template <class Function>
    void fill(Function value_at) {
        kd_grader::begin_fill(*this);
        for (int i = 0; i < storage.size; i++) ((T*)storage.initial)[i] = value_at(i);
        kd_grader::end_fill(*this);
    }

    // From 1 to 99; with halves, where T can hold them.
    void fill_random() {
        fill([](int) { return T(2 + kd_grader::random_below(197)) / 2; });
    }

    // In multiples of 1 / parts, where T can hold them. One element is 0, if that is in the range.
    void fill_between(double low, double high, int parts = 100) {
        int zero = low <= 0 && high >= 0 && storage.size > 2 ? storage.size / 2 : -1;
        fill([=](int i) {
            double value = kd_grader::random_between(low, high, parts);
            return T(i == zero ? 0 : value);
        });
    }

    T* data() const { return (T*)storage.device; }
    // What it was filled with.
    KERNELDOCS_UNCHECKED T operator[](int i) const {
        if (storage.initial) return ((T*)storage.initial)[i];
        kd_grader::fail_unfilled(*this, i);
        return T();
    }

  private:
    kd_grader::Storage& storage;
};

}  // namespace kd_cases
