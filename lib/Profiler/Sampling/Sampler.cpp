#include "Sampler.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace jsprof {
namespace {

/// Waking a dozing sampler costs the runtime's thread a system call, so short waits get no doze.
constexpr Nanos kTicksBeforeDoze = 16;
constexpr Nanos kLongestDoze = 200 * kMillisecond;

} // namespace

Sampler::Sampler(Engine &engine, Timing timing, std::atomic<uint32_t> &sampleCount)
    : engine_(engine), gate_(*engine.gate()), timing_(std::move(timing)), sampleCount_(sampleCount),
      meter_(*timing_.clock) {
  gate_.setObserver(this);
}

Sampler::~Sampler() {
  {
    const std::lock_guard lock(mutex_);
    quit_ = true;
  }
  if (thread_) {
    timing_.trigger->wake();
    pthread_join(*thread_, nullptr);
  }
  // A host that detaches from one of the engine's callbacks may have a signal on its way.
  Scope host;
  gate_.enter(host);
  gate_.leave(host);
  gate_.setObserver(nullptr);
}

Status Sampler::start(const SamplingOptions &options) {
  const std::lock_guard lock(mutex_);
  if (!thread_) {
    const auto run = [](void *self) -> void * {
      return static_cast<Sampler *>(self)->run(), nullptr;
    };
    const Expected<pthread_t> thread = os::startSamplingThread(run, this);
    if (!thread)
      return thread.error();
    thread_ = *thread;
  }
  engine_.prepare(options);
  if (options.measuresCpu())
    meter_.lap(gate_.threadId());
  const Nanos now = timing_.clock->now();
  recorder_.emplace(engine_, options, now, lastContext_);
  sampleCount_.store(0, std::memory_order_relaxed);
  schedule_ = Schedule(now, options.interval);
  blockedSince_.reset();
  publishContexts();
  timing_.trigger->wake();
  return {};
}

Recording Sampler::take(bool stop) {
  const std::lock_guard lock(mutex_);
  const Nanos now = timing_.clock->now();
  emptyMailbox();
  measureCpu();
  catchUp(now);
  if (stop) {
    recorder_->lose(loss::kSignalPending, std::exchange(signalledAt_, std::nullopt) ? 1 : 0);
    recorder_->lose(loss::kLate, schedule_.skipThrough(now));
  }

  Recording recording = recorder_->take(now);
  recording.processId = os::processId();
  recording.threadId = gate_.threadId();
  recording.epochOffset = timing_.clock->sinceEpoch() - timing_.clock->now();
  contextsInUse_ = true;
  if (stop) {
    recorder_.reset();
    doze_.reset();
    gate_.unwatch();
  }
  return recording;
}

void Sampler::forget(const Recording &taken) {
  const std::lock_guard lock(mutex_);
  if (!recorder_)
    return;
  sampleCount_.store(static_cast<uint32_t>(recorder_->forget(taken)), std::memory_order_relaxed);
  publishContexts();
}

void Sampler::releaseContexts() {
  const std::lock_guard lock(mutex_);
  contextsInUse_ = false;
  publishContexts();
}

void Sampler::publishContexts() {
  if (!contextsInUse_)
    engine_.keepContextsFrom(recorder_ ? recorder_->firstContext()
                                       : std::numeric_limits<ContextId>::max());
}

void Sampler::sampleNow(uint32_t skip) {
  const std::lock_guard lock(mutex_);
  if (!recorder_)
    return;
  const Nanos now = timing_.clock->now();
  emptyMailbox();
  catchUp(now);
  makeRoom();
  if (!engine_.walk(gate_.scope(), nullptr, sample_))
    return recorder_->lose(loss::kUnreadable);
  skip = std::min(skip, sample_.depth);
  sample_.depth -= skip;
  std::copy_n(sample_.frames.begin() + skip, sample_.depth, sample_.frames.begin());
  record(now, {});
}

void Sampler::mark(Mark mark) {
  const std::lock_guard lock(mutex_);
  if (recorder_)
    recorder_->add(std::move(mark));
}

void Sampler::afterFork(bool inChild) {
  if (inChild) {
    thread_.reset();
    recorder_.reset();
    doze_.reset();
    signalledAt_.reset();
    mailbox_ = Mailbox::Empty;
    gate_.resetAfterFork();
  }
  mutex_.unlock();
}

void Sampler::run() {
  std::unique_lock lock(mutex_);
  while (!quit_) {
    const Nanos deadline = nextWakeUp();
    lock.unlock();
    timing_.trigger->waitUntil(deadline);
    lock.lock();
    if (recorder_)
      tick();
  }
}

Nanos Sampler::nextWakeUp() const {
  if (!recorder_)
    return Trigger::kNever;
  return doze_ ? std::max(doze_->until, schedule_.next()) : schedule_.next();
}

void Sampler::tick() {
  const Nanos now = timing_.clock->now();
  emptyMailbox();
  measureCpu();
  catchUp(now);
  publishContexts();
  const uint64_t due = schedule_.skipThrough(now);
  if (due > 1)
    recorder_->lose(loss::kLate, due - 1);
  if (due > 0)
    takeSample(now);
}

void Sampler::takeSample(Nanos now) {
  const Scope *scope = nullptr;
  if (mailbox_.load() == Mailbox::Empty) {
    makeRoom();
    scope = gate_.claim();
  }
  if (scope == nullptr) {
    // The thread has not run since the last signal, so that sample stands for this tick too.
    recorder_->lose(loss::kSignalPending);
  } else if (scope->kind == Scope::Kind::Engine) {
    signalledAt_ = now;
    blockedSince_.reset();
    sendSignal();
  } else {
    readHostScope(*scope, now);
  }
}

void Sampler::sendSignal() {
  mailbox_.store(Mailbox::Awaited);
  if (os::interrupt(gate_.threadId(), *this))
    return gate_.signalSent();
  mailbox_.store(Mailbox::Empty);
  gate_.release();
  signalledAt_.reset();
  recorder_->lose(loss::kNoSignal);
}

// SIGNAL CONTEXT: no lock, no allocation, no waiting.
void Sampler::handle(const MachineState &state) noexcept {
  const Scope *scope = gate_.signalledScope();
  if (scope == nullptr || mailbox_.load() != Mailbox::Awaited)
    return;
  const bool walked = engine_.walk(*scope, &state, sample_);
  gate_.release();
  mailbox_.store(walked ? Mailbox::Full : Mailbox::Unreadable, std::memory_order_release);
}

void Sampler::emptyMailbox() {
  const Mailbox mailbox = mailbox_.load(std::memory_order_acquire);
  if (mailbox == Mailbox::Empty || mailbox == Mailbox::Awaited)
    return;
  mailbox_.store(Mailbox::Empty);
  const std::optional<Nanos> time = std::exchange(signalledAt_, std::nullopt);
  if (!time)
    return;
  if (mailbox == Mailbox::Unreadable)
    return recorder_->lose(loss::kUnreadable);
  // With no stack, `(program)` at least keeps this time from going to the sample before.
  if (mailbox == Mailbox::Withdrawn)
    sample_.clear();
  record(*time, {});
}

void Sampler::readHostScope(const Scope &scope, Nanos now) {
  const bool walked = engine_.walk(scope, nullptr, sample_);
  activity_ = {.idle = scope.kind == Scope::Kind::Idle};
  if (scope.kind == Scope::Kind::Paused)
    activity_.pause = scope.name;
  const bool mayDoze =
      blockedSince_ && now - *blockedSince_ >= kTicksBeforeDoze * recorder_->options().interval;
  if (mayDoze)
    gate_.watch();
  gate_.release();

  if (sample_.depth == 0 && gate_.isDisplaced())
    activity_ = {.running = false, .idle = true};
  else
    activity_.running = meter_.isRunning(gate_.threadId());

  if (activity_.running || !walked)
    blockedSince_.reset();
  else if (!blockedSince_)
    blockedSince_ = now;
  if (mayDoze && blockedSince_)
    extendDoze(now, timing_.clock->cpuTime(gate_.threadId()).value_or(0));
  else if (mayDoze)
    gate_.unwatch();

  if (walked)
    record(now, activity_);
  else
    recorder_->lose(loss::kUnreadable);
}

void Sampler::extendDoze(Nanos now, Nanos cpuTime) {
  const Nanos blockedFor = now - blockedSince_.value_or(now);
  doze_ = {.until = now + std::min(blockedFor / 2, kLongestDoze), .cpuTime = cpuTime};
}

void Sampler::catchUp(Nanos now) {
  if (!doze_)
    return;
  const bool stillThere = gate_.isWatched();
  const Nanos end = stillThere ? now : std::min(now, leftAt_.load());
  const Nanos cpuTime = timing_.clock->cpuTime(gate_.threadId()).value_or(doze_->cpuTime);
  // Host code can run without leaving the scope. Its CPU time is taken to have come last.
  const Nanos busyFrom = now - (cpuTime - doze_->cpuTime);
  const bool displaced = sample_.depth == 0 && gate_.isDisplaced();
  for (; schedule_.next() <= end; schedule_.advance()) {
    activity_.running = schedule_.next() > busyFrom && !displaced;
    record(schedule_.next(), activity_);
  }

  if (stillThere && cpuTime == doze_->cpuTime)
    return extendDoze(now, cpuTime);
  doze_.reset();
  blockedSince_.reset();
  gate_.unwatch();
  timing_.trigger->wake();
}

void Sampler::record(Nanos time, const Activity &activity) {
  recorder_->add(time, sample_, activity);
  lastContext_ = recorder_->lastContext();
  sampleCount_.fetch_add(1, std::memory_order_relaxed);
}

void Sampler::makeRoom() {
  if (engine_.makeRoom())
    recorder_->forgetFunctions();
}

void Sampler::measureCpu() {
  if (!recorder_->options().measuresCpu())
    return;
  const Nanos used = meter_.lap(gate_.threadId());
  if (!gate_.isDisplaced())
    recorder_->addCpuTime(used);
}

} // namespace jsprof
