#pragma once

#include "Profiler/Sampling/Clock.h"

#include <atomic>
#include <condition_variable>
#include <mutex>

namespace jsprof::test {

/// A clock and a trigger that move only when a test says so.
class ManualTime final : public Clock, public Trigger {
public:
  static Timing timing(const std::shared_ptr<ManualTime> &time) { return {time, time}; }

  Nanos now() override { return now_; }
  Nanos sinceEpoch() override { return 1'700'000'000 * kSecond + now_; }
  std::optional<Nanos> cpuTime(int32_t /*thread*/) override { return cpuTime_; }
  bool isRunnable(int32_t /*thread*/) override { return thread_ != Waiting; }

  void waitUntil(Nanos deadline) override {
    std::unique_lock lock(mutex_);
    deadline_ = deadline;
    changed_.notify_all();
    changed_.wait(lock, [&] { return woken_ || now_ >= deadline; });
    deadline_.reset();
    woken_ = false;
    ++wakeUps;
  }

  void wake() override {
    const std::lock_guard lock(mutex_);
    woken_ = true;
    changed_.notify_all();
  }

  enum ThreadState { Running, Preempted, Waiting };

  /// Lets time pass with the thread in `state`, stopping at each deadline until the sampler, which
  /// must have been started, is asleep again.
  void pass(Nanos duration, ThreadState state = Running) {
    std::unique_lock lock(mutex_);
    const Nanos end = now_ + duration;
    settle(lock);
    thread_ = state;
    while (now_ < end)
      moveTo(std::min(end, deadline_.value()), lock);
  }

  /// Lets time pass while the sampling thread gets no CPU.
  void jump(Nanos duration) {
    std::unique_lock lock(mutex_);
    settle(lock);
    moveTo(now_ + duration, lock);
  }

  std::atomic<int> wakeUps{0};

private:
  void settle(std::unique_lock<std::mutex> &lock) {
    changed_.wait(lock, [&] { return deadline_ > now_.load() && !woken_; });
  }

  void moveTo(Nanos time, std::unique_lock<std::mutex> &lock) {
    cpuTime_ += thread_ == Running ? time - now_ : 0;
    now_ = time;
    changed_.notify_all();
    settle(lock);
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<Nanos> deadline_;
  bool woken_ = false;
  std::atomic<Nanos> now_{1000 * kSecond};
  std::atomic<Nanos> cpuTime_{0};
  std::atomic<ThreadState> thread_{Running};
};

} // namespace jsprof::test
