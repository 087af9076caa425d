// The rules on a kernel's counts.
#include <math.h>
#include <string.h>

#include <kerneldocs/abi.h>

#include <kd_cases/rules.h>

#include "result.h"
#include "watched.h"

namespace kd_cases {
using namespace kd_grader;

namespace {

// One access of the source, in one launch.
struct Tally {
    kerneldocs::Counted counted;
    Tally* next;
};

Tally* tallies;
bool was_too_long_to_count;

void remember_counts(const kerneldocs::Counted* counted) {
    if (!counted) {
        was_too_long_to_count = true;
        return;
    }
    tallies = new Tally{*counted, tallies};
    tallies->counted.name = strdup(counted->name);
}

bool has_counts() {
    if (!kd_counts_observer)
        fail("failure",
             text("this rule needs `counts = true` in the manifest, and no skip_counts()"));
    if (was_too_long_to_count) {
        fail("broken-rule", text("a warp ran too long to be counted; share the work among more"));
    }
    return !result.kind;
}

// The access that `loss_of` rates highest, or null if it rates none above 0.
template <class Function>
const kerneldocs::Counted* costliest(Function loss_of) {
    const kerneldocs::Counted* found = nullptr;
    double most = 0;
    for (const Tally* tally = tallies; tally; tally = tally->next) {
        double loss = loss_of(tally->counted);
        if (loss > 0 && loss >= most) found = &tally->counted, most = loss;
    }
    return found;
}

// Such as "the global load of inp on line 7".
Text described(const kerneldocs::Counted& counted) {
    int line = kd_line_of_site(counted.site);
    return text("the %s of %.60s%s", counted.access, counted.name,
                line ? text(" on line %d", line).letters : "");
}

void expect_sectors(const void* buffer, double slack) {
    if (!has_counts()) return;
    auto* worst = costliest([&](const kerneldocs::Counted& counted) {
        bool is_meant = !counted.is_shared && (!buffer || counted.buffer == buffer);
        return is_meant ? counted.transactions - slack * counted.ideal : 0;
    });
    if (!worst) return;
    fail("broken-rule", text("%.110s is not coalesced: it took %llu sectors where %llu would do; "
                             "give neighbouring threads neighbouring elements",
                             described(*worst).letters, worst->transactions, worst->ideal));
}

}  // namespace

void start_counting() { kd_counts_observer = remember_counts; }
void skip_counts() { kd_counts_observer = nullptr; }

void expect_coalesced(const Watched& buffer, double slack) { expect_sectors(buffer.device, slack); }

void expect_coalesced(double slack) { expect_sectors(nullptr, slack); }

void expect_no_bank_conflicts(double slack) {
    if (!has_counts()) return;
    auto* worst = costliest([&](const kerneldocs::Counted& counted) {
        bool is_meant = counted.is_shared && !counted.is_atomic;
        return is_meant ? counted.transactions - slack * counted.ideal : 0;
    });
    if (!worst) return;
    fail("broken-rule", text("%.110s has bank conflicts: it took %llu wavefronts where %llu would "
                             "do; give a warp's lanes different banks",
                             described(*worst).letters, worst->transactions, worst->ideal));
}

void expect_active_lanes(double least) {
    if (!has_counts()) return;
    double lanes = 0, requests = 0;
    for (const Tally* tally = tallies; tally; tally = tally->next) {
        lanes += tally->counted.lanes;
        requests += tally->counted.requests;
    }
    if (lanes >= least * requests) return;
    auto* worst = costliest([&](const kerneldocs::Counted& counted) {
        return least * counted.requests - counted.lanes;
    });
    fail("broken-rule",
         text("warps diverge: a request has %.1f active lanes on average and needs %g; %.110s has "
              "%.1f",
              floor(10 * lanes / requests) / 10, least, described(*worst).letters,
              double(worst->lanes) / worst->requests));
}

}  // namespace kd_cases
