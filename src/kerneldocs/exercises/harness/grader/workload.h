// Counts one kind of event, such as a read of a buffer, for each thread and each block.
// It remembers the busiest of both.
#pragma once

namespace kd_grader {

// A thread's global index plus 1, so that 0 is nobody. Blocks and threads count x fastest.
using Thread = int;

struct Workload {
    // `last` caused the latest of these events.
    struct Count {
        int block, events;
        Thread last;
    };
    Count busiest_thread, busiest_block;
    // Blocks run one after another, so each reuses the same counts.
    Count threads[1024], whole_block;

    void add(int block, int thread, Thread self) {
        step(threads[thread], busiest_thread, block, self);
        step(whole_block, busiest_block, block, self);
    }

  private:
    static void step(Count& count, Count& busiest, int block, Thread self) {
        count.events = count.block == block ? count.events + 1 : 1;
        count.block = block;
        if (count.events <= busiest.events) return;
        busiest.block = block, busiest.events = count.events, busiest.last = self;
    }
};

}  // namespace kd_grader
