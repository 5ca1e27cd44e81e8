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

/// Retained contexts count toward the runtime's memory limit, and get a sixteenth of it if they are
/// small objects. No limit is the largest size, or in quickjs-ng 0.
size_t Contexts::mostRetained() const {
  constexpr size_t kLimitPerContext = 16 * 256;
  return (load<size_t>(runtime_, kRuntimeMemoryLimit) - 1) / kLimitPerContext + 1;
}

void Contexts::releaseUnneeded() {
  hasUnneeded_.store(false, std::memory_order_relaxed);
  std::unique_lock lock(mutex_);
  for (;;) {
    const ContextId firstNeeded = keepFrom_;
    while (!copied_.empty() && firstRetained_ - copied_.size() < firstNeeded)
      copied_.pop_front();
    const bool isNeeded = firstRetained_ >= firstNeeded;
    if (retained_.empty() || (isNeeded && retained_.size() <= mostRetained()))
      return;
    const void *context = retained_.front();
    if (isNeeded)
      copied_.push_back(quickjs::labelsOf(context, ObjectReader(runtime_, ObjectReader::Owner)));
    retained_.pop_front();
    ++firstRetained_;
    lock.unlock();
    JS_FreeValueRT(runtime_, valueOf(context));
    lock.lock();
  }
}

const void *Contexts::findLocked(ContextId id) const {
  if (id < firstRetained_ || id < keepFrom_ || id > sampledCount_)
    return nullptr;
  const ContextId index = id - firstRetained_;
  return index < retained_.size() ? retained_[index]
                                  : lastSampled_[id % lastSampled_.size()].load();
}

const void *Contexts::find(ContextId id) {
  const std::lock_guard lock(mutex_);
  return findLocked(id);
}

Labels Contexts::labelsOf(ContextId id, const ObjectReader &reader) {
  const std::lock_guard lock(mutex_);
  if (id < firstRetained_ && firstRetained_ - id <= copied_.size())
    return copied_[copied_.size() - (firstRetained_ - id)];
  const void *context = findLocked(id);
  return context != nullptr ? quickjs::labelsOf(context, reader) : Labels();
}

void Contexts::keepFrom(ContextId first) {
  if (keepFrom_.exchange(first) < first)
    hasUnneeded_.store(true, std::memory_order_relaxed);
}

} // namespace jsprof::quickjs
