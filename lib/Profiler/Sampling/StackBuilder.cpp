#include "StackBuilder.h"

#include <utility>

namespace jsprof {

FunctionId StackBuilder::functionOf(uint32_t raw) {
  if (raw >= functions_.size())
    functions_.resize(raw + 1);
  std::optional<FunctionId> &function = functions_[raw];
  if (!function) {
    const FunctionDescription found = engine_.describe(raw);
    function = tables_.addFunction(found.name, found.script, found.position, found.kind);
  }
  return *function;
}

FrameId StackBuilder::frameOf(RawFrame raw) {
  const uint32_t row = indexOf(rawFrames_.intern(raw));
  if (row == frames_.size())
    frames_.push_back(tables_.intern(StackFrame{functionOf(raw.function), engine_.locate(raw)}));
  return frames_[row];
}

StackId StackBuilder::build(const RawSample &sample) {
  StackId stack = StackId::Root;
  if (sample.truncated)
    stack = tables_.push(stack, tables_.specialFrame(FunctionKind::Truncated));
  if (std::exchange(lastBase_, stack) != stack)
    last_.clear();

  for (uint32_t level = 0; level < sample.depth; ++level) {
    const RawFrame frame = sample.frames[sample.depth - 1 - level];
    if (level < last_.size() && last_[level].frame != frame)
      last_.resize(level);
    if (level == last_.size())
      last_.push_back({frame, tables_.push(stack, frameOf(frame))});
    stack = last_[level].stack;
  }
  return stack;
}

} // namespace jsprof
