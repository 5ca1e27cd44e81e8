#pragma once

#include "Profiler/Sampling/Clock.h"
#include "Profiler/Sampling/Engine.h"
#include "Profiler/Sampling/Recording.h"

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

namespace jsprof {

class Sampler;

/// The profiler of one runtime. It stays attached until detach(), which an engine calls when its
/// runtime is freed, and may outlive the runtime.
///
/// Methods may be called from any thread, and never wait for JavaScript, unless they say "on the
/// runtime's thread": that is, under the same rule as a call into the engine.
class SamplingProfiler : public std::enable_shared_from_this<SamplingProfiler> {
public:
  /// Who a recording belongs to. Only its owner can end it.
  enum class Owner { Runtime, Process };

  /// On the runtime's thread. An empty name stands for the thread's.
  static std::shared_ptr<SamplingProfiler> attach(std::unique_ptr<Engine> engine,
                                                  std::string name = {}, Timing timing = {});
  ~SamplingProfiler();

  /// On the runtime's thread. Restores the engine. A running recording ends, and the next stop()
  /// gives it.
  void detach();
  bool isAttached() const;

  /// Fails when the runtime is being recorded already.
  Status start(const SamplingOptions &options = {}, Owner owner = Owner::Runtime);
  Expected<Recording> stop(Owner owner = Owner::Runtime);
  /// Ends one recording and begins the next in the same instant.
  Expected<Recording> restart();
  /// The recording so far. It goes on.
  Expected<Recording> snapshot();
  /// Drops a snapshot's samples from the running recording, which then starts where it ended.
  void forget(const Recording &snapshot);
  bool isRecording() const;
  /// Whose stop() has a recording to give: one that is running, or that detach() ended.
  std::optional<Owner> owner() const;

  /// The samples taken since the recording began. It lasts as long as the profiler.
  std::atomic<uint32_t> &sampleCount() { return sampleCount_; }

  /// On the runtime's thread. Takes a sample here and now, if recording, without the `skip`
  /// innermost frames.
  void sampleNow(uint32_t skip = 0);

  /// The time on the samples' clock.
  Nanos now() const { return timing_.clock->now(); }
  /// On the runtime's thread. Adds an instant or a span to the timeline, if recording.
  void mark(Mark mark);

  void setName(std::string name);

  /// On the runtime's new thread. Needed only when the engine's entry points are not wrapped.
  void moveToThisThread() { gate_->bindToThisThread(); }

  /// On the runtime's thread. Prefer the scope classes of Scopes.h.
  void enter(Scope &scope);
  void leave(const Scope &scope);

  /// Stops the runtime's thread for good when it next enters or leaves the engine, so that a
  /// program that is being killed does nothing more while its profile is saved. Safe in a signal
  /// handler.
  void holdThread() { gate_->hold(); }

private:
  friend class Registry;

  SamplingProfiler(std::unique_ptr<Engine> engine, std::string name, Timing timing);
  Status checkOwner(Owner owner) const;
  Recording take(bool stop);
  void beforeFork();
  void afterFork(bool inChild);

  const std::shared_ptr<Gate> gate_;
  const Timing timing_;
  std::atomic<uint32_t> sampleCount_{0};

  /// Guards the rest. The runtime's thread may read the two pointers without it, since only that
  /// thread changes them.
  mutable std::mutex mutex_;
  std::unique_ptr<Engine> engine_;
  std::unique_ptr<Sampler> sampler_;
  std::string name_;
  /// Set while there is a recording, whether running or `ended_`.
  std::optional<Owner> owner_;
  std::optional<Recording> ended_;
};

} // namespace jsprof
