#pragma once

#include "Chunk.h"
#include "Profiler/Sampling/Recording.h"
#include "StackBuilder.h"

#include <deque>
#include <memory>
#include <optional>

namespace jsprof {

/// What the thread was doing at a tick, beyond what its frames say.
struct Activity {
  /// Using a CPU, or waiting for nothing but one.
  bool running = true;
  /// Idle whatever its frames: the host says so, or the thread is running another runtime.
  bool idle = false;
  /// The name of the pause that the host has declared, if any.
  std::optional<std::string> pause = {};
};

/// One recording in progress: a queue of chunks that stays under the memory limit.
/// It has no lock of its own.
class Recorder {
public:
  Recorder(Engine &engine, const SamplingOptions &options, Nanos start, ContextId lastContext);

  void add(Nanos time, const RawSample &sample, const Activity &activity);
  void add(Mark mark);
  void lose(const char *reason, uint64_t ticks = 1) { losses_[reason] += ticks; }
  void addCpuTime(Nanos used) { cpuTime_ += used; }
  /// The engine's numbers for functions no longer mean what they did.
  void forgetFunctions() { stacks_.emplace(engine_, open_->tables()); }

  /// Everything up to `now`. Recording may go on afterwards.
  Recording take(Nanos now);
  /// Drops what take() gave, and says how many samples are left.
  size_t forget(const Recording &taken);

  const SamplingOptions &options() const { return options_; }
  ContextId firstContext() const {
    return (sealed_.empty() ? *open_ : *sealed_.front()).firstContext();
  }
  ContextId lastContext() const { return open_->lastContext(); }

private:
  StackId stackOf(const RawSample &sample, const Activity &activity);
  Nanos advanceTo(Nanos time);
  void noteCpuTime();
  void openChunk(ContextId lastContext);
  void sealChunk();
  void keepUnderLimit();
  void dropOldest();

  Engine &engine_;
  const SamplingOptions options_;
  std::deque<std::shared_ptr<const Chunk>> sealed_;
  size_t sealedBytes_ = 0;
  std::shared_ptr<Chunk> open_;
  std::optional<StackBuilder> stacks_;
  std::map<std::string, uint64_t> losses_;
  /// The start of the recording, or the end of what was last forgotten.
  Nanos start_ = 0;
  /// The time of the latest sample or seal.
  Nanos time_ = 0;
  Nanos cpuTime_ = 0;
  unsigned runningSinceCpuReading_ = 0;
};

} // namespace jsprof
