#pragma once

#include "Profiler/Model/Labels.h"
#include "Profiler/Sampling/Gate.h"
#include "Profiler/Sampling/MachineState.h"
#include "Profiler/Sampling/Options.h"

#include <memory>
#include <span>
#include <string>

namespace jsprof {

/// A frame as the engine gives it. Its meaning lasts until Engine::makeRoom() returns true.
struct RawFrame {
  static constexpr uint32_t kNoOffset = UINT32_MAX;

  /// A small number that stands for one function.
  uint32_t function;
  /// The place executing in the function, in the engine's own terms.
  uint32_t offset;

  bool operator==(const RawFrame &) const = default;
};

/// Numbers the contexts that samples were taken in, from 1, in the order of their sampling.
using ContextId = uint64_t;
inline constexpr ContextId kNoContext = 0;
inline constexpr int64_t kNoAsyncId = -1;

/// What one walk of the engine's frames finds.
struct RawSample {
  /// QuickJS's default stack of 1 MB holds under 4,000 frames; this allows for four times that.
  static constexpr size_t kMaxDepth = 16384;

  /// Leaf first.
  std::array<RawFrame, kMaxDepth> frames;
  uint32_t depth = 0;
  /// There were further frames toward the root.
  bool truncated = false;
  /// The garbage collector was running.
  bool collecting = false;
  ContextId context = kNoContext;
  int64_t asyncId = kNoAsyncId;

  void clear() noexcept {
    depth = 0;
    truncated = collecting = false;
    context = kNoContext;
    asyncId = kNoAsyncId;
  }
};

struct FunctionDescription {
  std::string name;
  std::string script;
  Position position;
  FunctionKind kind = FunctionKind::JavaScript;
};

/// All that the sampler needs from one runtime of a JavaScript engine.
///
/// An engine also reports to its gate() each time the thread enters or leaves the engine's code.
/// The sampler never makes two of these calls at once, except that labelsOf() may overlap others.
class Engine {
public:
  virtual ~Engine() = default;

  const std::shared_ptr<Gate> &gate() const { return gate_; }

  /// The value for Scope::frame. Called on the runtime's thread.
  virtual const void *currentFrame() const = 0;

  /// Called before each recording, on any thread.
  virtual void prepare(const SamplingOptions &options) = 0;

  /// Fills in `sample` for a thread that is held in `scope`; false if it could not.
  ///
  /// In an Engine scope this runs in a signal handler, with the registers in `interrupted`. In
  /// other scopes `interrupted` is null, and the host's code may be running meanwhile. What
  /// describe() and locate() will need must be copied now, since the engine may free it next.
  virtual bool walk(const Scope &scope, const MachineState *interrupted,
                    RawSample &sample) noexcept = 0;

  virtual FunctionDescription describe(uint32_t function) = 0;
  virtual Position locate(RawFrame frame) = 0;

  /// Called before each walk. True if, to bound its memory, the engine has forgotten all functions.
  virtual bool makeRoom() = 0;

  /// The labels that a sampled context has now. Called on any thread.
  virtual Labels labelsOf(ContextId context) = 0;
  /// No recording needs the contexts before `first` any more.
  virtual void keepContextsFrom(ContextId first) = 0;

private:
  std::shared_ptr<Gate> gate_ = std::make_shared<Gate>();
};

} // namespace jsprof
