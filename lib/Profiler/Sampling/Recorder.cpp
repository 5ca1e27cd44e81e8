#include "Recorder.h"

#include <algorithm>

namespace jsprof {
namespace {

/// A full recorder loses an eighth of its history at a time.
constexpr size_t kChunksAtLimit = 8;

/// Enough samples to share a CPU reading fairly, and few enough to follow changes in load.
constexpr unsigned kSamplesPerCpuReading = 32;

} // namespace

Recorder::Recorder(Engine &engine, const SamplingOptions &options, Nanos start,
                   ContextId lastContext)
    : engine_(engine), options_(options) {
  start_ = advanceTo(start);
  openChunk(lastContext);
}

Nanos Recorder::advanceTo(Nanos time) {
  return time_ = std::max(time_, time - time % kMicrosecond);
}

StackId Recorder::stackOf(const RawSample &sample, const Activity &activity) {
  Tables &tables = open_->tables();
  const auto special = [&](StackId parent, FunctionKind kind) {
    return tables.push(parent, tables.specialFrame(kind));
  };
  const bool waiting = !activity.running;
  if (activity.idle || (waiting && options_.clock == ClockKind::CPU))
    return special(StackId::Root, FunctionKind::Idle);

  const StackId stack = stacks_->build(sample);
  if (activity.pause) {
    const FunctionId pause =
        tables.addFunction("[" + *activity.pause + "]", {}, {}, FunctionKind::Pause);
    return tables.push(stack, tables.intern(StackFrame{pause}));
  }
  if (sample.collecting)
    return special(stack, FunctionKind::Collector);
  if (stack == StackId::Root)
    return special(stack, waiting ? FunctionKind::Idle : FunctionKind::Program);
  return stack;
}

void Recorder::add(Nanos time, const RawSample &sample, const Activity &activity) {
  advanceTo(time);
  keepUnderLimit();
  if (activity.running && ++runningSinceCpuReading_ > kSamplesPerCpuReading)
    noteCpuTime();

  Chunk::Sample packed{
      .time = time_, .stack = stackOf(sample, activity), .running = activity.running};
  // Waiting for work is nobody's work, whichever context was left current.
  if (open_->tables().stateOf(packed.stack) != State::Idle) {
    packed.context = sample.context;
    packed.asyncId = sample.asyncId;
  }
  open_->add(packed);
}

void Recorder::add(Mark mark) {
  keepUnderLimit();
  open_->add(std::move(mark));
}

void Recorder::noteCpuTime() {
  runningSinceCpuReading_ = 0;
  if (options_.measuresCpu())
    open_->noteCpuTime(cpuTime_);
}

void Recorder::openChunk(ContextId lastContext) {
  open_ = std::make_shared<Chunk>(time_, lastContext);
  forgetFunctions();
  noteCpuTime();
}

void Recorder::sealChunk() {
  noteCpuTime();
  sealedBytes_ += open_->bytes();
  sealed_.push_back(open_);
  openChunk(open_->lastContext());
}

void Recorder::keepUnderLimit() {
  const size_t chunkLimit = options_.maxMemory / kChunksAtLimit;
  if (open_->bytes() >= chunkLimit) {
    open_->tables().compact();
    sealChunk();
  }
  while (sealed_.size() > 1 && sealedBytes_ > options_.maxMemory - chunkLimit) {
    lose(loss::kMemoryLimit, sealed_.front()->size());
    dropOldest();
  }
}

void Recorder::dropOldest() {
  sealedBytes_ -= sealed_.front()->bytes();
  sealed_.pop_front();
}

size_t Recorder::forget(const Recording &taken) {
  // Not so for a snapshot of an earlier recording, or one whose start is forgotten already.
  const bool isCurrent = taken.chunks.front()->start() >= start_;
  const auto forgetLosses = [&](const std::string &reason, uint64_t ticks) {
    losses_[reason] -= isCurrent ? std::min(ticks, losses_[reason]) : 0;
  };
  for (const auto &chunk : taken.chunks) {
    if (!sealed_.empty() && sealed_.front() == chunk)
      dropOldest();
    else
      forgetLosses(loss::kMemoryLimit, chunk->size());
  }
  for (const auto &[reason, ticks] : taken.losses)
    forgetLosses(reason, ticks);
  start_ = std::max(start_, taken.end);

  size_t left = open_->size();
  for (const auto &chunk : sealed_)
    left += chunk->size();
  return left;
}

Recording Recorder::take(Nanos now) {
  advanceTo(now);
  sealChunk();
  keepUnderLimit();
  std::erase_if(losses_, [](const auto &entry) { return entry.second == 0; });
  return {.options = options_,
          .end = time_,
          .chunks = {sealed_.begin(), sealed_.end()},
          .losses = losses_};
}

} // namespace jsprof
