// The rules on how the threads share the work.
#include <stdlib.h>

#include <kd_cases/rules.h>

#include "result.h"
#include "watched.h"

namespace kd_cases {
using namespace kd_grader;

// `deed` reads as in "read inp" or "accessed shared memory".
static void limit_work(const Text& who, const Text& deed, int times, int most) {
    if (times <= most) return;
    Text limit = most ? text("the limit here is %d", most) : text("the task allows none");
    fail("broken-rule", text("%s %s %d %s; %s", who.letters, deed.letters, times,
                             times == 1 ? "time" : "times", limit.letters));
}

static void limit_threads(const Workload& workload, const Text& deed, int most) {
    const Workload::Count& busiest = workload.busiest_thread;
    if (busiest.events) limit_work(named(busiest.last), deed, busiest.events, most);
}

static void limit_blocks(const Workload& workload, const Text& deed, int most) {
    const Workload::Count& busiest = workload.busiest_block;
    limit_work(named_block(busiest.block), deed, busiest.events, most);
}

void expect_reads_a_thread(const Watched& buffer, int most) {
    limit_threads(buffer.reads, text("read %s", buffer.name), most);
}

void expect_writes_a_thread(const Watched& buffer, int most) {
    limit_threads(buffer.writes, text("wrote to %s", buffer.name), most);
}

void expect_shared_accesses_a_thread(int most) {
    limit_threads(shared_accesses, text("accessed shared memory"), most);
}

void expect_writes_a_block(const Watched& buffer, int most) {
    limit_blocks(buffer.writes, text("wrote to %s", buffer.name), most);
}

void expect_barriers_a_block(int most) {
    limit_blocks(barriers, text("waited at a barrier"), most);
}

void expect_no_atomics() {
    if (!atomic_writer) return;
    fail("broken-rule",
         text("%s used an atomic function; the task allows none", named(atomic_writer).letters));
}

}  // namespace kd_cases

namespace kd_grader {

void check_warp_kinds(const Watched& buffer, FunctionRef<bool(int, int)> differ) {
    auto warp_of = [](Thread who) {
        int block = (who - 1) / threads_per_block(), thread = (who - 1) % threads_per_block();
        return block * ((threads_per_block() + 31) / 32) + thread / 32;
    };
    int warps = 0;
    for (int i = 0; i < buffer.size; i++) {
        Thread writer = buffer.touches[i].writer;
        if (writer && warp_of(writer) >= warps) warps = warp_of(writer) + 1;
    }
    // For each warp, an element that it wrote, plus 1.
    int* written_end = (int*)calloc(warps, sizeof(int));
    for (int i = 0; i < buffer.size && !result.kind; i++) {
        Thread writer = buffer.touches[i].writer;
        if (!writer) continue;
        int other = written_end[warp_of(writer)] - 1;
        if (other >= 0 && differ(other, i)) {
            fail("broken-rule",
                 text("the warp of %s wrote both %s[%d] and %s[%d], which take different paths",
                      named(writer).letters, buffer.name, other, buffer.name, i));
        }
        written_end[warp_of(writer)] = i + 1;
    }
    free(written_end);
}

}  // namespace kd_grader
