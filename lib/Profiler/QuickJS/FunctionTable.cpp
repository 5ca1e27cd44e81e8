#include "FunctionTable.h"

#include "Sampling/OS.h"

#include <new>

namespace jsprof::quickjs {

static Position firstPositionAfter(Position start, PositionReader table) {
  while (table.skip(1))
    if (table.row().position() > start)
      return table.row().position();
  return {};
}

FunctionTable::FunctionTable(const JSRuntime *runtime, const Build &build)
    : build_(build), reader_(runtime, ObjectReader::Wary),
      storage_(static_cast<Storage *>(os::reserveMemory(sizeof(Storage)))) {
  if (storage_ == nullptr)
    throw std::bad_alloc();
}

FunctionTable::~FunctionTable() { os::freeMemory(storage_, sizeof(Storage)); }

PositionReader FunctionTable::positionsOf(const Entry &entry) const {
  const std::string_view table = textAt(entry.positions);
  return {{reinterpret_cast<const uint8_t *>(table.data()), table.size()}, entry.definition};
}

FunctionDescription FunctionTable::describe(uint32_t number) const {
  const Entry &entry = storage_->entries[number];
  FunctionDescription function{.name = std::string(textAt(entry.name)),
                               .script = std::string(textAt(entry.script)),
                               .position = positionsOf(entry).row().position(),
                               .kind = entry.kind};
  // QuickJS calls the body of every script and module `<eval>`, and the script of `eval` `<input>`.
  if (function.name == "<eval>") {
    const bool isEval = function.script == "<input>";
    function.name = isEval ? "(eval)" : "(top level)";
    function.kind = isEval ? FunctionKind::Eval : FunctionKind::JavaScript;
  }
  // No class member starts a script, but those that the engine writes for a class claim to.
  if (entry.allowsSuper && entry.locates && function.script != "<input>" &&
      function.position <= Position{1, 1}) {
    function.name = function.name.empty() ? "(class fields)" : function.name;
    function.position = firstPositionAfter(function.position, positionsOf(entry));
  }
  // In a file, a function with no script would read as a builtin.
  if (entry.bytecode != nullptr && function.script.empty())
    function.script = "(no script)";
  return function;
}

Position FunctionTable::locate(RawFrame frame) {
  constexpr size_t kLongTable = 512;
  const Entry &entry = storage_->entries[frame.function];
  if (frame.offset == RawFrame::kNoOffset || !entry.locates)
    return {};
  const PositionReader table = positionsOf(entry);
  if (entry.positions.size < kLongTable)
    return table.find(frame.offset);
  return longTables_.try_emplace(frame.function, table).first->second.find(frame.offset);
}

bool FunctionTable::makeRoom() {
  if (count_ < kMaxEntries / 2 && textSize_ < kMaxText / 2)
    return false;
  count_ = 1;
  textSize_ = 0;
  longTables_.clear();
  for (std::atomic<const void *> &function : nativeFunctions_)
    function.store(nullptr, std::memory_order_relaxed);
  return true;
}

} // namespace jsprof::quickjs
