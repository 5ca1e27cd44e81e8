#pragma once

#include "Sampling/OS.h"

#include <memory>
#include <mutex>

namespace jsprof::quickjs {

/// Held only to copy a pointer, and across a fork, so that no child inherits it locked.
inline std::mutex &keptMutex() {
  static constinit std::mutex mutex;
  [[maybe_unused]] static const bool isForkSafe =
      (os::onFork([] { mutex.lock(); }, [] { mutex.unlock(); }, [] { mutex.unlock(); }), true);
  return mutex;
}

/// The recording that a host took last, for any thread to save. The child of a fork finds none.
template <typename T> class Kept {
public:
  void set(std::shared_ptr<const T> value) {
    const std::lock_guard lock(keptMutex());
    value_.swap(value);
    process_ = os::processId();
  }

  /// Unless another thread has set a newer one since `value` was got.
  void drop(const std::shared_ptr<const T> &value) {
    const std::lock_guard lock(keptMutex());
    if (value_ == value)
      value_.reset();
  }

  std::shared_ptr<const T> get() const {
    const std::lock_guard lock(keptMutex());
    return process_ == os::processId() ? value_ : nullptr;
  }

private:
  std::shared_ptr<const T> value_;
  int32_t process_ = 0;
};

} // namespace jsprof::quickjs
