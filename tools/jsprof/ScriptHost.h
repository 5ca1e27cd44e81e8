#pragma once

#include "Profiler/Sampling/SamplingProfiler.h"

#include <memory>
#include <string>
#include <vector>

struct JSContext;
struct JSRuntime;

namespace jsprof::tool {

struct ScriptOptions {
  /// The script's path, then its arguments.
  std::vector<std::string> arguments;
  /// Otherwise the extension and the text decide.
  bool isModule = false;
  /// The engine's own limits, in bytes; 0 leaves its default.
  size_t memoryLimit = 0;
  size_t stackSize = 0;
};

/// Runs a script as `qjs --std` does, with a profiler attached to its runtime and to each worker's.
/// A process has one.
class ScriptHost {
public:
  /// Reads the script and makes its runtime.
  static Expected<std::unique_ptr<ScriptHost>> create(ScriptOptions options);
  ~ScriptHost();

  /// Compiles the script and what it imports. On failure, prints the engine's message.
  bool compile();
  /// Runs the script and then its event loop, and gives the status to exit with.
  int run();

  SamplingProfiler &profiler() { return *profiler_; }

  /// Ends the recordings that scripts began and left running, in any runtime. For any thread.
  static std::vector<Recording> stopScriptRecordings();

private:
  struct Program;

  ScriptHost();

  JSRuntime *runtime_ = nullptr;
  JSContext *context_ = nullptr;
  std::shared_ptr<SamplingProfiler> profiler_;
  std::unique_ptr<Program> program_;
};

} // namespace jsprof::tool
