#include "Profiler/Model/Conventions.h"
#include "Profiler/Writers/ChromeTraceSerializer.h"

#include <set>

// Hermes writes most numbers as strings, and its readers expect each field as Hermes has it.
namespace jsprof {
namespace {

using namespace conventions;

constexpr uint32_t kRootFrame = 1;

void writeMetadata(JSONWriter &json, std::string_view event, const ChromeThread &thread,
                   int64_t threadId, std::string_view name) {
  json.beginObject().member("name", event).member("ph", "M").member("cat", "__metadata");
  json.member("pid", thread.processId).key("ts").quoted(thread.startMicros);
  json.key("tid").quoted(threadId);
  json.key("args").beginObject().member("name", name).endObject().endObject();
}

void writeThreads(JSONWriter &json, const std::vector<ChromeThread> &threads) {
  std::set<int64_t> processes;
  json.key("traceEvents").beginArray();
  for (const ChromeThread &thread : threads) {
    const std::string &name = thread.source->name;
    if (processes.insert(thread.processId).second)
      writeMetadata(json, "process_name", thread, -1, "hermes");
    writeMetadata(json, "thread_name", thread, thread.threadId, name);
    json.beginObject().member("name", name).member("cat", name).member("ph", "X").member("dur", 0);
    json.member("pid", thread.processId).key("ts").quoted(thread.startMicros);
    json.key("tid").quoted(thread.threadId).key("args").raw("{}").endObject();
  }
  json.endArray();
}

/// The id in `stackFrames` of each stack, or 0 for those that are not written.
std::vector<uint32_t> numberStacks(const ChromeTraceFormat &trace) {
  const Tables &tables = trace.profile().tables;
  std::vector<uint32_t> ids(tables.stackCount());
  ids[indexOf(StackId::Root)] = kRootFrame;
  for (const ChromeThread &thread : trace.threads())
    for (const ChromeSampleEvent &sample : thread.samples)
      for (StackId stack = sample.stack; ids[indexOf(stack)] == 0; stack = tables[stack].parent)
        ids[indexOf(stack)] = kRootFrame;

  uint32_t last = kRootFrame;
  for (uint32_t row = 1; row < ids.size(); ++row) {
    const StackId stack{row};
    const bool isIdle =
        tables[stack].parent == StackId::Root && tables.stateOf(stack) == State::Idle;
    if (ids[row] != 0 && !isIdle)
      ids[row] = ++last;
  }
  return ids;
}

void writeSamples(JSONWriter &json, const ChromeTraceFormat &trace,
                  const std::vector<uint32_t> &ids) {
  json.key("samples").beginArray();
  for (const ChromeThread &thread : trace.threads()) {
    for (const ChromeSampleEvent &sample : thread.samples) {
      json.beginObject().key("cpu").quoted(-1).key("name").raw("\"\"");
      json.key("ts").quoted(sample.micros).member("pid", thread.processId);
      json.key("tid").quoted(thread.threadId).key("weight").quoted(1);
      json.member("sf", ids[indexOf(sample.stack)]).endObject();
    }
  }
  json.endArray();
}

void writeScriptFrame(JSONWriter &json, const Tables &tables, const StackFrame &frame) {
  const Definition &definition = tables[frame.function].definition;
  const Position &start = definition.position;
  std::string name(tables[definition.name]);
  if (start.isAddress()) {
    const uint32_t address = frame.position.address;
    const bool isKnown = address != Position::kNoAddress && address >= start.address;
    json.key("funcVirtAddr").quoted(start.address);
    json.key("offset").quoted(isKnown ? address - start.address : 0);
  } else if (definition.script != StringId::Empty || start.line != 0) {
    // Hermes gives the function's start for a position that it does not know.
    const Position &at = frame.position.line != 0 ? frame.position : start;
    json.key("line").quoted(at.line).key("column").quoted(at.column);
    json.key("funcLine").quoted(start.line).key("funcColumn").quoted(start.column);
    name.append("(").append(tables[definition.script]).append(":").append(std::to_string(at.line));
    name.append(":").append(std::to_string(at.column)).append(")");
  }
  json.member("name", name).member("category", "JavaScript");
}

void writeFrame(JSONWriter &json, const Tables &tables, const StackFrame &frame) {
  const Function &function = tables[frame.function];
  const std::string_view name = tables[function.definition.name];
  const auto write = [&](std::string_view spelling, std::string_view category) {
    json.member("name", spelling).member("category", category);
  };
  switch (function.kind) {
  case FunctionKind::JavaScript:
  case FunctionKind::Eval:
  case FunctionKind::Wasm:
    return writeScriptFrame(json, tables, frame);
  case FunctionKind::RegExp:
  case FunctionKind::Builtin:
    return write(std::string(kHermesBuiltinPrefix).append(name), "Native");
  case FunctionKind::Host:
    return write(std::string(kHermesHostPrefix).append(name), "Native");
  case FunctionKind::Pause:
    return write(std::string("[").append(name).append("]"), "Metadata");
  case FunctionKind::Collector:
    return write(kHermesCollector, "Metadata");
  case FunctionKind::Idle:
    return write(kHermesIdle, "Metadata");
  case FunctionKind::Program:
    return write(kHermesProgram, "Metadata");
  case FunctionKind::Truncated:
    return write(kHermesTruncated, "Metadata");
  }
}

void writeStackFrames(JSONWriter &json, const Tables &tables, const std::vector<uint32_t> &ids) {
  json.key("stackFrames").beginObject().key(std::to_string(kRootFrame)).beginObject();
  json.member("name", kHermesRoot).member("category", "root").endObject();
  for (uint32_t row = 1; row < ids.size(); ++row) {
    if (ids[row] <= kRootFrame)
      continue;
    const StackNode &stack = tables[StackId{row}];
    writeFrame(json.key(std::to_string(ids[row])).beginObject(), tables, tables[stack.frame]);
    json.member("parent", ids[indexOf(stack.parent)]).endObject();
  }
  json.endObject();
}

} // namespace

void ChromeTraceSerializer::serializeAsHermes(JSONWriter &json) const {
  const std::vector<uint32_t> ids = numberStacks(trace_);
  writeThreads(json.beginObject(), trace_.threads());
  writeSamples(json, trace_, ids);
  writeStackFrames(json, trace_.profile().tables, ids);
  serializeExtension(json);
  json.endObject();
}

} // namespace jsprof
