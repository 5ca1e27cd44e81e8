#include "Contexts.h"

namespace jsprof::quickjs {

Contexts::~Contexts() {
  keepFrom(UINT64_MAX);
  set(JS_UNDEFINED);
  releaseUnneeded();
}

// SIGNAL CONTEXT: no lock, no allocation, no waiting.
ContextId Contexts::sample() noexcept {
  uintptr_t word = word_.load(std::memory_order_acquire);
  while (word != 0 && (word & kSampled) == 0) {
    if (word_.compare_exchange_weak(word, word | kSampled, std::memory_order_acq_rel)) {
      const ContextId id = sampledCount_ + 1;
      lastSampled_[id % lastSampled_.size()] = reinterpret_cast<const void *>(word);
      return sampledCount_ = id;
    }
  }
  return word == 0 ? kNoContext : sampledCount_.load();
}

void Contexts::retain(JSValueConst context) {
  {
    const std::lock_guard lock(mutex_);
    retained_.push_back(objectOf(JS_DupValueRT(runtime_, context)));
  }
  releaseUnneeded();
}

void Contexts::releaseUnneeded() {
  hasUnneeded_.store(false, std::memory_order_relaxed);
  std::unique_lock lock(mutex_);
  while (!retained_.empty() && firstRetained_ < keepFrom_) {
    const void *context = retained_.front();
    retained_.pop_front();
    ++firstRetained_;
    lock.unlock();
    JS_FreeValueRT(runtime_, valueOf(context));
    lock.lock();
  }
}

const void *Contexts::find(ContextId id) {
  const std::lock_guard lock(mutex_);
  if (id < firstRetained_ || id < keepFrom_ || id > sampledCount_)
    return nullptr;
  const ContextId index = id - firstRetained_;
  return index < retained_.size() ? retained_[index]
                                  : lastSampled_[id % lastSampled_.size()].load();
}

void Contexts::keepFrom(ContextId first) {
  if (keepFrom_.exchange(first) < first)
    hasUnneeded_.store(true, std::memory_order_relaxed);
}

} // namespace jsprof::quickjs
