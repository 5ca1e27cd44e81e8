#include "Session.h"

#include "LabelGenerator.h"

#include <llvm/ADT/ScopeExit.h>

namespace jsprof::quickjs {
namespace {

/// A map that does not fit is an error, but no reason to lose the profile.
[[noreturn]] void throwWithProfile(JSContext *context, const Error &error, Value profile) {
  try {
    throwError(context, error);
  } catch (const Pending &) {
    Value thrown(context, JS_GetException(context));
    define(context, *thrown, "profile", profile.release());
    JS_Throw(context, thrown.release());
    throw;
  }
}

} // namespace

std::shared_ptr<Session> Session::of(JSContext *context) {
  Attachment &attachment = attachmentOf(context);
  if (!attachment.moduleState)
    attachment.moduleState = std::make_shared<Session>(attachment.profiler.lock());
  return std::static_pointer_cast<Session>(attachment.moduleState);
}

void Session::start(JSContext *context, const ModuleOptions &options) {
  std::optional<Symbolicator> symbolicator;
  if (options.sourceMaps)
    symbolicator = check(context, Symbolicator::create(*options.sourceMaps));
  if (options.sampling.collectAsyncId)
    attachmentOf(context).tasks.use();
  check(context, profiler_->start(options.sampling));
  ++starts_;
  lineNumbers_ = options.lineNumbers;
  symbolicator_ = std::move(symbolicator);
}

Value Session::finish(JSContext *context, const Recording &recording, JSValueConst generateLabels,
                      std::optional<Error> &mapError) {
  const bool generates = !JS_IsUndefined(generateLabels);
  if (!generates && !symbolicator_)
    return ProfileObject(recording, lineNumbers_).intoJavaScript(context);

  LabelGenerator generator(context, attachmentOf(context).contexts, recording);
  std::vector<Recording::Origin> origins;
  ProfileObject object(recording.toProfile(&origins), lineNumbers_);
  if (symbolicator_)
    if (const Expected<Symbolication> mapped = symbolicator_->apply(object.profile()); !mapped)
      mapError = mapped.error();
  if (generates)
    generator.apply(generateLabels, object, origins);
  return std::move(object).intoJavaScript(context);
}

Value Session::stop(JSContext *context, bool restart, JSValueConst generateLabels) {
  if (std::exchange(stopping_, true))
    throwError(context, {"stop cannot be called from generateLabels"});
  const auto done = llvm::make_scope_exit([&] { stopping_ = false; });
  // For a recording that is not the script's, this fails with the reason.
  if (profiler_->owner() != SamplingProfiler::Owner::Runtime)
    check(context, profiler_->stop());

  const Recording recording = check(context, profiler_->snapshot());
  std::optional<Error> mapError;
  Value profile = finish(context, recording, generateLabels, mapError);
  profiler_->forget(recording);
  if (!restart) {
    check(context, profiler_->stop());
    symbolicator_.reset();
  }
  attachmentOf(context).contexts.releaseUnneeded();
  if (mapError)
    throwWithProfile(context, *mapError, std::move(profile));
  return profile;
}

} // namespace jsprof::quickjs
