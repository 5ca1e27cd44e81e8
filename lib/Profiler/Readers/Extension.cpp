#include "Extension.h"

#include "Limits.h"
#include "Timelines.h"

#include <algorithm>

namespace jsprof::readers {
namespace {

Thread readThread(JsonCursor &json) {
  Thread thread;
  json.forEachMember([&](std::string_view key) {
    if (key == "pid")
      thread.processId = json.integer();
    else if (key == "tid")
      thread.threadId = json.integer();
    else if (key == "name")
      thread.name = json.string();
    else if (key == "startMicros")
      thread.start = json.time();
    else if (key == "endMicros")
      thread.end = json.time();
    else if (key == "losses")
      json.forEachMember([&](std::string_view) {
        uint64_t &count = thread.losses[std::string(json.decodedKey())];
        count = std::max<int64_t>(json.integer(), 0);
      });
  });
  return thread;
}

} // namespace

Extension Extension::read(JsonCursor &json) {
  Extension extension;
  json.forEachMember([&](std::string_view key) {
    if (key == "intervalMicros")
      extension.interval = std::max<Nanos>(json.time(), 0);
    else if (key == "epochStartMicros")
      extension.epochStart = json.time();
    else if (key == "timeline")
      extension.hasTimeline = json.token() != "false";
    else if (key == "threads")
      json.forEachElement([&] {
        extension.threads.push_back(readThread(json));
        kThreadLimit.check(extension.threads.size());
      });
  });
  return extension;
}

void Extension::finish(Profile &profile) const {
  std::multimap<std::pair<int64_t, int64_t>, size_t> unclaimed;
  for (size_t index = 0; index < profile.threads.size(); ++index)
    unclaimed.emplace(std::pair(profile.threads[index].processId, profile.threads[index].threadId),
                      index);
  for (const Thread &described : threads) {
    const std::pair key(described.processId, described.threadId);
    const auto found = unclaimed.lower_bound(key);
    // A Hermes dump has no other trace of a thread without samples.
    if (found == unclaimed.end() || found->first != key) {
      profile.threads.push_back(described);
      continue;
    }
    Thread &thread = profile.threads[found->second];
    thread.name = described.name;
    thread.start = described.start;
    thread.end = described.end;
    thread.losses = described.losses;
    unclaimed.erase(found);
  }

  profile.interval = interval;
  profile.epochStart = epochStart;
  closeTimeline(profile);
  profile.hasTimeline = hasTimeline;
  for (Thread &thread : profile.threads) {
    // jsprof writes its gaps as idle samples, so here a long sample is a long sample.
    thread.values.front() = wallTimes(thread, 0);
    if (!hasTimeline)
      thread.timestamps.clear();
  }
}

} // namespace jsprof::readers
