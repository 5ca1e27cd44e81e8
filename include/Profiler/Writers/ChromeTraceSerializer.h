#pragma once

#include "Profiler/Support/JSONWriter.h"
#include "Profiler/Writers/ChromeTraceFormat.h"

#include <functional>

namespace jsprof {

/// Writes all threads of a profile as trace events.
class ChromeTraceSerializer {
public:
  /// `trace` must outlive the serializer.
  explicit ChromeTraceSerializer(const ChromeTraceFormat &trace) : trace_(trace) {}

  /// The `trace` format, which DevTools draws.
  void serialize(JSONWriter &json) const;

  /// The events of that format alone, into an array that the caller has opened. `beforeEvent` may
  /// close the array and open another, which is how the events are split among messages.
  void serializeEvents(JSONWriter &json, const std::function<void()> &beforeEvent = nullptr) const;

  /// The member of that format that is jsprof's own, into an object that the caller has opened.
  void serializeExtension(JSONWriter &json) const;

  /// The `hermes` format, which has a frame for each call site.
  void serializeAsHermes(JSONWriter &json) const;

private:
  const ChromeTraceFormat &trace_;
};

/// Whether to add jsprof's own member, which holds what the format has no field for.
enum class Extension : bool { Omit, Include };

/// Writes one of the threads of `trace` as the DevTools protocol's `Profiler.Profile`.
void serializeAsProfilerProfile(JSONWriter &json, const ChromeTraceFormat &trace, size_t thread = 0,
                                Extension extension = Extension::Include);

} // namespace jsprof
