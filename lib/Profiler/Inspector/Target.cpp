#include "Target.h"

#include "Profiler/SourceMaps/Symbolicator.h"

namespace jsprof::inspector {

Target::Target(InspectorOptions options, Runtimes runtimes)
    : options_(std::move(options)), runtimes_(std::move(runtimes)) {}

void Target::log(const std::string &message) const {
  if (options_.log)
    options_.log(message);
}

const ScriptCatalog &Target::scripts() {
  scripts_.update(runtimes_.scripts());
  return scripts_;
}

Status Target::start(Recipient &owner, std::optional<Nanos> interval) {
  if (owner_ != nullptr)
    return Error{owner_ == &owner ? "this client is recording already"
                                  : "another client is recording already",
                 "try again when that recording has ended"};
  SamplingOptions sampling = options_.sampling;
  sampling.interval = interval.value_or(sampling.interval);
  if (Status started = runtimes_.start(sampling); !started)
    return started;
  owner_ = &owner;
  if (options_.onRecording)
    options_.onRecording();
  return {};
}

Expected<Profile> Target::stop(const Recipient &owner) {
  if (owner_ != &owner)
    return Error{"this client has not started a recording"};
  owner_ = nullptr;
  return runtimes_.stop();
}

void Target::abandon(const Recipient &owner) { static_cast<void>(stop(owner)); }

std::optional<Profile> Target::interrupt() {
  Recipient *const owner = owner_;
  if (owner == nullptr)
    return std::nullopt;
  Expected<Profile> recorded = stop(*owner);
  if (!recorded)
    return std::nullopt;
  owner->receive(*recorded);
  return std::move(*recorded);
}

void Target::prepare(Profile &profile) {
  if (options_.prepare)
    options_.prepare(profile);
  else
    applySourceMaps(profile);
}

void Target::applySourceMaps(Profile &profile) {
  const ScriptCatalog &catalog = scripts();
  const auto textOf = [&](const std::string &name) {
    const scripts::Script *script = catalog.find(catalog.idOf(name));
    return script != nullptr ? std::optional(script->source) : std::nullopt;
  };
  Expected<Symbolicator> symbolicator = Symbolicator::create({.fetch = textOf});
  const Expected<Symbolication> result =
      symbolicator ? symbolicator->apply(profile, "the recording") : symbolicator.error();
  for (const std::string &note : result ? result->notes : std::vector{result.error().message})
    log(note);
}

Expected<Inspector::Toggled> Target::toggle() {
  if (owner_ != this) {
    if (const Status started = start(*this); !started)
      return started.error();
    return Inspector::Toggled();
  }
  Expected<Profile> recorded = stop(*this);
  if (!recorded)
    return recorded.error();
  const size_t viewers = push(*recorded);
  return Inspector::Toggled{std::move(*recorded), viewers};
}

size_t Target::push(const Profile &profile) {
  size_t shown = 0;
  for (Viewer *viewer : viewers_)
    shown += viewer->show(profile) ? 1 : 0;
  return shown;
}

} // namespace jsprof::inspector
