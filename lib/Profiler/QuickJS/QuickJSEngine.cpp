#include "Attachment.h"
#include "EnvironmentOutput.h"
#include "Profiler/QuickJS/QuickJS.h"
#include "Sampling/OS.h"

namespace jsprof::quickjs {
namespace {

/// A runtime as the sampler sees it. The hooks are in place for as long as this lives.
class QuickJSEngine final : public Engine {
public:
  QuickJSEngine(JSRuntime *runtime, const Build &build)
      : attachment_(*new Attachment(runtime, build, gate())) {
    Attachment::publish(runtime, attachment_.operator->());
    attachment_->hooks.install();
  }

  ~QuickJSEngine() override {
    attachment_->hooks.uninstall();
    Attachment::publish(attachment_->runtime, nullptr);
    saveIfLastRuntime();
  }

  const void *currentFrame() const override { return topFrame(attachment_->runtime); }

  void prepare(const SamplingOptions &options) override {
    withContexts_ = options.withContexts;
    withAsyncIds_ = options.collectAsyncId;
  }

  // SIGNAL CONTEXT: no lock, no allocation, no waiting.
  bool walk(const Scope &scope, const MachineState *interrupted,
            RawSample &sample) noexcept override {
    if (!attachment_->walker.walk(scope, interrupted, sample))
      return false;
    if (withContexts_)
      sample.context = attachment_->contexts.sample();
    if (withAsyncIds_)
      sample.asyncId = attachment_->contexts.asyncId();
    return true;
  }

  FunctionDescription describe(uint32_t function) override {
    return functions().describe(function);
  }
  Position locate(RawFrame frame) override { return functions().locate(frame); }
  bool makeRoom() override { return functions().makeRoom(); }

  Labels labelsOf(ContextId id) override {
    const auto mode = gate()->isEnteredByThisThread() ? ObjectReader::Owner : ObjectReader::Wary;
    return attachment_->contexts.labelsOf(id, ObjectReader(attachment_->runtime, mode));
  }

  void keepContextsFrom(ContextId first) override { attachment_->contexts.keepFrom(first); }

private:
  FunctionTable &functions() { return attachment_->walker.functions(); }

  Attachment::Pin attachment_;
  /// A signal that the last recording sent may still be on its way when the next begins.
  std::atomic<bool> withContexts_{false};
  std::atomic<bool> withAsyncIds_{false};
};

} // namespace

Expected<std::shared_ptr<SamplingProfiler>> attach(JSContext *context,
                                                   const AttachOptions &options) {
  const KeepErrno keepErrno;
  const Expected<Build> &build = calibrate();
  if (!build)
    return build.error();
  JSRuntime *runtime = JS_GetRuntime(context);
  if (const Attachment *attachment = Attachment::of(runtime))
    return attachment->profiler.lock();
  if (topFrame(runtime) != nullptr)
    return Error{"cannot attach while JavaScript is running in the runtime",
                 "attach right after creating the context; it costs little until it is started"};
  if (!entryPointsAreWrapped && !options.explicitScopes)
    return Error{"the program was linked without jsprof's --wrap options",
                 "link through the CMake target Profiler::QuickJS, or `pkg-config --libs jsprof`"};

  if (options.obeyEnvironment)
    recordIfEnvironmentAsks();
  std::shared_ptr<SamplingProfiler> profiler = SamplingProfiler::attach(
      std::make_unique<QuickJSEngine>(runtime, *build), options.name, options.timing);
  Attachment::of(runtime)->profiler = profiler;
  return profiler;
}

} // namespace jsprof::quickjs
