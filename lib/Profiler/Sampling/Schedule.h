#pragma once

#include "Profiler/Support/Time.h"

#include <cstdint>

namespace jsprof {

/// The moments at which to sample. Deadlines are absolute, so lateness does not add up. Each gap is
/// drawn from half an interval either way, so that periodic work cannot stay in step with them.
class Schedule {
public:
  Schedule(Nanos start, Nanos interval)
      : interval_(interval), next_(start), random_(static_cast<uint64_t>(start)) {
    advance();
  }

  Nanos next() const { return next_; }

  void advance() {
    // The upper half of a 64-bit linear congruential generator.
    random_ = random_ * 6364136223846793005U + 1442695040888963407U;
    const double fraction = static_cast<double>(random_ >> 32) / 0x1p32;
    next_ += interval_ / 2 + static_cast<Nanos>(fraction * static_cast<double>(interval_));
  }

  /// Moves past `now`, and gives the number of ticks that were due.
  uint64_t skipThrough(Nanos now) {
    // After hours under a debugger, do not draw every gap.
    const Nanos whole = now > next_ ? (now - next_) / interval_ : 0;
    next_ += whole * interval_;
    auto ticks = static_cast<uint64_t>(whole);
    for (; next_ <= now; advance())
      ++ticks;
    return ticks;
  }

private:
  Nanos interval_;
  Nanos next_;
  uint64_t random_;
};

} // namespace jsprof
