#pragma once

#include "ContextLabels.h"
#include "Profiler/Sampling/Engine.h"

#include <array>
#include <atomic>
#include <deque>
#include <mutex>

namespace jsprof::quickjs {

/// A runtime's current context, and the earlier ones that samples refer to.
///
/// The sampler may not touch a reference count, and a change of context must cost next to nothing.
/// So the sampler only sets a bit in the word that holds the current context. The runtime's thread
/// sees the bit when it replaces that context, and then keeps it alive. Each side counts these
/// events, so both give the context the same number without ever telling the other.
class Contexts {
public:
  explicit Contexts(JSRuntime *runtime) : runtime_(runtime) {}
  ~Contexts();
  Contexts(const Contexts &) = delete;
  Contexts &operator=(const Contexts &) = delete;

  /// \name For the runtime's thread. A context is an object, or undefined.
  /// @{
  JSValueConst current() const { return valueIn(word_.load(std::memory_order_relaxed)); }

  /// Takes the caller's reference to `context`, and gives it the one to the context replaced.
  [[nodiscard]] JSValue exchange(JSValue context) {
    const auto next = reinterpret_cast<uintptr_t>(objectOrNull(context));
    const uintptr_t previous = word_.exchange(next, std::memory_order_acq_rel);
    if ((previous & kSampled) != 0) [[unlikely]]
      retain(valueIn(previous));
    return valueIn(previous);
  }
  void set(JSValue context) { JS_FreeValueRT(runtime_, exchange(context)); }

  int64_t asyncId() const { return asyncId_.load(std::memory_order_relaxed); }
  void setAsyncId(int64_t id) { asyncId_.store(id, std::memory_order_relaxed); }

  /// Lets go of the contexts that no recording needs, and of the oldest beyond mostRetained().
  void releaseUnneeded();
  bool hasUnneeded() const { return hasUnneeded_.load(std::memory_order_relaxed); }
  /// @}

  /// For the sampler; safe in a signal handler. The number of the current context.
  ContextId sample() noexcept;

  /// \name For any thread
  /// @{
  /// A context that keepFrom() still covers; null for others, and for one that was copied.
  const void *find(ContextId id);
  Labels labelsOf(ContextId id, const ObjectReader &reader);
  void keepFrom(ContextId first);
  /// @}

private:
  static constexpr uintptr_t kSampled = 1;

  static JSValue valueIn(uintptr_t word) {
    return word == 0 ? JS_UNDEFINED : valueOf(reinterpret_cast<const void *>(word & ~kSampled));
  }
  void retain(JSValueConst context);
  size_t mostRetained() const;
  const void *findLocked(ContextId id) const;

  JSRuntime *runtime_;
  std::atomic<uintptr_t> word_{0};
  std::atomic<int64_t> asyncId_{kNoAsyncId};

  /// The sampler's count, and the contexts that it numbered last. Of those, at most two are not
  /// retained yet: one that has just been replaced, and the current one.
  std::atomic<ContextId> sampledCount_{0};
  std::array<std::atomic<const void *>, 4> lastSampled_{};

  std::atomic<ContextId> keepFrom_{0};
  std::atomic<bool> hasUnneeded_{false};

  /// Guards the rest. Never held across a call to the engine.
  std::mutex mutex_;
  std::deque<const void *> retained_;
  ContextId firstRetained_ = 1;
  /// The labels of the contexts just before those, which the runtime had no memory to spare for.
  std::deque<Labels> copied_;
};

} // namespace jsprof::quickjs
