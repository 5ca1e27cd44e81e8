#pragma once

#include "Profiler/Sampling/SamplingProfiler.h"

#include <memory>
#include <mutex>
#include <optional>
#include <vector>

namespace jsprof {

/// The process's attached runtimes, and the recording that covers them all. It keeps the profilers
/// alive while they are attached, and sound across a fork. Its lock comes before a profiler's.
class Registry {
public:
  static Registry &get();

  void add(const std::shared_ptr<SamplingProfiler> &profiler);
  void remove(const SamplingProfiler &profiler);

  Status start(const SamplingOptions &options, std::string_view owner);
  Expected<std::vector<Recording>> stop(std::string_view owner);
  Expected<std::vector<Recording>> snapshot();
  bool isRecording();
  size_t attachedCount();

private:
  Registry();
  void beforeFork();
  void afterFork(bool inChild);
  Status join(const std::shared_ptr<SamplingProfiler> &profiler);
  std::vector<Recording> stopMembers();

  std::mutex mutex_;
  std::vector<std::shared_ptr<SamplingProfiler>> attached_;
  /// Set while a process-wide recording runs.
  std::optional<SamplingOptions> options_;
  std::string owner_;
  /// The runtimes in that recording, including those detached since.
  std::vector<std::shared_ptr<SamplingProfiler>> members_;
};

} // namespace jsprof
