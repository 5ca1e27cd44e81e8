#include "Profiler/Sampling/ProcessProfiler.h"

#include "Registry.h"

namespace jsprof::process {
namespace {

Expected<Profile> take(bool stop) {
  const Expected<std::vector<Recording>> recordings = Registry::get().take(stop);
  if (!recordings)
    return recordings.error();
  return toProfile(*recordings);
}

} // namespace

Status start(const SamplingOptions &options) { return Registry::get().start(options); }
Expected<Profile> stop() { return take(true); }
Expected<Profile> snapshot() { return take(false); }
bool isRecording() { return Registry::get().isRecording(); }
size_t runtimeCount() { return Registry::get().attachedCount(); }

} // namespace jsprof::process
