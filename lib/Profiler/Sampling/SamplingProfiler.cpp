#include "Profiler/Sampling/SamplingProfiler.h"

#include "Registry.h"
#include "Sampler.h"

#include <utility>

namespace jsprof {

SamplingProfiler::SamplingProfiler(std::unique_ptr<Engine> engine, std::string name, Timing timing)
    : gate_(engine->gate()), timing_(std::move(timing)), engine_(std::move(engine)),
      sampler_(std::make_unique<Sampler>(*engine_, timing_, sampleCount_)),
      name_(name.empty() ? os::currentThreadName() : std::move(name)) {}

SamplingProfiler::~SamplingProfiler() = default;

std::shared_ptr<SamplingProfiler> SamplingProfiler::attach(std::unique_ptr<Engine> engine,
                                                           std::string name, Timing timing) {
  std::shared_ptr<SamplingProfiler> profiler(
      new SamplingProfiler(std::move(engine), std::move(name), std::move(timing)));
  Registry::get().add(profiler);
  return profiler;
}

void SamplingProfiler::detach() {
  const std::shared_ptr<SamplingProfiler> keepAlive = shared_from_this();
  std::unique_ptr<Engine> engine;
  {
    const std::lock_guard lock(mutex_);
    if (sampler_ && owner_)
      ended_ = take(true);
    sampler_.reset();
    engine = std::move(engine_);
  }
  Registry::get().remove(*this);
  // Outside the lock: letting go of contexts can run the host's finalizers, which may call back.
  engine.reset();
}

bool SamplingProfiler::isAttached() const {
  const std::lock_guard lock(mutex_);
  return sampler_ != nullptr;
}

bool SamplingProfiler::isRecording() const {
  const std::lock_guard lock(mutex_);
  return owner_ && !ended_;
}

std::optional<SamplingProfiler::Owner> SamplingProfiler::owner() const {
  const std::lock_guard lock(mutex_);
  return owner_;
}

Status SamplingProfiler::start(const SamplingOptions &options, Owner owner) {
  const KeepErrno keepErrno;
  if (Status valid = options.validate(); !valid)
    return valid;
  const std::lock_guard lock(mutex_);
  if (!sampler_)
    return Error{"the profiler is no longer attached to a runtime"};
  if (owner_ == Owner::Process)
    return Error{
        "the profiler is already started, for the whole process",
        "DevTools, a dev menu, JSPROF_OUTPUT and `jsprof run` without --manual each do that"};
  if (owner_)
    return Error{"the profiler is already started"};
  Status started = sampler_->start(options);
  if (started)
    owner_ = owner;
  return started;
}

Status SamplingProfiler::checkOwner(Owner owner) const {
  if (!owner_)
    return Error{"the profiler is not started"};
  if (owner != owner_)
    return Error{"the recording was started from elsewhere, and must be stopped there"};
  return {};
}

Expected<Recording> SamplingProfiler::stop(Owner owner) {
  const std::lock_guard lock(mutex_);
  if (const Status owned = checkOwner(owner); !owned)
    return owned.error();
  owner_.reset();
  return ended_ ? *std::exchange(ended_, std::nullopt) : take(true);
}

Expected<Recording> SamplingProfiler::restart() {
  const std::lock_guard lock(mutex_);
  if (const Status owned = checkOwner(Owner::Runtime); !owned)
    return owned.error();
  if (ended_)
    return Error{"the profiler is no longer attached to a runtime"};
  Recording recording = take(false);
  sampler_->forget(recording);
  return recording;
}

Expected<Recording> SamplingProfiler::snapshot() {
  const std::lock_guard lock(mutex_);
  if (!owner_)
    return Error{"the profiler is not started"};
  return ended_ ? *ended_ : take(false);
}

void SamplingProfiler::forget(const Recording &snapshot) {
  const std::lock_guard lock(mutex_);
  if (sampler_)
    sampler_->forget(snapshot);
}

Recording SamplingProfiler::take(bool stop) {
  const KeepErrno keepErrno;
  Recording recording = sampler_->take(stop);
  recording.name = name_;
  recording.firstContext = std::max<ContextId>(1, recording.chunks.front()->firstContext());
  for (ContextId id = recording.firstContext; id <= recording.chunks.back()->lastContext(); ++id)
    recording.contextLabels.push_back(engine_->labelsOf(id));
  sampler_->releaseContexts();
  return recording;
}

void SamplingProfiler::sampleNow(uint32_t skip) {
  Scope host;
  enter(host);
  if (sampler_)
    sampler_->sampleNow(skip);
  leave(host);
}

void SamplingProfiler::mark(Mark mark) {
  if (sampler_)
    sampler_->mark(std::move(mark));
}

void SamplingProfiler::setName(std::string name) {
  const std::lock_guard lock(mutex_);
  name_ = std::move(name);
}

void SamplingProfiler::enter(Scope &scope) {
  if (!engine_)
    return;
  scope.frame = engine_->currentFrame();
  gate_->bindToThisThread();
  gate_->enter(scope);
}

void SamplingProfiler::leave(const Scope &scope) {
  if (engine_)
    gate_->leave(scope);
}

void SamplingProfiler::beforeFork() {
  mutex_.lock();
  if (sampler_)
    sampler_->beforeFork();
}

void SamplingProfiler::afterFork(bool inChild) {
  if (sampler_)
    sampler_->afterFork(inChild);
  if (inChild) {
    owner_.reset();
    ended_.reset();
  }
  mutex_.unlock();
}

} // namespace jsprof
