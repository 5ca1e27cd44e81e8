#pragma once

#include <atomic>
#include <cstdint>

namespace jsprof {

/// A stretch of a runtime's thread's work. Scopes nest, and live on that thread's stack.
struct alignas(16) Scope {
  enum class Kind : uint8_t {
    /// The engine is running. Its frames change, and it makes no blocking call.
    Engine,
    /// The host is running, and may block. The frames from `frame` down are still.
    Host,
    /// The host says that it is waiting for work.
    Idle,
    /// The host has paused the program for the reason in `name`.
    Paused,
  };

  Kind kind = Kind::Host;
  /// The engine's top frame when the scope began.
  const void *frame = nullptr;
  /// The host function that `frame` called, if that is how the scope began.
  const void *callee = nullptr;
  const char *name = nullptr;
  const Scope *outer = nullptr;
};

/// The handshake between a runtime's thread and its sampler.
///
/// Invariant: a signal is in flight only while the thread is in an Engine scope. One word holds the
/// innermost scope and the sampler's claim on it, and the thread cannot change scope while it is
/// claimed. So a signal never meets a blocking call, and a host scope's frames can be read from
/// another thread with no signal at all.
class Gate {
public:
  /// Called on the runtime's thread, as it changes scope.
  class Observer {
  public:
    /// Just before and just after isWatched() turns false.
    virtual void leavingWatchedScope() = 0;
    virtual void leftWatchedScope() = 0;
    /// The signal did not reach the handler, and now never will.
    virtual void signalWithdrawn() = 0;

  protected:
    ~Observer() = default;
  };

  Gate();
  ~Gate();
  Gate(const Gate &) = delete;
  Gate &operator=(const Gate &) = delete;

  /// \name For the runtime's thread
  /// @{
  void enter(Scope &scope) {
    scope.outer = &this->scope();
    moveTo(scope);
  }
  void leave(const Scope &scope) { moveTo(*scope.outer); }
  /// Notes that the runtime now runs on the calling thread. Call it before entering the engine.
  void bindToThisThread();
  const Scope &scope() const { return *scopeIn(word_.load(std::memory_order_relaxed)); }
  void setObserver(Observer *observer) { observer_ = observer; }
  /// @}

  /// \name For the sampler
  /// @{
  /// Pins the thread in its scope until release(). Null if an earlier claim still stands. For an
  /// Engine scope, send the signal and call signalSent(); the handler releases.
  const Scope *claim();
  void signalSent();
  /// Safe in a signal handler. The scope that a signal was sent to, if that claim still stands.
  const Scope *signalledScope() const;
  /// Safe in a signal handler.
  void release() { word_.fetch_and(~kClaim, std::memory_order_release); }
  /// Asks to be told when the thread leaves the claimed scope.
  void watch() { word_.fetch_or(kAttention); }
  bool isWatched() const { return (word_.load() & kAttention) != 0; }
  void unwatch();
  /// The thread that last ran the runtime.
  int32_t threadId() const { return threadId_.load(std::memory_order_relaxed); }
  /// Whether that thread has gone on to run another runtime.
  bool isDisplaced() const;
  /// Drops the claim that the child of a fork inherits.
  void resetAfterFork();
  /// @}

  /// Whether the caller is inside a call into the runtime, so that no other thread can be using it.
  bool isEnteredByThisThread() const;

  /// Stops the runtime's thread for good at its next change of scope. Safe in a signal handler.
  void hold();

private:
  static constexpr uintptr_t kReading = 1;
  static constexpr uintptr_t kSignalling = 2;
  static constexpr uintptr_t kSignalled = 3;
  static constexpr uintptr_t kClaim = 3;
  /// The scope is watched or held.
  static constexpr uintptr_t kAttention = 4;
  /// Repeats the scope's kind, since the sampler may not read a scope before it has claimed it.
  static constexpr uintptr_t kInEngine = 8;

  static const Scope *scopeIn(uintptr_t word) {
    return reinterpret_cast<const Scope *>(word & ~(alignof(Scope) - 1));
  }
  static uintptr_t wordFor(const Scope &scope) {
    return reinterpret_cast<uintptr_t>(&scope) |
           (scope.kind == Scope::Kind::Engine ? kInEngine : 0);
  }

  void moveTo(const Scope &scope) {
    uintptr_t unclaimed = word_.load(std::memory_order_relaxed) & ~(kClaim | kAttention);
    if (!word_.compare_exchange_strong(unclaimed, wordFor(scope), std::memory_order_acq_rel))
      moveWhenReleased(wordFor(scope));
  }
  void moveWhenReleased(uintptr_t next);
  void receiveSignal();
  uint64_t tenancy(int32_t thread) const;

  /// Where the thread is when it is in no call into the runtime.
  const Scope outermost_;
  std::atomic<uintptr_t> word_{wordFor(outermost_)};
  std::atomic<int32_t> threadId_{0};
  /// Tells a signal that is still awaited from the next one.
  std::atomic<uint32_t> signalsSent_{0};
  std::atomic<bool> held_{false};
  const uint32_t serial_;
  Observer *observer_ = nullptr;
};

} // namespace jsprof
