#include "Profiler/Model/Profile.h"

#include <algorithm>

namespace jsprof {
namespace {

template <typename T> void select(std::vector<T> &column, const std::vector<uint32_t> &rows) {
  if (column.empty())
    return;
  std::vector<T> selected;
  selected.reserve(rows.size());
  for (uint32_t row : rows)
    selected.push_back(column[row]);
  column = std::move(selected);
}

} // namespace

void Thread::selectRows(const std::vector<uint32_t> &rows) {
  select(stacks, rows);
  select(timestamps, rows);
  select(labels, rows);
  select(counts, rows);
  for (std::vector<int64_t> &column : values)
    select(column, rows);
}

std::optional<size_t> Profile::findValue(const ValueType &type) const {
  const auto found = std::find(valueTypes.begin(), valueTypes.end(), type);
  if (found == valueTypes.end())
    return std::nullopt;
  return found - valueTypes.begin();
}

Nanos Profile::start() const {
  Nanos earliest = threads.empty() ? 0 : threads.front().start;
  for (const Thread &thread : threads)
    earliest = std::min(earliest, thread.start);
  return earliest;
}

Nanos Profile::duration() const {
  std::vector<std::pair<Nanos, Nanos>> spans;
  spans.reserve(threads.size());
  for (const Thread &thread : threads)
    spans.emplace_back(thread.start, thread.end);
  std::sort(spans.begin(), spans.end());

  Nanos total = 0;
  Nanos covered = start();
  for (const auto &[from, to] : spans) {
    if (to > covered) {
      total += to - std::max(from, covered);
      covered = to;
    }
  }
  return total;
}

int64_t Profile::sampleCount() const {
  int64_t total = 0;
  for (const Thread &thread : threads)
    for (size_t row = 0; row < thread.size(); ++row)
      total += thread.countAt(row);
  return total;
}

} // namespace jsprof
