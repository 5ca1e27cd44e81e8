#include "ChromeJSON.h"
#include "Profiler/Writers/ChromeTraceSerializer.h"

#include <algorithm>

namespace jsprof {
namespace {

/// The executing lines of a thread's samples, grouped by node with a counting sort.
class LinesByNode {
public:
  LinesByNode(const ChromeTraceFormat &trace, const ChromeThread &thread)
      : lines_(thread.samples.size()) {
    starts_.reserve(thread.nodes.size());
    uint32_t end = 0;
    for (const ChromeStackFrameNode &node : thread.nodes)
      starts_.push_back(end += node.hitCount);
    for (const ChromeSampleEvent &sample : thread.samples)
      lines_[--starts_[sample.node - 1]] = trace.positionOf(sample).line;
  }

  /// The known lines of a node's samples, ascending.
  std::span<const uint32_t> operator[](const ChromeStackFrameNode &node) {
    const auto first = lines_.begin() + starts_[node.id - 1];
    const auto last = first + node.hitCount;
    std::sort(first, last);
    return {std::upper_bound(first, last, 0U), last};
  }

private:
  std::vector<uint32_t> starts_;
  std::vector<uint32_t> lines_;
};

void writePositionTicks(JSONWriter &json, std::span<const uint32_t> lines) {
  if (lines.empty())
    return;
  json.key("positionTicks").beginArray();
  for (auto run = lines.begin(); run != lines.end();) {
    const auto next = std::upper_bound(run, lines.end(), *run);
    json.beginObject().member("line", *run).member("ticks", next - run).endObject();
    run = next;
  }
  json.endArray();
}

void writeChildren(JSONWriter &json, const ChromeThread &thread, const ChromeStackFrameNode &node) {
  if (node.firstChild == 0)
    return;
  json.key("children").beginArray();
  for (uint32_t child = node.firstChild; child != 0; child = thread.node(child).nextSibling)
    json.value(child);
  json.endArray();
}

void writeNodes(JSONWriter &json, const ChromeTraceFormat &trace, const ChromeThread &thread) {
  CallFrames callFrames(trace);
  LinesByNode lines(trace, thread);
  json.key("nodes").beginArray();
  thread.dfsWalk([&](const ChromeStackFrameNode &node) {
    json.beginObject().member("id", node.id).key("callFrame").raw(callFrames[node.function]);
    json.member("hitCount", node.hitCount);
    writeChildren(json, thread, node);
    writePositionTicks(json, lines[node]);
    json.endObject();
  });
  json.endArray();
}

} // namespace

void serializeAsProfilerProfile(JSONWriter &json, const ChromeTraceFormat &trace, size_t thread,
                                Extension extension) {
  const ChromeThread &chosen = trace.threads().at(thread);
  // Some viewers know the format by `nodes` being its first member.
  writeNodes(json.beginObject(), trace, chosen);
  json.member("startTime", chosen.startMicros).member("endTime", chosen.endMicros);
  writeSampleNodes(json, chosen.samples);
  writeTimeDeltas(json, chosen.samples, chosen.startMicros);
  if (extension == Extension::Include)
    writeExtension(json, trace.profile(), {&chosen, 1});
  json.endObject();
}

} // namespace jsprof
