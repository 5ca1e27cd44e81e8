// SIGNAL CONTEXT: no lock, no allocation, no waiting.

#include "Walker.h"

#include <algorithm>
#include <utility>

namespace jsprof::quickjs {
namespace {

/// The innermost scope, from `scope` outward, that began with a call of a host function.
const Scope *hostCallFrom(const Scope *scope) {
  while (scope != nullptr && scope->callee == nullptr)
    scope = scope->outer;
  return scope;
}

} // namespace

/// The frame of a C function is linked before its function is stored, and until then holds whatever
/// the C stack held before: often a pointer to a function that has been freed.
const void *Walker::firstWholeFrame(const MachineState &state) const noexcept {
  const void *frame = topFrame(runtime_);
  const bool mayBeHalfBuilt =
      reinterpret_cast<uintptr_t>(frame) - state.sp < build_.nativeFrameReach &&
      std::any_of(build_.nativeCalls.begin(), build_.nativeCalls.end(),
                  [&](const CodeRange &code) { return code.contains(state.pc); });
  return mayBeHalfBuilt ? load(frame, kFrameCaller) : frame;
}

/// The collector's list of garbage shows most of a collection; the code that is running, the rest.
bool Walker::isCollecting(const MachineState *interrupted) const noexcept {
  if (number(runtime_, kRuntimeGCPhase) == kPhaseRemoveCycles ||
      endOfList(addressOf(runtime_, kRuntimeGarbage), kListNext, Field{}) != nullptr)
    return true;
  if (interrupted == nullptr || build_.interpreter.contains(interrupted->pc))
    return false;
  const auto range =
      std::partition_point(build_.collector.begin(), build_.collector.end(),
                           [&](const CodeRange &code) { return code.end <= interrupted->pc; });
  return range != build_.collector.end() && range->contains(interrupted->pc);
}

inline RawFrame Walker::read(const void *frame, const MachineState *interrupted) noexcept {
  const void *function = functionIn(frame);
  if (!hasBytecode(function))
    return {functions_.numberOfNative(function), RawFrame::kNoOffset};

  const void *bytecode = load(function, kObjectBytecode);
  const CodeRange positions = positionsIn(bytecode);
  const uintptr_t position =
      interrupted != nullptr ? findLeafPosition(build_, runtime_, frame, positions, *interrupted)
                             : load<uintptr_t>(frame, kFramePC);
  return {functions_.numberOfBytecode(function, bytecode),
          positions.contains(position) ? static_cast<uint32_t>(position - positions.begin)
                                       : RawFrame::kNoOffset};
}

bool Walker::walk(const Scope &scope, const MachineState *interrupted, RawSample &sample) noexcept {
  sample.clear();
  sample.collecting = isCollecting(interrupted);
  const void *frame = interrupted != nullptr ? firstWholeFrame(*interrupted) : scope.frame;

  // Some host functions get no frame from the engine, and the innermost has none that is still.
  // Their scopes say where they belong.
  const Scope *hostCall = hostCallFrom(&scope);
  const void *lastFunction = nullptr;
  uint32_t depth = 0;
  for (;;) {
    const bool atHostCall = hostCall != nullptr && hostCall->frame == frame;
    if (!atHostCall && frame == nullptr)
      break;
    if (depth == RawSample::kMaxDepth) {
      sample.truncated = true;
      break;
    }
    RawFrame found{};
    if (atHostCall) {
      const void *callee = std::exchange(hostCall, hostCallFrom(hostCall->outer))->callee;
      if (std::exchange(lastFunction, nullptr) == callee)
        continue;
      found = {functions_.numberOfNative(callee), RawFrame::kNoOffset};
    } else {
      found = read(frame, depth == 0 ? interrupted : nullptr);
      lastFunction = functionIn(frame);
      frame = load(frame, kFrameCaller);
    }
    if (found.function == FunctionTable::kUnreadable)
      return false;
    sample.frames[depth++] = found;
  }
  sample.depth = depth;
  return true;
}

} // namespace jsprof::quickjs
