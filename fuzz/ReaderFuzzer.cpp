#include "Profiler/Readers/Readers.h"
#include "Require.h"

#include <algorithm>

using namespace jsprof;

namespace {

/// What Profile.h promises to every writer and report.
void checkThread(const Profile &profile, const Thread &thread) {
  const size_t rows = thread.size();
  for (StackId stack : thread.stacks)
    require(stack != StackId::Root && indexOf(stack) < profile.tables.stackCount(), "stack");
  require(thread.values.size() == profile.valueTypes.size(), "a column for each type");
  for (const std::vector<int64_t> &column : thread.values)
    require(column.size() == rows, "a value for each row");
  require(thread.labels.empty() || thread.labels.size() == rows, "labels for each row");
  require(thread.counts.empty() || thread.counts.size() == rows, "a count for each row");

  const std::vector<Nanos> &times = thread.timestamps;
  require(thread.start <= thread.end, "a span");
  require(times.size() == (profile.hasTimeline ? rows : 0), "timestamps exactly on a timeline");
  require(std::is_sorted(times.begin(), times.end()), "ascending timestamps");
  require(times.empty() || (thread.start <= times.front() && times.back() <= thread.end),
          "timestamps within the span");
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const Expected<Profile> profile =
      parseProfile({reinterpret_cast<const char *>(data), size}, "input");
  if (!profile) {
    require(profile.error().message.starts_with("input: "), "an error names its file");
    return 0;
  }
  require(profile->defaultValue < profile->valueTypes.size(), "a default value");
  require(profile->duration() >= 0 && profile->sampleCount() >= 0, "totals that do not overflow");
  for (const Thread &thread : profile->threads)
    checkThread(*profile, thread);
  return 0;
}
