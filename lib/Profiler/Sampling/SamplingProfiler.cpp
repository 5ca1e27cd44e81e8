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
      ended_ = takeRunning(Then::Stop);
    sampler_.reset();
    engine = std::move(engine_);
  }
  // Letting go of contexts can run the host's finalizers, which may call back.
  engine.reset();
  Registry::get().remove(*this);
}

bool SamplingProfiler::isAttached() const {
  const std::lock_guard lock(mutex_);
  return sampler_ != nullptr;
}

bool SamplingProfiler::isRecording() const {
  const std::lock_guard lock(mutex_);
  return owner_ && !ended_;
}

bool SamplingProfiler::hasRecording() const {
  const std::lock_guard lock(mutex_);
  return owner_.has_value();
}

Status SamplingProfiler::start(const SamplingOptions &options, Owner owner) {
  const os::KeepErrno keepErrno;
  if (Status valid = options.validate(); !valid)
    return valid;
  const std::lock_guard lock(mutex_);
  if (!sampler_)
    return Error{"the profiler is no longer attached to a runtime"};
  if (owner_ == Owner::Process)
    return Error{"the profiler is already started, for the whole process",
                 "under `jsprof run`, pass --manual to let the script start it"};
  if (owner_)
    return Error{"the profiler is already started"};
  Status started = sampler_->start(options);
  if (started)
    owner_ = owner;
  return started;
}

Expected<Recording> SamplingProfiler::stop(Owner owner) { return take(Then::Stop, owner); }
Expected<Recording> SamplingProfiler::restart() { return take(Then::Restart, Owner::Runtime); }
Expected<Recording> SamplingProfiler::snapshot() { return take(Then::Continue, std::nullopt); }

Expected<Recording> SamplingProfiler::take(Then then, std::optional<Owner> owner) {
  const os::KeepErrno keepErrno;
  const std::lock_guard lock(mutex_);
  if (!owner_)
    return Error{"the profiler is not started"};
  if (owner && owner != owner_)
    return Error{"the recording was started from elsewhere, and must be stopped there"};
  if (then == Then::Continue)
    return ended_ ? *ended_ : takeRunning(then);
  if (then == Then::Stop || ended_)
    owner_.reset();
  return ended_ ? *std::exchange(ended_, std::nullopt) : takeRunning(then);
}

Recording SamplingProfiler::takeRunning(Then then) {
  Recording recording = sampler_->take(then);
  recording.name = name_;
  recording.firstContext = std::max<ContextId>(1, recording.chunks.front()->firstContext());
  for (ContextId id = recording.firstContext; id <= recording.chunks.back()->lastContext(); ++id)
    recording.contextLabels.push_back(engine_->labelsOf(id));
  sampler_->releaseContexts();
  return recording;
}

void SamplingProfiler::sampleNow() {
  Scope host;
  enter(host);
  if (sampler_)
    sampler_->sampleNow();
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
