#include "Chunk.h"

#include <algorithm>

namespace jsprof {
namespace {

constexpr uint64_t kRunning = 1;
constexpr uint64_t kNewTask = 2;
constexpr int kFlagBits = 2;

/// A context's size cannot be known. This is a small object with a few short strings.
constexpr size_t kBytesPerContext = 256;

uint64_t take(std::deque<uint8_t>::const_iterator &next) {
  uint64_t number = 0;
  for (int shift = 0;; shift += 7) {
    const uint8_t byte = *next++;
    number |= static_cast<uint64_t>(byte & 0x7f) << shift;
    if (byte < 0x80)
      return number;
  }
}

} // namespace

Chunk::Chunk(Nanos start, ContextId lastContext)
    : start_(start), last_{.time = start}, firstContext_(lastContext), lastContext_(lastContext) {}

void Chunk::put(uint64_t number) {
  for (; number >= 0x80; number >>= 7)
    samples_.push_back(static_cast<uint8_t>(number | 0x80));
  samples_.push_back(static_cast<uint8_t>(number));
}

void Chunk::add(const Sample &sample) {
  const bool newTask = sample.context != last_.context || sample.asyncId != last_.asyncId;
  put(uint64_t{indexOf(sample.stack)} << kFlagBits | (sample.running ? kRunning : 0) |
      (newTask ? kNewTask : 0));
  put(static_cast<uint64_t>((sample.time - last_.time) / kMicrosecond));
  if (newTask) {
    put(sample.context);
    put(static_cast<uint64_t>(sample.asyncId - kNoAsyncId));
  }
  lastContext_ = std::max(lastContext_, sample.context);
  last_ = sample;
  ++size_;
}

void Chunk::forEachSample(const std::function<void(const Sample &)> &visit) const {
  Sample sample{.time = start_};
  for (auto next = samples_.begin(); next != samples_.end();) {
    const uint64_t head = take(next);
    sample.stack = static_cast<StackId>(head >> kFlagBits);
    sample.running = (head & kRunning) != 0;
    sample.time += static_cast<Nanos>(take(next)) * kMicrosecond;
    if ((head & kNewTask) != 0) {
      sample.context = take(next);
      sample.asyncId = static_cast<int64_t>(take(next)) + kNoAsyncId;
    }
    visit(sample);
  }
}

void Chunk::add(Mark mark) {
  markBytes_ += sizeof(Mark) + mark.name.size();
  marks_.push_back(std::move(mark));
}

size_t Chunk::bytes() const {
  // Each empty deque already holds a block.
  constexpr size_t kFixedBytes = sizeof(Chunk) + 2048;
  return kFixedBytes + tables_.bytes() + samples_.size() + markBytes_ +
         cpuReadings_.size() * sizeof(CpuReading) +
         (lastContext_ - firstContext_) * kBytesPerContext;
}

} // namespace jsprof
