#include "ProgressLine.h"

#include "Profiler/Reports/Terminal.h"

#include <chrono>
#include <cstdio>
#include <unistd.h>

namespace jsprof::tool {

using namespace std::chrono_literals;

ProgressLine::ProgressLine(std::string_view stage, std::string_view subject)
    : subject_(printable(subject.substr(subject.rfind('/') + 1))), stage_(stage) {
  if (isatty(STDERR_FILENO) != 0)
    thread_ = std::thread(&ProgressLine::draw, this);
}

ProgressLine::~ProgressLine() {
  if (!thread_.joinable())
    return;
  {
    const std::lock_guard lock(mutex_);
    isFinished_ = true;
  }
  finished_.notify_one();
  thread_.join();
}

Progress ProgressLine::callback() {
  if (!thread_.joinable())
    return nullptr;
  return [this](std::string_view stage, uint64_t done, uint64_t total) {
    const std::lock_guard lock(mutex_);
    stage_ = stage;
    amount_ = total == 0 ? std::to_string(done / 1'000'000) + " MB, "
                         : std::to_string(done * 100 / total) + " %, ";
  };
}

void ProgressLine::draw() {
  const auto start = std::chrono::steady_clock::now();
  std::unique_lock lock(mutex_);
  const auto isFinished = [this] { return isFinished_; };
  if (finished_.wait_for(lock, 1s, isFinished))
    return;
  do {
    const auto seconds = (std::chrono::steady_clock::now() - start) / 1s;
    // Wrapping is off for the write: a line that wrapped could not be drawn over.
    std::fprintf(stderr, "\r\x1b[?7ljsprof: %s %s (%s%d s)\x1b[K\x1b[?7h", stage_.c_str(),
                 subject_.c_str(), amount_.c_str(), static_cast<int>(seconds));
  } while (!finished_.wait_for(lock, 200ms, isFinished));
  std::fputs("\r\x1b[K", stderr);
}

} // namespace jsprof::tool
