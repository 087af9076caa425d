// What a case can demand of the way in which a kernel reaches its result.
#pragma once

#include "buffer.h"

namespace kd_cases {

// No thread writes two elements, as one that loops over the whole buffer would.
void expect_one_element_a_thread(const Watched& buffer);

// Only the thread with the global index owner_of(i) reads or writes element i.
template <class Function>
void expect_owners(const Watched& buffer, Function owner_of) {
    kd_grader::check_owners(buffer, owner_of);
}

// No thread reads or writes an element for which is_padding(i) holds.
template <class Function>
void expect_padding_untouched(const Watched& buffer, Function is_padding) {
    kd_grader::check_padding(buffer, is_padding);
}

// Element i of `to` got its value from element source_of(i) of `from`, which its writer read
// directly or through shared memory. No thread gathers the values of others, to move them all.
template <class Function>
void expect_moves(const Watched& to, const Watched& from, Function source_of) {
    kd_grader::check_moves(to, from, source_of);
}

void expect_shared_memory();
void expect_no_other_memory();
void expect_whole_blocks_at_barriers();

// Rules on how the threads share the work, so that no answer passes by leaving it to a few.

void expect_reads_a_thread(const Watched& buffer, int most);
void expect_writes_a_thread(const Watched& buffer, int most);
void expect_writes_a_block(const Watched& buffer, int most);
void expect_shared_accesses_a_thread(int most);
void expect_barriers_a_block(int most);
void expect_no_atomics();

// The elements that one warp writes all have the same kind_of(i), so a branch on it cannot diverge.
template <class Function>
void expect_one_kind_a_warp(const Watched& buffer, Function kind_of) {
    kd_grader::check_warp_kinds(buffer, [&](int i, int j) { return kind_of(i) != kind_of(j); });
}

// Rules on a kernel's counts. The manifest must say `counts = true`.

void start_counting();
// Counting makes a launch several times slower, so a long case that demands no cost can do without.
void skip_counts();
// No access to the buffer takes more than `slack` times the ideal number of sectors. The default
// allows for rows that begin in mid-sector, and not for a stride of 2.
void expect_coalesced(const Watched& buffer, double slack = 1.5);
// The same for all of global memory.
void expect_coalesced(double slack = 1.5);
// No load or store of shared memory takes more than `slack` times the ideal number of wavefronts.
void expect_no_bank_conflicts(double slack = 1);
// Over all accesses together, a request has at least this many active lanes on average.
void expect_active_lanes(double least);

}  // namespace kd_cases
