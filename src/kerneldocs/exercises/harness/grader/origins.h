// Follows values on their way through threads and shared memory. A thread is taken to hold every
// element that it has read, and a word of shared memory all that its writers held.
#pragma once

#include <stdlib.h>

namespace kd_grader {

// Elements, each numbered across all buffers.
struct Origins {
    static const int most = 4;
    int count, elements[most];

    bool has(int element) const {
        for (int n = 0; n < count; n++) {
            if (elements[n] == element) return true;
        }
        return false;
    }

    // Returns false if there is no room.
    bool add(int element) {
        if (has(element)) return true;
        if (count == most) return false;
        elements[count++] = element;
        return true;
    }

    bool add(const Origins& others) {
        bool fits = true;
        for (int n = 0; n < others.count; n++) fits &= add(others.elements[n]);
        return fits;
    }
};

// What a thread or a word holds. Blocks run one after another, so each reuses the same tables.
struct Holder {
    // The block's number plus 1, so that 0 is unused.
    int block;
    size_t word;
    Origins origins;
};

inline Origins& claim(Holder& holder, int block) {
    if (holder.block != block + 1) holder.origins.count = 0;
    holder.block = block + 1;
    return holder.origins;
}

inline Origins& held_by_thread(int block, int thread) {
    static Holder threads[1024];
    return claim(threads[thread], block);
}

inline Origins& held_by_word(int block, size_t word) {
    // A hash table with room for more shared memory than a block can have.
    const size_t size = 1 << 15;
    // As a static array it would fill a megabyte of the browser's object file.
    static Holder* words = (Holder*)calloc(size, sizeof(Holder));
    size_t at = word % size;
    while (words[at].block == block + 1 && words[at].word != word) at = (at + 1) % size;
    words[at].word = word;
    return claim(words[at], block);
}

}  // namespace kd_grader
