#include "AsyncTasks.h"

#include "Attachment.h"
#include "Value.h"

#include <algorithm>

namespace jsprof::quickjs {
namespace {

Attachment &attachmentOf(JSContext *context) { return *Attachment::ofHooked(runtimeOf(context)); }

JSValueConst promiseOf(const void *resolver) {
  return load<JSValue>(load(resolver, kObjectData), kResolverPromise);
}

const void *lastJob(const JSRuntime *runtime) {
  return endOfList(addressOf(runtime, kRuntimeJobs), kListPrevious, kJobLink);
}

JSValue *argumentsOf(const void *job) {
  return reinterpret_cast<JSValue *>(const_cast<std::byte *>(addressOf(job, kJobArguments)));
}

bool isAwaiting(JSValueConst generator) {
  const void *data = load(objectOf(generator), kObjectData);
  return data != nullptr && number(data, kAsyncGeneratorState) == kAsyncGeneratorExecuting;
}

/// Whether the engine's next job may go on with a module's top level. Those of `import()` and of
/// promises have five arguments, of which the third is the importer's name or the handler.
bool nextJobMayRunModule(const JSRuntime *runtime) {
  const void *job = endOfList(addressOf(runtime, kRuntimeJobs), kListNext, kJobLink);
  if (number(job, kJobArgumentCount) != 5)
    return false;
  const JSValueConst handler = argumentsOf(job)[2];
  if (!hasClass(handler, kCClosureClass))
    return !JS_IsObject(handler) || hasClass(handler, kAwaitResolveClass) ||
           hasClass(handler, kAwaitRejectClass);
  const void *closure = load(objectOf(handler), kObjectData);
  return number(closure, kClosureDataCount) == 1 &&
         JS_VALUE_GET_TAG(load<JSValue>(closure, kClosureData)) == JS_TAG_MODULE;
}

} // namespace

/// Puts the context and the async id back as they were, when the work that it covers stops.
class AsyncTasks::Resumption {
public:
  // Until tasks are in use there is neither, though the work itself may begin their use.
  explicit Resumption(Attachment &attachment) : attachment_(attachment) {
    if (attachment.tasks.inUse()) {
      context_ = JS_DupValueRT(attachment.runtime, attachment.contexts.current());
      id_ = attachment.contexts.asyncId();
    }
  }

  [[gnu::always_inline]] ~Resumption() {
    if (attachment_->tasks.inUse())
      restore();
  }

  Resumption(const Resumption &) = delete;
  Resumption &operator=(const Resumption &) = delete;

  /// Lets the context that is current now outlast the work.
  void keepContext() {
    JSRuntime *runtime = attachment_->runtime;
    JS_FreeValueRT(
        runtime, std::exchange(context_, JS_DupValueRT(runtime, attachment_->contexts.current())));
  }

private:
  void restore() {
    Contexts &contexts = attachment_->contexts;
    contexts.setAsyncId(id_);
    if (objectOrNull(contexts.current()) != objectOrNull(context_))
      contexts.set(context_);
    else
      JS_FreeValueRT(attachment_->runtime, context_);
  }

  Attachment::Pin attachment_;
  JSValue context_ = JS_UNDEFINED;
  int64_t id_ = kNoAsyncId;
};

void AsyncTasks::install() {
  attachment_.hooks.hookCall(kAsyncFunctionClass, startAsyncFunction);
  attachment_.hooks.hookCall(kAwaitResolveClass, resumeAsyncFunction);
  attachment_.hooks.hookCall(kAwaitRejectClass, resumeAsyncFunction);
  installed_ = Task::registerClass(attachment_.runtime, callTask);
}

void AsyncTasks::beginUse() {
  install();
  attachment_.hooks.hookCall(kPromiseResolveClass, resolvePromise);
  inUse_ = installed_;
}

void AsyncTasks::enter(const Task &task) {
  Contexts &contexts = attachment_.contexts;
  contexts.set(JS_DupValueRT(attachment_.runtime, task.context));
  contexts.setAsyncId(task.id);
  if (job_ != nullptr)
    job_->mayRunTopLevel = false;
}

/// Modules start in jobs too: after `import()`, and once a dependency has finished awaiting.
void AsyncTasks::checkForTopLevel() {
  const void *outermost = nullptr;
  for (const void *frame = topFrame(attachment_.runtime); frame != nullptr && frame != job_->base;
       frame = load(frame, kFrameCaller))
    outermost = hasBytecode(functionIn(frame)) ? frame : outermost;
  job_->keepsContext = outermost != nullptr && runsTopLevel(outermost);
  job_->mayRunTopLevel = false;
}

bool AsyncTasks::isTaskClass(const void *classEntry) {
  return load<JSClassCall *>(classEntry, kClassCall) == callTask;
}

JSValue AsyncTasks::bind(JSContext *context, JSValueConst callback, bool isJob) {
  if (installed_ && JS_IsFunction(context, callback)) {
    const JSValue task =
        Task::create(context, {JS_DupValue(context, attachment_.contexts.current()), newId(),
                               JS_DupValue(context, callback), isJob});
    if (JS_IsObject(task))
      return task;
  }
  return JS_DupValue(context, callback);
}

JSValue AsyncTasks::callTask(JSContext *context, JSValueConst function, JSValueConst self, int argc,
                             JSValueConst *argv, int /*flags*/) {
  const Task &task = *Task::in(function);
  // A task can outlive the attachment that made it.
  Attachment *attachment = Attachment::of(context);
  std::optional<Resumption> resumption;
  if (attachment != nullptr) {
    // A job goes on to resolve a promise with the result, which may be a thenable.
    if (!task.isJob || attachment->tasks.job_ == nullptr)
      resumption.emplace(*attachment);
    if (attachment->tasks.inUse())
      attachment->tasks.enter(task);
  }
  return JS_Call(context, task.callback, self, argc, argv);
}

int AsyncTasks::runJob(int (*execute)(JSRuntime *, JSContext **), JSContext **context) {
  if (attachment_.contexts.hasUnneeded())
    attachment_.contexts.releaseUnneeded();
  Resumption resumption(attachment_);
  Job job{topFrame(attachment_.runtime)};
  Job *const outer = std::exchange(job_, &job);
  // Any other job brings its own context, or is from before the first.
  if (inUse() && JS_IsObject(attachment_.contexts.current()) &&
      attachment_.gate->scope().kind == Scope::Kind::Engine &&
      !nextJobMayRunModule(attachment_.runtime))
    enter({});
  const int result = execute(attachment_.runtime, context);
  job_ = outer;
  if (job.keepsContext)
    resumption.keepContext();
  return result;
}

void AsyncTasks::beginTask() {
  if (!inUse())
    return;
  attachment_.contexts.setAsyncId(newId());
  lastResolved_ = nullptr;
}

/// Notes the current context for when `owner` resumes. `task` is its Task, if it has one.
void AsyncTasks::suspend(JSContext *context, JSValueConst owner, Task *task, bool finished) const {
  const Contexts &contexts = attachment_.contexts;
  const JSValueConst kept = finished ? JS_UNDEFINED : contexts.current();
  if (task != nullptr) {
    task->id = contexts.asyncId();
    JS_FreeValue(context, std::exchange(task->context, JS_DupValue(context, kept)));
  } else if (!finished) {
    Task::mark(context, owner, {JS_DupValue(context, kept), contexts.asyncId()});
  }
}

bool AsyncTasks::isSettling(JSContext *context, JSValueConst promise) const {
  return lastResolved_ == objectOf(promise) ||
         JS_PromiseState(context, promise) != JS_PROMISE_PENDING;
}

JSValue AsyncTasks::startAsyncFunction(JSContext *context, JSValueConst function, JSValueConst self,
                                       int argc, JSValueConst *argv, int flags) {
  Attachment &attachment = attachmentOf(context);
  AsyncTasks &tasks = attachment.tasks;
  const Resumption resumption(attachment);
  tasks.beginTask();
  const JSValue promise = attachment.hooks.originalCall(kAsyncFunctionClass)(
      context, function, self, argc, argv, flags);
  if (tasks.inUse() && JS_IsObject(promise))
    tasks.suspend(context, promise, nullptr, tasks.isSettling(context, promise));
  return promise;
}

JSValue AsyncTasks::resumeAsyncFunction(JSContext *context, JSValueConst function,
                                        JSValueConst self, int argc, JSValueConst *argv,
                                        int flags) {
  Attachment &attachment = attachmentOf(context);
  AsyncTasks &tasks = attachment.tasks;
  const Attachment::Pin pin(attachment);
  const void *state = load(objectOf(function), kObjectData);
  const auto promise = [&] { return promiseOf(objectOf(load<JSValue>(state, kAsyncResolvers))); };
  // Only a job resumes a function, and runJob() puts the context back.
  std::optional<Resumption> resumption;
  if (tasks.job_ == nullptr)
    resumption.emplace(attachment);
  Task *task = nullptr;
  const bool isModule = tasks.inUse() && runsTopLevel(addressOf(state, kAsyncFrame));
  if (tasks.inUse() && !isModule) {
    tasks.lastResolved_ = nullptr;
    task = Task::markOf(context, promise());
    tasks.enter(task != nullptr ? *task : Task{.id = tasks.newId()});
  }
  const JSValue result =
      attachment.hooks.originalCall(kAwaitResolveClass)(context, function, self, argc, argv, flags);
  // A module that has just set the first context is known by its job.
  if (tasks.inUse() && !isModule && (tasks.job_ == nullptr || !tasks.job_->keepsContext))
    tasks.suspend(context, promise(), task, tasks.isSettling(context, promise()));
  return result;
}

/// Resolving with a thenable queues a job that calls its `then`: that call belongs to this context.
JSValue AsyncTasks::resolvePromise(JSContext *context, JSValueConst function, JSValueConst self,
                                   int argc, JSValueConst *argv, int flags) {
  Attachment &attachment = attachmentOf(context);
  JSClassCall *original = attachment.hooks.originalCall(kPromiseResolveClass);
  if (argc == 0 || !JS_IsObject(argv[0]))
    return original(context, function, self, argc, argv, flags);

  const Attachment::Pin pin(attachment);
  const void *jobBefore = lastJob(attachment.runtime);
  const JSValue result = original(context, function, self, argc, argv, flags);
  attachment.tasks.lastResolved_ = objectOf(promiseOf(objectOf(function)));

  // The job's arguments are the promise, the thenable and its `then`.
  const void *job = lastJob(attachment.runtime);
  if (job == jobBefore || job == nullptr || number(job, kJobArgumentCount) != 3)
    return result;
  JSValue *arguments = argumentsOf(job);
  JSValue &then = arguments[2];
  const bool isBuiltin = hasClass(then, kCFunctionClass) &&
                         load(objectOf(then), kObjectCFunction) == attachment.build.promiseThen;
  if (objectOf(arguments[1]) == objectOf(argv[0]) && !isBuiltin)
    JS_FreeValue(context, std::exchange(then, attachment.tasks.bind(context, then, true)));
  return result;
}

JSValue AsyncTasks::callThen(const Call &call, JSClassCall *original) {
  const auto handler = [&](int index) {
    return Value(call.context,
                 bind(call.context, index < call.argc ? call.argv[index] : JS_UNDEFINED, true));
  };
  const Value onFulfilled = handler(0);
  const Value onRejected = handler(1);
  std::array<JSValue, 2> handlers{*onFulfilled, *onRejected};
  return original(call.context, call.function, call.self, 2, handlers.data(), call.flags);
}

JSValue AsyncTasks::runAsyncGenerator(const Call &call, JSClassCall *original,
                                      JSValueConst generator, bool resumes) {
  const Resumption resumption(attachment_);
  Task *task = taskOf(call.context, generator);
  if (resumes && inUse())
    enter(task != nullptr ? *task : Task{.id = newId()});
  else
    beginTask();
  const JSValue result = call(original);
  if (inUse() && !JS_IsException(result))
    suspend(call.context, generator, task, !isAwaiting(generator));
  return result;
}

JSValue AsyncTasks::callAsyncGenerator(const Call &call, JSClassCall *original) {
  // A request to a generator that is awaiting only joins its queue.
  if (!hasClass(call.self, kAsyncGeneratorClass) || isAwaiting(call.self))
    return call(original);
  return runAsyncGenerator(call, original, call.self, false);
}

/// The engine resumes an async generator through a closure that holds nothing but the generator.
bool AsyncTasks::resumesAsyncGenerator(const void *engineClosure) {
  const void *closure = load(engineClosure, kObjectData);
  if (number(closure, kClosureDataCount) != 1)
    return false;
  const auto generator = load<JSValue>(closure, kClosureData);
  return hasClass(generator, kAsyncGeneratorClass) && isAwaiting(generator);
}

JSValue AsyncTasks::resumeAsyncGenerator(const Call &call, JSClassCall *original) {
  const void *closure = load(objectOf(call.function), kObjectData);
  return runAsyncGenerator(call, original, load<JSValue>(closure, kClosureData), true);
}

/// Timers are the host's, so they are known by their usual names.
bool AsyncTasks::namesTimer(const Call &call) const {
  if (call.argc == 0 || !JS_IsFunction(call.context, call.argv[0]))
    return false;
  constexpr std::array<std::string_view, 4> kNames{"setTimeout", "setInterval", "setImmediate",
                                                   "queueMicrotask"};
  std::array<char, ObjectReader::kMaxBytes> buffer;
  const ObjectReader::Text name = ObjectReader(attachment_.runtime, ObjectReader::Owner)
                                      .nameOf(objectOf(call.function), buffer);
  return std::find(kNames.begin(), kNames.end(), name) != kNames.end();
}

JSValue AsyncTasks::callTimer(const Call &call,
                              const std::function<JSValue(const Call &)> &original) {
  const Value callback(call.context, bind(call.context, call.argv[0]));
  std::vector<JSValue> arguments(call.argv, call.argv + call.argc);
  arguments.front() = *callback;
  Call bound = call;
  bound.argv = arguments.data();
  return original(bound);
}

} // namespace jsprof::quickjs
