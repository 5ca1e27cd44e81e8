#include "Registry.h"

#include "OS.h"

namespace jsprof {

static Error notRunning() { return {"no recording is running"}; }

Registry &Registry::get() {
  // Never destroyed: workers may still be running, and sampled, while the process exits.
  static auto *const registry = new Registry;
  return *registry;
}

Registry::Registry() {
  os::onFork([] { get().beforeFork(); }, [] { get().afterFork(false); },
             [] { get().afterFork(true); });
}

void Registry::add(const std::shared_ptr<SamplingProfiler> &profiler) {
  const std::lock_guard lock(mutex_);
  attached_.push_back(profiler);
  // If no thread can be had to sample it, the runtime runs on unrecorded.
  if (options_)
    (void)join(profiler);
}

void Registry::remove(const SamplingProfiler &profiler) {
  const std::lock_guard lock(mutex_);
  std::erase_if(attached_, [&](const auto &entry) { return entry.get() == &profiler; });
}

Status Registry::join(const std::shared_ptr<SamplingProfiler> &profiler) {
  Status started = profiler->start(options_.value(), SamplingProfiler::Owner::Process);
  if (started)
    members_.push_back(profiler);
  return started;
}

Status Registry::start(const SamplingOptions &options, std::string_view owner) {
  if (Status valid = options.validate(); !valid)
    return valid;
  const std::lock_guard lock(mutex_);
  if (options_)
    return Error{owner_ + " is recording already"};
  owner_ = owner;
  options_ = options;
  for (const auto &profiler : attached_) {
    if (Status joined = join(profiler); !joined && profiler->isAttached()) {
      stopMembers();
      return joined;
    }
  }
  return {};
}

std::vector<Recording> Registry::stopMembers() {
  std::vector<Recording> recordings;
  for (const auto &profiler : members_)
    if (Expected<Recording> recording = profiler->stop(SamplingProfiler::Owner::Process))
      recordings.push_back(*std::move(recording));
  members_.clear();
  options_.reset();
  return recordings;
}

Expected<std::vector<Recording>> Registry::stop(std::string_view owner) {
  const std::lock_guard lock(mutex_);
  if (!options_)
    return notRunning();
  if (owner != owner_)
    return Error{"the recording was started by " + owner_ + ", and must be stopped there"};
  return stopMembers();
}

Expected<std::vector<Recording>> Registry::snapshot() {
  const std::lock_guard lock(mutex_);
  if (!options_)
    return notRunning();
  std::vector<Recording> recordings;
  for (const auto &profiler : members_)
    if (Expected<Recording> recording = profiler->snapshot())
      recordings.push_back(*std::move(recording));
  return recordings;
}

bool Registry::isRecording() {
  const std::lock_guard lock(mutex_);
  return options_.has_value();
}

size_t Registry::attachedCount() {
  const std::lock_guard lock(mutex_);
  return attached_.size();
}

void Registry::beforeFork() {
  mutex_.lock();
  for (const auto &profiler : attached_)
    profiler->beforeFork();
}

/// The child has no sampling threads, and the samples are the parent's: it starts with none.
void Registry::afterFork(bool inChild) {
  for (const auto &profiler : attached_)
    profiler->afterFork(inChild);
  if (inChild) {
    members_.clear();
    options_.reset();
  }
  mutex_.unlock();
}

} // namespace jsprof
