#pragma once

#include "Profiler/Sampling/Clock.h"

namespace jsprof {

/// Follows the CPU time and the waiting of whichever thread is running a runtime.
class ThreadMeter {
public:
  explicit ThreadMeter(Clock &clock) : clock_(clock) {}

  /// The CPU time used since the last call. Time before a move from another thread counts too.
  Nanos lap(int32_t thread);

  /// Whether the thread is using a CPU or waiting for nothing but one. A preempted thread's clock
  /// stands still like a sleeping one's, so the scheduler has the last word; it is asked only when
  /// the clock cannot tell, since that costs ten times as much.
  bool isRunning(int32_t thread);

private:
  Clock &clock_;
  int32_t thread_ = 0;
  Nanos lapStart_ = 0;
  /// The thread's clock when it was last found waiting. If it has not moved, it is waiting still.
  std::optional<Nanos> waitingAt_;
};

} // namespace jsprof
