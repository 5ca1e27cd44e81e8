#include "EnvironmentOutput.h"

#include "Profiler/Sampling/ProcessProfiler.h"
#include "Profiler/Writers/Writers.h"
#include "Sampling/OS.h"

#include <array>
#include <atomic>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <mutex>

#include <unistd.h>

namespace jsprof::quickjs {
namespace {

constexpr const char *kVariable = "JSPROF_OUTPUT";

/// Nobody called a function that could return this.
void report(const Error &error) {
  std::fprintf(stderr, "jsprof: %s: %s\n", kVariable, error.message.c_str());
}

/// The file that the environment asks for. The child of a fork leaves it alone.
class EnvironmentFile {
public:
  explicit EnvironmentFile(std::string path) : path_(std::move(path)) {}

  /// Each save writes the whole history. So that a host with a runtime for each job does not spend
  /// its time on that, saves in quick succession are put off.
  void saveIfDue() {
    constexpr Nanos kRestPerSave = 20;
    if (os::processId() != process_)
      return;
    const std::lock_guard lock(mutex_);
    const Nanos start = os::monotonicTime();
    isBehind_ = start < due_;
    if (isBehind_)
      return;
    write();
    due_ = start + (os::monotonicTime() - start) * kRestPerSave;
  }

  /// Waits for a save on another thread, and lets no other begin, so that none is cut short.
  void saveAtExit() {
    if (os::processId() != process_)
      return;
    const std::lock_guard lock(mutex_);
    due_ = INT64_MAX;
    if (isBehind_ || process::runtimeCount() > 0)
      write();
  }

private:
  void write() const {
    const Expected<Profile> profile = process::snapshot();
    if (const auto saved = profile ? save(*profile, path_) : profile.error(); !saved)
      report(saved.error());
  }

  const std::string path_;
  const int32_t process_ = os::processId();
  std::mutex mutex_;
  Nanos due_ = 0;
  bool isBehind_ = false;
};

/// Null unless recording. Never destroyed, since it is needed at exit.
std::atomic<EnvironmentFile *> environmentFile{nullptr};

/// The host may change directory, and its children inherit the variable.
std::string resolved(std::string path) {
  if (const size_t mark = path.find("%p"); mark != std::string::npos)
    path.replace(mark, 2, std::to_string(os::processId()));
  std::array<char, PATH_MAX> folder{};
  const bool isRelative = path != "-" && !path.starts_with('/');
  return isRelative && getcwd(folder.data(), folder.size()) != nullptr
             ? folder.data() + ("/" + path)
             : path;
}

void begin() {
  const char *given = std::getenv(kVariable);
  if (given == nullptr || *given == '\0')
    return;
  std::string path = resolved(given);
  Status status = checkSavable(path);
  if (status)
    status = process::start({}, kVariable);
  if (!status)
    return report(status.error());
  environmentFile = new EnvironmentFile(std::move(path));
  std::atexit([] { environmentFile.load()->saveAtExit(); });
}

} // namespace

void recordIfEnvironmentAsks() {
  static std::once_flag once;
  std::call_once(once, begin);
}

void saveIfLastRuntime() {
  if (EnvironmentFile *file = environmentFile; file != nullptr && process::runtimeCount() == 0)
    file->saveIfDue();
}

} // namespace jsprof::quickjs
