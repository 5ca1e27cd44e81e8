#include "Profiler/Sampling/ProcessProfiler.h"

#include "Registry.h"

namespace jsprof::process {
namespace {

Expected<Profile> merged(const Expected<std::vector<Recording>> &recordings) {
  if (!recordings)
    return recordings.error();
  return toProfile(*recordings);
}

} // namespace

Status start(const SamplingOptions &options, std::string_view owner) {
  return Registry::get().start(options, owner);
}
Expected<Profile> stop(std::string_view owner) { return merged(Registry::get().stop(owner)); }
Expected<Profile> snapshot() { return merged(Registry::get().snapshot()); }
bool isRecording() { return Registry::get().isRecording(); }
size_t runtimeCount() { return Registry::get().attachedCount(); }

} // namespace jsprof::process
