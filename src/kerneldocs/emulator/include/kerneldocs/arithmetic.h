// What the rewriter puts around conversions, shifts and the subscripts of local arrays.
#pragma once

#include "traits.h"

namespace kerneldocs {

template <class T>
constexpr bool is_object = __is_class(T) || __is_union(T);
template <class T>
constexpr bool is_object<T&> = is_object<T>;

// As PTX's cvt, which has no result narrower than 32 bits: a char or a short is cut from that.
template <class To, class From>
KERNELDOCS_INLINE constexpr To saturated(From x) {
    constexpr bool is_signed = To(-1) < 0;
    using Word = typename Choose<is_signed, int, unsigned>::type;
    using Wide = typename Choose<(sizeof(To) < 4), Word, To>::type;
    constexpr Wide top_bit = Wide(1ull << (8 * sizeof(Wide) - 1));
    constexpr Wide lowest = is_signed ? top_bit : 0, highest = ~lowest;
    if (x != x) return To(sizeof(From) == 8 || sizeof(Wide) == 8 ? top_bit : 0);
    return To(x <= From(lowest) ? lowest : x >= From(highest) ? highest : Wide(x));
}

template <class T>
struct Bare {
    using type = T;
};
template <class T>
struct Bare<T&> : Bare<T> {};
template <class T>
struct Bare<volatile T> : Bare<T> {};

template <class T>
constexpr bool is_integer =
    Describe<T>::kind == TypeKind::Int || Describe<T>::kind == TypeKind::UInt || __is_same(T, char);
template <class T>
constexpr bool is_integer<T*> = false;

template <class T>
constexpr bool is_pointer = __is_same(T, decltype(nullptr));
template <class T>
constexpr bool is_pointer<T*> = true;
template <class T, class Class>
constexpr bool is_pointer<T Class::*> = true;
template <class To>
constexpr bool takes_pointer = is_pointer<typename Bare<To>::type>;

// A float as the integer `To` that a GPU makes of it, and any other value unchanged.
template <class To, class From,
          typename Enable<!takes_pointer<To> && !is_object<From>, int>::type = 0>
KERNELDOCS_INLINE constexpr auto convertible(From value) {
    using Target = typename Bare<To>::type;
    if constexpr (is_one_of<From, float, double> && is_integer<Target>)
        return saturated<Target>(value);
    else return value;
}
template <class To, class From,
          typename Enable<!takes_pointer<To> && is_object<From>, int>::type = 0>
KERNELDOCS_INLINE constexpr From&& convertible(From&& object) {
    return static_cast<From&&>(object);
}
// The pointer's own type must choose among overloads, and make a null pointer of 0.
template <class To, typename Enable<takes_pointer<To>, int>::type = 0>
KERNELDOCS_INLINE constexpr auto convertible(typename Bare<To>::type pointer) {
    return pointer;
}

// In `a << Shift() << b`, the first operator wraps an integer. It lets an object through, and so an
// enumeration that has the operator itself.
struct Shift {};
template <class T>
struct Shifted {
    T value;
    // For an operator of the program's own that takes an integer on its left.
    KERNELDOCS_INLINE constexpr operator T() const { return value; }
};

#define KERNELDOCS_SHIFT(op, has_own, beyond_width)                                           \
    template <class T, class Count, class = void>                                             \
    constexpr bool has_own##_for = false;                                                     \
    template <class T, class Count>                                                           \
    constexpr bool has_own##_for<T, Count, decltype(void(operator op(T(), Count())))> = true; \
    template <class T, class Type = typename Bare<T>::type>                                   \
    constexpr bool has_own() {                                                                \
        if constexpr (!__is_enum(Type)) return is_object<T>;                                  \
        else return has_own##_for<Type, int> || has_own##_for<Type, Type>;                    \
    }                                                                                         \
    template <class T, typename Enable<!has_own<T>(), int>::type = 0>                         \
    KERNELDOCS_INLINE constexpr auto operator op(T value, Shift) {                            \
        return Shifted<decltype(+value)>{+value};                                             \
    }                                                                                         \
    template <class T, typename Enable<has_own<T>(), int>::type = 0>                          \
    KERNELDOCS_INLINE constexpr T&& operator op(T&& object, Shift) {                          \
        return static_cast<T&&>(object);                                                      \
    }                                                                                         \
    template <class T, class Count, typename Enable<!is_object<Count>, int>::type = 0>        \
    KERNELDOCS_INLINE constexpr T operator op(Shifted<T> a, Count count) {                    \
        return unsigned(count) < 8 * sizeof(T) ? a.value op unsigned(count) : beyond_width;   \
    }

KERNELDOCS_SHIFT(<<, has_own_left_shift, T(0))
KERNELDOCS_SHIFT(>>, has_own_right_shift, T(a.value < 0 ? -1 : 0))

// The bound of an array's subscript number `rank`; 0 for what is no array.
template <class T, int rank>
constexpr size_t bound = 0;
template <class T, size_t count, int rank>
constexpr size_t bound<T[count], rank> = rank ? bound<T, rank - 1> : count;

// After an overrun the kernel goes on with element 0, so that its stack comes to no harm.
template <class Array, int rank, class Index>
KERNELDOCS_INLINE constexpr Index subscript(const char* name, Index index,
                                            const char* file = __builtin_FILE(),
                                            int line = __builtin_LINE()) {
    if constexpr (bound<Array, rank> != 0 && !is_object<Index>) {
        if (size_t(index) >= bound<Array, rank> && !__builtin_is_constant_evaluated() &&
            overran_local_array(name, rank, sizeof index > 4 ? int64_t(index) : int(index),
                                bound<Array, rank>, {file, line, 0}))
            return Index(0);
    }
    return index;
}

}  // namespace kerneldocs
