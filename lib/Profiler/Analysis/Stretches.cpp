#include "Profiler/Analysis/Stretches.h"

#include "Profiler/Analysis/Functions.h"
#include "Profiler/Analysis/Ranking.h"

#include <tuple>

namespace jsprof {
namespace {

/// Rows `first` up to `end` of a thread.
struct Run {
  size_t thread, first, end;
  Nanos duration;
};

std::vector<Run> longestRuns(const Profile &profile, size_t wallColumn, size_t limit) {
  const auto rank = [](const Run &run) {
    return std::tuple(run.duration, ~run.thread, ~run.first);
  };
  const std::vector<uint8_t> idle = idleStacks(profile.tables);
  std::vector<Run> runs;
  for (size_t index = 0; index < profile.threads.size(); ++index) {
    const Thread &thread = profile.threads[index];
    const std::vector<Nanos> &wall = thread.values[wallColumn];
    for (size_t first = 0, row = 0; row < thread.size(); first = row) {
      Nanos until = thread.timestamps[first];
      for (; row < thread.size() && idle[indexOf(thread.stacks[row])] == 0 &&
             thread.timestamps[row] <= until;
           ++row)
        until = thread.timestamps[row] + wall[row];
      if (row == first)
        ++row;
      else if (until > thread.timestamps[first])
        runs.push_back({index, first, row, until - thread.timestamps[first]});
      // Pruning as they come keeps millions of short runs out of memory.
      if (runs.size() / 2 > std::max<size_t>(limit, 1024))
        keepGreatest(runs, limit, rank);
    }
  }
  keepGreatest(runs, limit, rank);
  return runs;
}

} // namespace

std::vector<Stretch> longestStretches(const Profile &profile, const CallTree &tree, size_t limit) {
  const std::optional<size_t> wallColumn = profile.findValue(ValueType::wall());
  if (!profile.hasTimeline || !wallColumn)
    return {};

  const Nanos origin = profile.start();
  std::vector<Nanos> selfTimes(profile.tables.functionCount());
  std::vector<Stretch> stretches;
  for (const Run &run : longestRuns(profile, *wallColumn, limit)) {
    const Thread &thread = profile.threads[run.thread];
    const auto leafAt = [&](size_t row) { return tree.key(tree.nodeOf(thread.stacks[row])); };
    Stretch stretch{run.thread, thread.timestamps[run.first] - origin, run.duration};
    for (size_t row = run.first; row < run.end; ++row) {
      const Nanos time = selfTimes[leafAt(row)] += thread.values[*wallColumn][row];
      if (time > stretch.hottestTime)
        std::tie(stretch.hottest, stretch.hottestTime) = std::pair(FunctionId{leafAt(row)}, time);
    }
    for (size_t row = run.first; row < run.end; ++row)
      selfTimes[leafAt(row)] = 0;
    stretches.push_back(stretch);
  }
  return stretches;
}

} // namespace jsprof
