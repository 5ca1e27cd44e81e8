#include "Profiler/Writers/ChromeTraceSerializer.h"

#include "ChromeJSON.h"

#include <algorithm>
#include <set>

namespace jsprof {
namespace {

constexpr std::string_view kTimeline = "disabled-by-default-devtools.timeline";
constexpr std::string_view kProfiler = "disabled-by-default-v8.cpu_profiler";
constexpr std::string_view kUserTiming = "blink.user_timing";

/// Keeps an event to about a megabyte, so that it fits in a message of the DevTools protocol.
constexpr size_t kNodesPerChunk = 4096;
constexpr size_t kSamplesPerChunk = 32768;

template <typename T> std::span<const T> takeFront(std::span<const T> &items, size_t most) {
  const std::span<const T> front = items.first(std::min(most, items.size()));
  items = items.subspan(front.size());
  return front;
}

/// Writes the events that both Chromium's DevTools and React Native's need to draw samples.
class EventWriter {
public:
  EventWriter(JSONWriter &json, const ChromeTraceFormat &trace,
              const std::function<void()> &beforeEvent)
      : json_(json), trace_(trace), beforeEvent_(beforeEvent), callFrames_(trace) {}

  void writeAll() {
    thread_ = &*std::min_element(trace_.threads().begin(), trace_.threads().end(),
                                 [](const ChromeThread &left, const ChromeThread &right) {
                                   return left.startMicros < right.startMicros;
                                 });
    writeProcesses();
    for (const ChromeThread &thread : trace_.threads()) {
      thread_ = &thread;
      writeThreadName();
      writeProfile();
      writeFramelessCollections();
      for (const Mark &mark : thread.source->marks)
        writeMark(mark);
      // DevTools takes the visible range from instants, and React Native's drops a thread that has
      // nothing but samples.
      begin("ProfileEnd", kTimeline, "I", thread.endMicros).member("s", "t");
      endWithoutArguments();
    }
  }

private:
  JSONWriter &begin(std::string_view name, std::string_view category, std::string_view phase,
                    int64_t micros) {
    if (beforeEvent_)
      beforeEvent_();
    json_.beginObject().member("name", name).member("cat", category).member("ph", phase);
    json_.member("ts", micros).member("pid", thread_->processId).member("tid", thread_->threadId);
    return json_;
  }
  JSONWriter &beginData() { return json_.key("args").beginObject().key("data").beginObject(); }
  void endData() { json_.endObject().endObject().endObject(); }
  void endWithoutArguments() { json_.key("args").raw("{}").endObject(); }

  /// Chromium draws only the processes that hold a frame of the page.
  void writeProcesses() {
    std::set<int64_t> processes;
    for (const ChromeThread &thread : trace_.threads())
      processes.insert(thread.processId);
    begin("TracingStartedInBrowser", kTimeline, "I", thread_->startMicros).member("s", "t");
    beginData().key("frames").beginArray();
    for (const int64_t process : processes) {
      json_.beginObject().key("frame").quoted(process).member("url", "file:///");
      json_.member("name", "").member("processId", process).endObject();
    }
    json_.endArray();
    endData();
  }

  void writeThreadName() {
    begin("thread_name", "__metadata", "M", 0);
    json_.key("args").beginObject().member("name", thread_->source->name).endObject().endObject();
  }

  void writeProfile() {
    const uint64_t id = ++lastId_;
    begin("Profile", kProfiler, "P", thread_->startMicros).key("id").quoted(id);
    beginData().member("startTime", thread_->startMicros);
    endData();

    std::span<const ChromeStackFrameNode> nodes = thread_->nodes;
    std::span<const ChromeSampleEvent> samples = thread_->samples;
    int64_t micros = thread_->startMicros;
    while (!nodes.empty() || !samples.empty()) {
      const auto chunkNodes = takeFront(nodes, kNodesPerChunk);
      const auto chunkSamples = takeFront(samples, nodes.empty() ? kSamplesPerChunk : 0);
      writeChunk(id, chunkNodes, chunkSamples, micros);
      if (!chunkSamples.empty())
        micros = chunkSamples.back().micros;
    }
  }

  void writeChunk(uint64_t id, std::span<const ChromeStackFrameNode> nodes,
                  std::span<const ChromeSampleEvent> samples, int64_t previousMicros) {
    begin("ProfileChunk", kProfiler, "P", previousMicros).key("id").quoted(id);
    beginData().key("cpuProfile").beginObject().key("nodes").beginArray();
    for (const ChromeStackFrameNode &node : nodes) {
      json_.beginObject().member("id", node.id).key("callFrame").raw(callFrames_[node.function]);
      if (node.parent != 0)
        json_.member("parent", node.parent);
      json_.endObject();
    }
    writeSampleNodes(json_.endArray(), samples);
    writeTimeDeltas(json_.endObject(), samples, previousMicros);
    writePositions("lines", &Position::line, samples);
    writePositions("columns", &Position::column, samples);
    endData();
  }

  void writePositions(std::string_view key, uint32_t Position::*field,
                      std::span<const ChromeSampleEvent> samples) {
    json_.key(key).beginArray();
    for (const ChromeSampleEvent &sample : samples)
      json_.value(trace_.positionOf(sample).*field);
    json_.endArray();
  }

  /// DevTools draws a collector that has no caller only when an event says that it ran.
  void writeFramelessCollections() {
    const Tables &tables = trace_.profile().tables;
    const auto isFrameless = [&](const ChromeSampleEvent &sample) {
      return sample.stack != StackId::Root && tables[sample.stack].parent == StackId::Root &&
             tables.stateOf(sample.stack) == State::GC;
    };
    const auto last = thread_->samples.end();
    for (auto run = thread_->samples.begin();
         (run = std::find_if(run, last, isFrameless)) != last;) {
      const int64_t start = run->micros;
      run = std::find_if_not(run, last, isFrameless);
      begin("MajorGC", "devtools.timeline,v8", "X", start);
      json_.member("dur", (run == last ? thread_->endMicros : run->micros) - start);
      endWithoutArguments();
    }
  }

  void writeMark(const Mark &mark) {
    if (!mark.end) {
      begin(mark.name, kUserTiming, "I", mark.start / kMicrosecond).member("s", "t");
      return endWithoutArguments();
    }
    const uint64_t id = ++lastId_;
    begin(mark.name, kUserTiming, "b", mark.start / kMicrosecond).key("id").quoted(id);
    endWithoutArguments();
    begin(mark.name, kUserTiming, "e", *mark.end / kMicrosecond).key("id").quoted(id);
    endWithoutArguments();
  }

  JSONWriter &json_;
  const ChromeTraceFormat &trace_;
  const std::function<void()> &beforeEvent_;
  CallFrames callFrames_;
  /// The thread that events are being written for.
  const ChromeThread *thread_ = nullptr;
  uint64_t lastId_ = 0;
};

} // namespace

void ChromeTraceSerializer::serialize(JSONWriter &json) const {
  serializeEvents(json.beginObject().key("traceEvents").beginArray());
  serializeExtension(json.endArray());
  json.endObject();
}

void ChromeTraceSerializer::serializeExtension(JSONWriter &json) const {
  writeExtension(json, trace_.profile(), trace_.threads());
}

void ChromeTraceSerializer::serializeEvents(JSONWriter &json,
                                            const std::function<void()> &beforeEvent) const {
  EventWriter(json, trace_, beforeEvent).writeAll();
}

} // namespace jsprof
