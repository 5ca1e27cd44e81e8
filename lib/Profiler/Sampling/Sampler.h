#pragma once

#include "OS.h"
#include "Profiler/Sampling/Clock.h"
#include "Recorder.h"
#include "Schedule.h"
#include "ThreadMeter.h"

#include <atomic>
#include <mutex>
#include <optional>

namespace jsprof {

/// One runtime's sampling thread, and the recording that it feeds.
///
/// At each tick it claims the thread's scope at the Gate. In a host scope it walks the frames
/// itself. In an engine scope it sends a signal and goes back to sleep: the handler leaves its
/// sample in `sample_`, for the next tick to record. Neither side ever waits for the other's work.
///
/// Methods may be called from any thread unless they say otherwise.
class Sampler final : Gate::Observer, os::Interruption {
public:
  Sampler(Engine &engine, Timing timing, std::atomic<uint32_t> &sampleCount);
  /// No other thread may be running the runtime.
  ~Sampler();

  Status start(const SamplingOptions &options);
  /// The recording so far, without labels. Its contexts stay readable until releaseContexts().
  Recording take(bool stop);
  /// As SamplingProfiler::forget().
  void forget(const Recording &taken);
  void releaseContexts();

  /// Called on the runtime's thread, in a host scope.
  void sampleNow(uint32_t skip);
  void mark(Mark mark);

  void beforeFork() { mutex_.lock(); }
  void afterFork(bool inChild);

private:
  /// Whose turn it is with `sample_`. The handler has it only while Awaited.
  enum class Mailbox : uint8_t { Empty, Awaited, Full, Unreadable, Withdrawn };

  /// While the thread stays blocked in one scope every sample is the same, so the sampler sleeps
  /// through many ticks and records them afterwards. The Gate wakes it if the thread moves on.
  struct Doze {
    Nanos until;
    Nanos cpuTime;
  };

  void run();
  Nanos nextWakeUp() const;
  void tick();
  void takeSample(Nanos now);
  void sendSignal();
  void readHostScope(const Scope &scope, Nanos now);
  void emptyMailbox();
  void catchUp(Nanos now);
  void extendDoze(Nanos now, Nanos cpuTime);
  void record(Nanos time, const Activity &activity);
  void makeRoom();
  void measureCpu();
  void publishContexts();

  void handle(const MachineState &state) noexcept override;
  void leavingWatchedScope() override { leftAt_ = timing_.clock->now(); }
  void leftWatchedScope() override { timing_.trigger->wake(); }
  void signalWithdrawn() override { mailbox_.store(Mailbox::Withdrawn); }

  Engine &engine_;
  Gate &gate_;
  const Timing timing_;
  std::atomic<uint32_t> &sampleCount_;

  std::atomic<Mailbox> mailbox_{Mailbox::Empty};
  /// When the thread left the scope that was being watched. Written by that thread.
  std::atomic<Nanos> leftAt_{0};

  /// Guards the rest. Never held while waiting for the runtime's thread.
  std::mutex mutex_;
  std::optional<pthread_t> thread_;
  bool quit_ = false;
  std::optional<Recorder> recorder_;
  Schedule schedule_{0, 1};
  ThreadMeter meter_;
  /// When the awaited signal was sent; absent if the recording that wanted it has stopped.
  std::optional<Nanos> signalledAt_;
  Activity activity_;
  /// Since when every sample has found the thread blocked.
  std::optional<Nanos> blockedSince_;
  std::optional<Doze> doze_;
  ContextId lastContext_ = kNoContext;
  bool contextsInUse_ = false;
  RawSample sample_;
};

} // namespace jsprof
