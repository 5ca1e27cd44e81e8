#pragma once

#include "Profiler/Model/Profile.h"
#include "Profiler/Sampling/Engine.h"

#include <deque>
#include <functional>
#include <vector>

namespace jsprof {

/// A stretch of a recording that needs no other to be read. It never changes once sealed, so any
/// number of snapshots share it and any thread may read it.
class Chunk {
public:
  struct Sample {
    Nanos time = 0;
    StackId stack = StackId::Root;
    /// The thread was using a CPU, or waiting for nothing but one.
    bool running = false;
    ContextId context = kNoContext;
    int64_t asyncId = kNoAsyncId;
  };

  /// The runtime had used `cpuTime` when the chunk held `samples` samples.
  struct CpuReading {
    size_t samples;
    Nanos cpuTime;
  };

  /// `lastContext` is the latest context that earlier samples had, which may still be current.
  Chunk(Nanos start, ContextId lastContext);

  /// Times are whole microseconds, and do not go back.
  void add(const Sample &sample);
  void add(Mark mark);
  void noteCpuTime(Nanos cpuTime) { cpuReadings_.push_back({size_, cpuTime}); }

  void forEachSample(const std::function<void(const Sample &)> &visit) const;
  Tables &tables() { return tables_; }
  const Tables &tables() const { return tables_; }
  const std::vector<Mark> &marks() const { return marks_; }
  const std::vector<CpuReading> &cpuReadings() const { return cpuReadings_; }

  Nanos start() const { return start_; }
  size_t size() const { return size_; }
  /// The samples' contexts lie in this range, ends included.
  ContextId firstContext() const { return firstContext_; }
  ContextId lastContext() const { return lastContext_; }
  /// The memory that the chunk takes, or keeps alive in the engine.
  size_t bytes() const;

private:
  void put(uint64_t number);

  Tables tables_;
  /// Variable-length numbers: the stack with two flags, the microseconds since the last sample and,
  /// when they change, the context and the async id. From 100 Hz up, a sample on one of the first
  /// 500,000 stacks takes at most 5 bytes.
  std::deque<uint8_t> samples_;
  std::vector<Mark> marks_;
  std::vector<CpuReading> cpuReadings_;
  Nanos start_;
  Sample last_;
  size_t size_ = 0;
  size_t markBytes_ = 0;
  ContextId firstContext_;
  ContextId lastContext_;
};

} // namespace jsprof
