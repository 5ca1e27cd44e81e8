#pragma once

#include "Profiler/Model/Tables.h"
#include "Profiler/Sampling/Engine.h"

#include <vector>

namespace jsprof {

/// Turns an engine's raw frames into stacks in one set of tables. It asks the engine about each
/// function and position once, and looks up only the frames that differ from the last sample's.
class StackBuilder {
public:
  StackBuilder(Engine &engine, Tables &tables) : engine_(engine), tables_(tables) {}

  /// StackId::Root when the sample has no frames.
  StackId build(const RawSample &sample);

private:
  enum class RawFrameId : uint32_t {};
  struct Level {
    RawFrame frame;
    StackId stack;
  };

  FrameId frameOf(RawFrame raw);
  FunctionId functionOf(uint32_t raw);

  Engine &engine_;
  Tables &tables_;
  std::vector<std::optional<FunctionId>> functions_;
  Interner<RawFrameId, RawFrame> rawFrames_;
  /// Parallel to `rawFrames_`.
  std::vector<FrameId> frames_;
  /// The last sample, root first, and what it stood on.
  std::vector<Level> last_;
  StackId lastBase_ = StackId::Root;
};

} // namespace jsprof
