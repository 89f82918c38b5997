/* The only C++: it registers benchmarks and runs them. */
#include "measure/shim.h"

#include <benchmark/benchmark.h>
#include <cstring>
#include <sstream>

char *shim_run(const shim_benchmark *all, size_t count, [[maybe_unused]] int repetitions,
               shim_sampler *sample) {
    char program[] = "splitscan-bench";
    char interleave[] = "--benchmark_enable_random_interleaving=true"; // there is no call for it
    char *argv[] = {program, interleave, nullptr};
    int argc = 2;
    benchmark::Initialize(&argc, argv);

    for (const shim_benchmark *one = all; one < all + count; one++) {
        [[maybe_unused]] auto run = [one, sample](benchmark::State &state) {
            double wall = 0;
            double cpu = 0;
            while (state.KeepRunning()) {
                sample(one->context, &wall, &cpu);
                state.SetIterationTime(wall);
            }
            state.SetBytesProcessed(static_cast<int64_t>(one->bytes));
            state.SetItemsProcessed(static_cast<int64_t>(one->records));
            state.counters["cpu_seconds_per_gb"] = cpu * 1e9 / static_cast<double>(one->bytes);
        };
#ifndef __clang_analyzer__ // which cannot see that the library keeps what is registered
        benchmark::RegisterBenchmark(one->name, run)
            ->UseManualTime()
            ->Iterations(1)
            ->Repetitions(repetitions)
            ->Unit(benchmark::kMillisecond);
#endif
    }

    std::ostringstream json;
    benchmark::JSONReporter reporter;
    reporter.SetOutputStream(&json);
    benchmark::RunSpecifiedBenchmarks(&reporter, ".");
    benchmark::ClearRegisteredBenchmarks();
    return strdup(json.str().c_str());
}
