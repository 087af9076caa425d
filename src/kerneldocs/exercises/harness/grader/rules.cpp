// The rules on who touches what.
#include <stdlib.h>

#include <kd_cases/rules.h>

#include "result.h"
#include "watched.h"

namespace kd_cases {
using namespace kd_grader;

void expect_one_element_a_thread(const Watched& buffer) {
    int threads = 0;
    for (int i = 0; i < buffer.size; i++) {
        if (buffer.touches[i].writer > threads) threads = buffer.touches[i].writer;
    }
    int* written_end = (int*)calloc(threads + 1, sizeof(int));
    for (int i = 0; i < buffer.size && !result.kind; i++) {
        Thread writer = buffer.touches[i].writer;
        if (writer && written_end[writer]) {
            fail("broken-rule",
                 text("%s wrote both %s[%d] and %s[%d]; a thread may write only one",
                      named(writer).letters, buffer.name, written_end[writer] - 1, buffer.name, i));
        }
        written_end[writer] = i + 1;
    }
    free(written_end);
}

void expect_shared_memory() {
    if (shared_written && shared_read) return;
    fail("broken-rule", text("no value went through shared memory"));
}

void expect_no_other_memory() {
    if (!stray_writer) return;
    fail("broken-rule", text("%s wrote to global memory that is not one of the kernel's buffers",
                             named(stray_writer).letters));
}

void expect_whole_blocks_at_barriers() {
    if (!partial_barrier.line) return;
    fail("broken-rule", text("only %d of the %d threads of %s came to the barrier on line %d; "
                             "guard the access, not the barrier",
                             partial_barrier.threads, threads_per_block(),
                             named_block(partial_barrier.block).letters, partial_barrier.line));
}

}  // namespace kd_cases

namespace kd_grader {

void check_owners(const Watched& buffer, FunctionRef<int(int)> owner_of) {
    for (int i = 0; i < buffer.size && !result.kind; i++) {
        const Touches& touches = buffer.touches[i];
        int owner = owner_of(i);
        Thread other = touches.first == owner + 1 ? touches.another : touches.first;
        if (!other) continue;
        fail("broken-rule",
             text("%s touched %s[%d], which belongs to the thread with global index %d",
                  named(other).letters, buffer.name, i, owner));
    }
}

void check_padding(const Watched& buffer, FunctionRef<bool(int)> is_padding) {
    for (int i = 0; i < buffer.size && !result.kind; i++) {
        if (!buffer.touches[i].first || !is_padding(i)) continue;
        fail("broken-rule", text("%s touched %s[%d], which is padding",
                                 named(buffer.touches[i].first).letters, buffer.name, i));
    }
}

void check_moves(const Watched& to, const Watched& from, FunctionRef<int(int)> source_of) {
    if (hoarder) {
        fail("broken-rule",
             text("%s handled more than %d of the values; let each thread do its share",
                  named(hoarder).letters, Origins::most));
    }
    for (int i = 0; i < to.size && !result.kind; i++) {
        const Touches& touches = to.touches[i];
        int source = source_of(i);
        bool stays = &to == &from && source == i;
        if (stays || !touches.writer || touches.origins.has(from.first + source)) continue;
        fail("broken-rule",
             text("%s wrote %s[%d] without reading %s[%d], directly or through shared memory",
                  named(touches.writer).letters, to.name, i, from.name, source));
    }
}

}  // namespace kd_grader
