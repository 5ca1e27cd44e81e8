#pragma once

#include "FunctionTable.h"
#include "LeafPosition.h"

namespace jsprof::quickjs {

/// Reads a runtime's stack from QuickJS's own list of frames.
class Walker {
public:
  Walker(const JSRuntime *runtime, const Build &build)
      : runtime_(runtime), build_(build), functions_(runtime, build) {}

  /// As Engine::walk(), but for the context. Safe in a signal handler.
  bool walk(const Scope &scope, const MachineState *interrupted, RawSample &sample) noexcept;

  FunctionTable &functions() { return functions_; }

private:
  const void *firstWholeFrame(const MachineState &state) const noexcept;
  bool isCollecting(const MachineState *interrupted) const noexcept;
  RawFrame read(const void *frame, const MachineState *interrupted) noexcept;

  const JSRuntime *runtime_;
  const Build &build_;
  FunctionTable functions_;
};

} // namespace jsprof::quickjs
