#include "Profiler/Sampling/Recording.h"

#include "Chunk.h"
#include "Profiler/Model/TableImporter.h"

#include <cmath>

namespace jsprof {
namespace {

/// Shares out the CPU time between each two readings among the samples in which the thread was
/// running, by their wall time. The totals are the clock's, and a waiting sample gets none.
///
/// Giving each sample the time since the last would be biased: the first sample after a wait would
/// collect every short burst of work that no sample had hit.
std::vector<Nanos> cpuTimes(const std::vector<Nanos> &wall, const std::vector<bool> &running,
                            const std::vector<Chunk::CpuReading> &readings) {
  std::vector<Nanos> cpu(wall.size());
  Chunk::CpuReading from = readings.front();
  size_t summed = from.samples;
  Nanos runningTime = 0;
  for (const Chunk::CpuReading &to : readings) {
    for (; summed < to.samples; ++summed)
      runningTime += running[summed] ? wall[summed] : 0;
    if (runningTime == 0)
      continue;
    const double share =
        static_cast<double>(to.cpuTime - from.cpuTime) / static_cast<double>(runningTime);
    for (size_t row = from.samples; row < to.samples; ++row)
      cpu[row] = running[row] ? std::llround(static_cast<double>(wall[row]) * share) : 0;
    from = to;
    runningTime = 0;
  }
  return cpu;
}

} // namespace

Profile Recording::toProfile(std::vector<Origin> *origins) const {
  Profile profile{.interval = options.interval,
                  .epochStart = chunks.front()->start() + epochOffset};
  Thread &thread = profile.threads.emplace_back(Thread{.processId = processId,
                                                       .threadId = threadId,
                                                       .name = name,
                                                       .start = chunks.front()->start(),
                                                       .end = end,
                                                       .losses = losses});
  // The first chunk's ids stay as they are, so the usual recording of one chunk hashes nothing.
  profile.tables = chunks.front()->tables();
  std::vector<LabelSetId> labelSets;
  for (const Labels &labels : contextLabels)
    labelSets.push_back(profile.tables.intern(labels));

  std::vector<bool> running;
  std::vector<Chunk::CpuReading> cpuReadings;
  for (const auto &chunk : chunks) {
    for (const Chunk::CpuReading &reading : chunk->cpuReadings())
      cpuReadings.push_back({thread.size() + reading.samples, reading.cpuTime});
    thread.marks.insert(thread.marks.end(), chunk->marks().begin(), chunk->marks().end());

    TableImporter import(chunk->tables(), profile.tables);
    const bool isFirst = chunk == chunks.front();
    chunk->forEachSample([&](const Chunk::Sample &sample) {
      thread.stacks.push_back(isFirst ? sample.stack : import(sample.stack));
      thread.timestamps.push_back(sample.time);
      running.push_back(sample.running);
      if (!labelSets.empty())
        thread.labels.push_back(sample.context == kNoContext
                                    ? LabelSetId::Empty
                                    : labelSets[sample.context - firstContext]);
      if (origins != nullptr)
        origins->push_back({sample.context, sample.asyncId});
    });
  }

  // A sample lasts until the next, so the time before the first would otherwise be nobody's.
  if (thread.size() > 0)
    thread.timestamps.front() = thread.start;
  finishTimeline(profile);
  if (!cpuReadings.empty()) {
    thread.values.push_back(cpuTimes(thread.values.front(), running, cpuReadings));
    profile.valueTypes.push_back(ValueType::cpu());
    profile.defaultValue = options.clock == ClockKind::CPU ? 1 : 0;
  }
  return profile;
}

Expected<Profile> toProfile(const std::vector<Recording> &recordings) {
  std::vector<Profile> profiles;
  profiles.reserve(recordings.size());
  for (const Recording &recording : recordings)
    profiles.push_back(recording.toProfile());
  return merge(std::move(profiles));
}

} // namespace jsprof
