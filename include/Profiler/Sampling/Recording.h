#pragma once

#include "Profiler/Model/Profile.h"
#include "Profiler/Sampling/Engine.h"
#include "Profiler/Sampling/Options.h"

#include <map>
#include <memory>
#include <string>
#include <vector>

namespace jsprof {

class Chunk;

/// The reasons under which a recording counts the ticks that left no sample.
namespace loss {
inline constexpr const char *kLate = "sampling thread woke late";
inline constexpr const char *kSignalPending = "thread was preempted or blocks signals";
inline constexpr const char *kNoSignal = "signal could not be sent";
inline constexpr const char *kUnreadable = "stack could not be read";
inline constexpr const char *kMemoryLimit = "dropped to stay under the memory limit";
} // namespace loss

/// What one runtime recorded, still packed. Taking one costs the same whatever its size; the work
/// is in toProfile(), which any thread may do at any time, even after the runtime is gone.
struct Recording {
  /// The task that a sample was taken in.
  struct Origin {
    ContextId context;
    int64_t asyncId;
  };

  SamplingOptions options;
  std::string name;
  int32_t processId = 0;
  int32_t threadId = 0;
  Nanos end = 0;
  /// Added to a time on the samples' clock, gives the time since the Unix epoch.
  Nanos epochOffset = 0;
  /// Oldest first. Never empty.
  std::vector<std::shared_ptr<const Chunk>> chunks;
  std::map<std::string, uint64_t> losses;
  /// The labels of the contexts from `firstContext` on, as they were when the recording was taken.
  std::vector<Labels> contextLabels;
  ContextId firstContext = kNoContext;

  /// A profile with one thread. `origins`, if given, gets an entry for each of its samples.
  Profile toProfile(std::vector<Origin> *origins = nullptr) const;
};

/// One profile with a thread for each recording.
Expected<Profile> toProfile(const std::vector<Recording> &recordings);

} // namespace jsprof
