#include "ScriptCatalog.h"

#include "Message.h"
#include "Profiler/Input/Input.h"
#include "Profiler/SourceMaps/MapLink.h"

#include <llvm/Support/Base64.h>
#include <llvm/Support/FileSystem.h>

namespace jsprof::inspector {

void ScriptCatalog::add(const Entry &script) {
  const auto [entry, isNew] = ids_.try_emplace(script->name, size() + 1);
  if (isNew)
    scripts_.emplace_back();
  scripts_[entry->second - 1] = script;
}

uint32_t ScriptCatalog::idOf(std::string_view name) const {
  const auto found = ids_.find(name);
  return found == ids_.end() ? 0 : found->second;
}

const scripts::Script *ScriptCatalog::find(uint32_t id) const {
  return id == 0 || id > size() ? nullptr : scripts_[id - 1].get();
}

std::string sourceMapUrlOf(const scripts::Script &script) {
  const auto [url, path] = mapLinkOf(script.name, script.source);
  if (!path)
    return std::string(url);
  if (!llvm::sys::fs::is_regular_file(*path))
    return {};
  const Expected<InputBuffer> file = readInput(*path);
  // A script may link to any file, and only a source map may leave the machine.
  const Message map = file ? Message::parse(file->view()) : Message();
  if (!map["mappings"] && !map["sections"])
    return {};
  return "data:application/json;base64," + llvm::encodeBase64(file->view());
}

} // namespace jsprof::inspector
