#include "Profiler/Sampling/Gate.h"

#include "OS.h"

#include <array>

namespace jsprof {
namespace {

std::atomic<uint32_t> gateCount{0};

/// The runtime that each thread entered last, as a Gate::tenancy(). Threads that share a slot only
/// forget, so the table needs no cleaning up after either threads or runtimes.
std::atomic<uint64_t> &tenantOf(int32_t thread) {
  static std::array<std::atomic<uint64_t>, 512> tenants{};
  return tenants[static_cast<uint32_t>(thread) * 9 % tenants.size()];
}

} // namespace

Gate::Gate() : serial_(++gateCount) { bindToThisThread(); }

Gate::~Gate() {
  uint64_t mine = tenancy(threadId());
  tenantOf(threadId()).compare_exchange_strong(mine, 0);
}

uint64_t Gate::tenancy(int32_t thread) const {
  return static_cast<uint64_t>(thread) << 32 | serial_;
}

void Gate::bindToThisThread() {
  const int32_t thread = os::currentThreadId();
  threadId_.store(thread, std::memory_order_relaxed);
  if (tenantOf(thread).load(std::memory_order_relaxed) != tenancy(thread))
    tenantOf(thread).store(tenancy(thread), std::memory_order_relaxed);
}

bool Gate::isDisplaced() const {
  const int32_t thread = threadId();
  const uint64_t tenant = tenantOf(thread).load(std::memory_order_relaxed);
  return tenant >> 32 == static_cast<uint64_t>(thread) && tenant != tenancy(thread);
}

bool Gate::isEnteredByThisThread() const {
  return scopeIn(word_.load()) != &outermost_ && threadId() == os::currentThreadId();
}

const Scope *Gate::claim() {
  uintptr_t word = word_.load(std::memory_order_relaxed);
  while ((word & kClaim) == 0)
    if (word_.compare_exchange_weak(word, word | ((word & kInEngine) != 0 ? kSignalling : kReading),
                                    std::memory_order_acq_rel))
      return scopeIn(word);
  return nullptr;
}

void Gate::signalSent() {
  ++signalsSent_;
  // The handler may have run, and released the claim, already.
  uintptr_t word = word_.load(std::memory_order_relaxed);
  while ((word & kClaim) == kSignalling && !word_.compare_exchange_weak(word, word | kSignalled)) {
  }
}

const Scope *Gate::signalledScope() const {
  const uintptr_t word = word_.load(std::memory_order_acquire);
  return (word & kClaim) >= kSignalling ? scopeIn(word) : nullptr;
}

void Gate::unwatch() {
  word_.fetch_and(~kAttention);
  if (held_)
    word_.fetch_or(kAttention);
}

void Gate::hold() {
  held_ = true;
  word_.fetch_or(kAttention);
}

void Gate::resetAfterFork() {
  word_.fetch_and(~(kClaim | kAttention));
  bindToThisThread();
}

void Gate::receiveSignal() {
  const uint32_t awaited = signalsSent_.load();
  os::deliverInterrupt();
  if ((word_.load() & kClaim) != kSignalled || signalsSent_.load() != awaited)
    return;
  // The thread blocks the signal. Left pending, it would cut short a later ppoll or sigsuspend.
  os::withdrawInterrupt();
  observer_->signalWithdrawn();
  release();
}

void Gate::moveWhenReleased(uintptr_t next) {
  const KeepErrno keepErrno;
  for (unsigned attempt = 0;; ++attempt) {
    uintptr_t word = word_.load(std::memory_order_acquire);
    if ((word & kClaim) == kSignalled) {
      receiveSignal();
    } else if ((word & kClaim) != 0 || held_) {
      os::backOff(attempt);
    } else {
      const bool watched = (word & kAttention) != 0 && observer_ != nullptr;
      if (watched)
        observer_->leavingWatchedScope();
      if (!word_.compare_exchange_strong(word, next, std::memory_order_acq_rel))
        continue;
      if (watched)
        observer_->leftWatchedScope();
      return;
    }
  }
}

} // namespace jsprof
