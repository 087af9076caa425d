// Hears of each access and each barrier from the emulator.
#include "watched.h"

#include <kerneldocs/kernels.h>

namespace kd_grader {
namespace {

Text index_in(dim3 extent, unsigned id) {
    Text index;
    kd_format_index(index.letters, sizeof index.letters, id, extent);
    return index;
}

int running_block() {
    grid_extent = gridDim, block_extent = blockDim;
    return (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
}

void observe(const void* address, size_t bytes, bool write, bool shared, bool atomic) {
    int block = running_block();
    int thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    Thread self = block * threads_per_block() + thread + 1;
    Origins& held = held_by_thread(block, thread);
    bool fits = true, is_known = shared;
    if (shared) {
        (write ? shared_written : shared_read) = true;
        shared_accesses.add(block, thread, self);
        for (size_t word = (size_t)address / 4; word * 4 < (size_t)address + bytes; word++) {
            if (write) held_by_word(block, word).add(held);
            else fits &= held.add(held_by_word(block, word));
        }
    }
    for (Watched* buffer = last_buffer; buffer && !is_known; buffer = buffer->next) {
        size_t offset = (size_t)address - (size_t)buffer->device;
        for (size_t i = offset / buffer->element_bytes;
             i < (size_t)buffer->size && i * buffer->element_bytes < offset + bytes; i++) {
            Touches& touches = buffer->touches[i];
            if (write) touches.writer = self, touches.origins.add(held);
            else fits &= held.add(buffer->first + (int)i);
            (write ? buffer->writes : buffer->reads).add(block, thread, self);
            if (!touches.first) touches.first = self;
            if (touches.first != self) touches.another = self;
            is_known = true;
        }
    }
    if (!fits && !hoarder) hoarder = self;
    if (write && !is_known && !stray_writer) stray_writer = self;
    if (atomic && !atomic_writer) atomic_writer = self;
}

void observe_barrier(int threads, int line) {
    int block = running_block();
    barriers.add(block, 0, 0);
    if (threads == threads_per_block() || partial_barrier.line) return;
    partial_barrier.line = line, partial_barrier.block = block, partial_barrier.threads = threads;
}

}  // namespace

void start_watching() {
    kd_observer = observe;
    kd_barrier_observer = observe_barrier;
}

Text named_block(int block) { return text("block %s", index_in(grid_extent, block).letters); }

Text named(Thread who) {
    return text("%s, thread %s", named_block((who - 1) / threads_per_block()).letters,
                index_in(block_extent, (who - 1) % threads_per_block()).letters);
}

}  // namespace kd_grader
