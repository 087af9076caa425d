// What the kernels of a case have done so far.
#pragma once

#include <kerneldocs/types.h>

#include <kd_cases/grader.h>

#include "origins.h"
#include "workload.h"

namespace kd_grader {

struct Touches {
    Thread writer, first, another;
    // What its writer held.
    Origins origins;
};

struct Watched : Storage {
    const char* name;
    Shape shape;
    // The number of its first element across all buffers.
    int first;
    size_t element_bytes;
    Touches* touches;
    // The host's copy of what the kernels left.
    char* actual;
    // Whether the case has said what it must hold in the end.
    bool is_output;
    Watched* next;
    Workload reads, writes;
};

inline Watched* last_buffer;
// Of the latest launch that was heard of.
inline dim3 grid_extent, block_extent;
inline int threads_per_block() { return block_extent.x * block_extent.y * block_extent.z; }
inline bool shared_written, shared_read;
inline Workload shared_accesses, barriers;
// The first thread that held too many elements, wrote to no case's buffer, or used an atomic.
inline Thread hoarder, stray_writer, atomic_writer;

// The first barrier that only a part of a block came to.
inline struct PartialBarrier {
    int line, block, threads;
} partial_barrier;

void start_watching();
Text named_block(int block);
// Such as "block 2, thread 5" or "block (0, 1), thread (3, 2)".
Text named(Thread who);

}  // namespace kd_grader
