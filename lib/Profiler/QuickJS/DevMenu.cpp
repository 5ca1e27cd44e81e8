#include "Profiler/QuickJS/DevMenu.h"

#include "Profiler/Sampling/ProcessProfiler.h"
#include "Profiler/Support/CBoundary.h"
#include "Profiler/Writers/Writers.h"
#include "Profiler/jsprof.h"

#include <algorithm>
#include <memory>
#include <mutex>

namespace jsprof {
namespace {

std::mutex lastMutex;
std::shared_ptr<const Profile> last;

std::shared_ptr<const Profile> lastProfile() {
  const std::lock_guard lock(lastMutex);
  return last;
}

} // namespace

Status enableSamplingProfiler(double meanHzFreq) {
  // Out of range stays out of range, for the options to refuse.
  const double interval = meanHzFreq > 0 ? static_cast<double>(kSecond) / meanHzFreq : 0;
  return process::start({.interval = static_cast<Nanos>(std::min(interval, 0x1p62))});
}

Status disableSamplingProfiler() {
  Expected<Profile> profile = process::stop();
  if (!profile)
    return profile.error();
  const std::lock_guard lock(lastMutex);
  last = std::make_shared<const Profile>(*std::move(profile));
  return {};
}

Status dumpSampledTraceToFile(const std::string &path) {
  const Expected<Profile> running = process::snapshot();
  const std::shared_ptr<const Profile> ended = lastProfile();
  if (!running && !ended)
    return Error{"nothing has been recorded", "call enableSamplingProfiler first"};
  const Expected<Format> format = formatOfPath(path);
  const auto saved = save(running ? *running : *ended, path, {format ? *format : Format::Trace});
  return saved ? Status() : saved.error();
}

} // namespace jsprof

using namespace jsprof;

int jsprof_enableSamplingProfiler(double hz) {
  return c::guard([&] { return hz == 0 ? enableSamplingProfiler() : enableSamplingProfiler(hz); });
}

int jsprof_disableSamplingProfiler(void) { return c::guard(disableSamplingProfiler); }

int jsprof_dumpSampledTraceToFile(const char *path) {
  return c::guard([&] { return dumpSampledTraceToFile(path != nullptr ? path : ""); });
}
