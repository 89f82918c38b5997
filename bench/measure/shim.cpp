/* The only C++: it registers benchmarks and runs them. */
#include "measure/shim.h"

#include <benchmark/benchmark.h>
#include <cstring>
#include <sstream>
#include <string>
#include <vector>

// Each flag takes its default from a variable such as BENCHMARK_FILTER before main() starts, so all that
// could break or thin out a run are set here. Flags that a version lacks are ignored.
static void set_flags() {
    static std::string flags[] = {"splitscan-bench",
                                  "--benchmark_enable_random_interleaving=true",
                                  "--benchmark_list_tests=false",
                                  "--benchmark_dry_run=false",
                                  "--benchmark_min_warmup_time=0",
                                  "--benchmark_report_aggregates_only=false",
                                  "--benchmark_display_aggregates_only=false",
                                  "--benchmark_format=json",
                                  "--benchmark_out=",
                                  "--benchmark_out_format=json",
                                  "--benchmark_color=auto",
                                  "--benchmark_time_unit=ms",
                                  "--benchmark_perf_counters=",
                                  "--v=0"};
    std::vector<char *> argv;
    for (std::string &flag : flags)
        argv.push_back(flag.data());
    int argc = static_cast<int>(argv.size());
    benchmark::Initialize(&argc, argv.data());
}

char *shim_run(const shim_benchmark *all, size_t count, [[maybe_unused]] int repetitions,
               shim_sampler *sample) {
    set_flags();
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
