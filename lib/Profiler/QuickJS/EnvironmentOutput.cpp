#include "EnvironmentOutput.h"

#include "Profiler/Sampling/ProcessProfiler.h"
#include "Profiler/Writers/Writers.h"

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <mutex>

namespace jsprof::quickjs {
namespace {

/// Null unless recording. Never destroyed, since it is needed at exit.
std::atomic<const std::string *> outputPath{nullptr};

/// Nobody called a function that could return this.
void report(const Error &error) {
  std::fprintf(stderr, "jsprof: JSPROF_OUTPUT: %s\n", error.message.c_str());
}

void saveOutput() {
  // The child of a fork has no recording.
  const Expected<Profile> profile = process::snapshot();
  if (!profile)
    return;
  if (const auto saved = save(*profile, *outputPath); !saved)
    report(saved.error());
}

void begin() {
  const char *path = std::getenv("JSPROF_OUTPUT");
  if (path == nullptr || *path == '\0')
    return;
  Status status = checkSavable(path);
  if (status)
    status = process::start();
  if (!status)
    return report(status.error());
  outputPath = new std::string(path);
  std::atexit([] {
    if (process::runtimeCount() > 0)
      saveOutput();
  });
}

} // namespace

void recordIfEnvironmentAsks() {
  static std::once_flag once;
  std::call_once(once, begin);
}

void saveIfLastRuntime() {
  if (outputPath != nullptr && process::runtimeCount() == 0)
    saveOutput();
}

} // namespace jsprof::quickjs
