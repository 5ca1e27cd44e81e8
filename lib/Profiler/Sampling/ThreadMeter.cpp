#include "ThreadMeter.h"

#include <algorithm>

namespace jsprof {

Nanos ThreadMeter::lap(int32_t thread) {
  const Nanos now = thread_ == 0 ? lapStart_ : clock_.cpuTime(thread_).value_or(lapStart_);
  const Nanos used = std::max<Nanos>(0, now - lapStart_);
  lapStart_ = thread == thread_ ? now : clock_.cpuTime(thread).value_or(0);
  thread_ = thread;
  return used;
}

bool ThreadMeter::isRunning(int32_t thread) {
  const std::optional<Nanos> cpuTime = clock_.cpuTime(thread);
  if (!cpuTime || cpuTime == waitingAt_)
    return false;
  const bool running = clock_.cpuTime(thread) != cpuTime || clock_.isRunnable(thread);
  waitingAt_ = running ? std::nullopt : cpuTime;
  return running;
}

} // namespace jsprof
