// SIGNAL CONTEXT: no lock, no allocation, no waiting. The half of FunctionTable that copies.

#include "Fork.h"
#include "FunctionTable.h"

namespace jsprof::quickjs {

bool FunctionTable::hasRoom() const noexcept {
  return count_ < kMaxEntries && textSize_ + 2 * ObjectReader::kMaxBytes <= kMaxText;
}

ObjectReader::Buffer FunctionTable::freeText() noexcept {
  return ObjectReader::Buffer(&storage_->text[textSize_], ObjectReader::kMaxBytes);
}

/// Keeps text that was read into freeText().
bool FunctionTable::keep(ObjectReader::Text text, Extent &extent) noexcept {
  if (!text)
    return false;
  extent = {textSize_, static_cast<uint32_t>(text->size())};
  textSize_ += extent.size;
  return true;
}

uint32_t FunctionTable::addBytecode(const void *function, const void *bytecode) noexcept {
  if (!hasRoom())
    return kUnreadable;
  Entry entry{.bytecode = bytecode,
              .kind = FunctionKind::JavaScript,
              .allowsSuper = number(bytecode, kBytecodeAllowsSuper) != 0};
  // Methods, and functions named by assignment, have their name on the object alone.
  const auto name = load<JSAtom>(bytecode, kBytecodeName);
  if (!keep(name != JS_ATOM_NULL ? reader_.atom(name, freeText())
                                 : reader_.nameOf(function, freeText()),
            entry.name))
    return kUnreadable;

  if (fork::hasDebugInfo(bytecode)) {
    entry.definition = fork::definitionOf(bytecode);
    if (!keep(reader_.atom(load<JSAtom>(bytecode, kBytecodeScript), freeText()), entry.script))
      return kUnreadable;
    // A table that does not fit is left out whole: part of one would give wrong positions.
    const auto size = load<uint32_t>(bytecode, kBytecodePositionsSize);
    if (size > 0 && size < kMaxText - textSize_) {
      std::memcpy(&storage_->text[textSize_], load(bytecode, kBytecodePositions), size);
      entry.positions = {textSize_, size};
      textSize_ += size;
    }
    entry.locates = entry.positions.size == size;
  }
  storage_->entries[count_] = entry;
  store(bytecode, kBytecodePadding, static_cast<uint16_t>(count_));
  return count_++;
}

uint32_t FunctionTable::addNative(const void *function) noexcept {
  const uint32_t classId = classOf(function);
  const bool isBuiltin = classId == kCFunctionClass
                             ? build_.isBuiltin(load(function, kObjectCFunction))
                             : classId == kCClosureClass && !isHostClosure(function);
  Entry entry{.kind = isBuiltin ? FunctionKind::Builtin : FunctionKind::Host};
  if (!hasRoom() || !keep(reader_.nameOf(function, freeText()), entry.name))
    return kUnreadable;
  storage_->entries[count_] = entry;
  return count_++;
}

uint32_t FunctionTable::numberOfNative(const void *function) noexcept {
  const size_t slot = cacheSlot(function);
  if (nativeFunctions_[slot].load(std::memory_order_relaxed) == function)
    return nativeNumbers_[slot];
  const uint32_t number = addNative(function);
  if (number != kUnreadable) {
    nativeNumbers_[slot] = static_cast<uint16_t>(number);
    nativeFunctions_[slot].store(function, std::memory_order_relaxed);
  }
  return number;
}

} // namespace jsprof::quickjs
