#include "Profiler/SourceMaps/Symbolicator.h"

namespace jsprof {

struct Symbolicator::State {};

std::string Symbolication::summary() const {
  if (maps == 0)
    return {};
  return "mapped " + std::to_string(mappedFrames) + " of " + std::to_string(frames) +
         " frames with " + std::to_string(maps) + (maps == 1 ? " source map" : " source maps");
}

Symbolicator::Symbolicator(std::unique_ptr<State> state) : state_(std::move(state)) {}
Symbolicator::Symbolicator(Symbolicator &&) noexcept = default;
Symbolicator &Symbolicator::operator=(Symbolicator &&) noexcept = default;
Symbolicator::~Symbolicator() = default;

Expected<Symbolicator> Symbolicator::create(SourceMapOptions options) {
  if (!options.files.empty() || !options.directories.empty())
    return Error{"source maps cannot be decoded yet"};
  return Symbolicator(std::make_unique<State>());
}

Expected<Symbolication> Symbolicator::apply(Profile &, std::string_view) { return Symbolication{}; }

std::optional<std::string_view> Symbolicator::sourceText(std::string_view) { return std::nullopt; }

} // namespace jsprof
