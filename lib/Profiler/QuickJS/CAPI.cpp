#include "Attachment.h"
#include "Kept.h"
#include "Profiler/QuickJS/QuickJS.h"
#include "Profiler/Support/CBoundary.h"
#include "Profiler/jsprof.h"

#include <algorithm>
#include <memory>

using namespace jsprof;

struct jsprof_profiler {
  std::shared_ptr<SamplingProfiler> profiler;
  /// Dangles once the profiler is detached.
  JSRuntime *runtime;
  quickjs::Kept<Recording> taken = {};
};

struct jsprof_context {
  quickjs::Context context;
};

namespace {

template <typename Work> int withProfiler(jsprof_profiler *handle, Work work) noexcept {
  if (handle == nullptr)
    return c::fail({"the profiler is NULL"});
  return c::guard([&] { return work(*handle->profiler); });
}

template <typename Work> int withRuntime(jsprof_profiler *handle, Work work) noexcept {
  return withProfiler(handle, [&](SamplingProfiler &profiler) -> Status {
    if (!profiler.isAttached())
      return Error{"the profiler is no longer attached to a runtime"};
    return work(handle->runtime);
  });
}

std::string textOf(const char *text) { return text != nullptr ? text : ""; }

template <typename Take> int keep(jsprof_profiler *handle, Take take) {
  return withProfiler(handle, [&](SamplingProfiler &profiler) -> Status {
    Expected<Recording> recording = take(profiler);
    if (!recording)
      return recording.error();
    handle->taken.set(std::make_shared<const Recording>(*std::move(recording)));
    return {};
  });
}

Expected<Profile> profileOf(jsprof_profiler &handle) {
  if (const std::shared_ptr<const Recording> taken = handle.taken.get())
    return taken->toProfile();
  const Expected<Recording> running = handle.profiler->snapshot();
  if (!running)
    return Error{"nothing has been recorded", "call jsprof_start first"};
  return running->toProfile();
}

template <typename Emit> int output(jsprof_profiler *handle, const char *formatName, Emit emit) {
  return withProfiler(handle, [&](SamplingProfiler &) -> Status {
    WriteOptions options;
    if (formatName != nullptr) {
      const Expected<Format> format = formatNamed(formatName);
      if (!format)
        return format.error();
      options.format = *format;
    }
    const Expected<Profile> profile = profileOf(*handle);
    if (!profile)
      return profile.error();
    const auto emitted = emit(*profile, options);
    return emitted ? Status() : emitted.error();
  });
}

Scope *scopeIn(jsprof_scope *scope) {
  static_assert(sizeof scope->room >= sizeof(Scope) + alignof(Scope));
  void *room = static_cast<void *>(scope->room);
  size_t size = sizeof scope->room;
  return static_cast<Scope *>(std::align(alignof(Scope), sizeof(Scope), room, size));
}

void begin(jsprof_profiler *handle, jsprof_scope *scope, Scope::Kind kind, const char *name = "") {
  if (handle != nullptr)
    handle->profiler->enter(*new (scopeIn(scope)) Scope{.kind = kind, .name = name});
}

} // namespace

jsprof_profiler *jsprof_attach(JSContext *ctx) { return jsprof_attach_with(ctx, nullptr); }

jsprof_profiler *jsprof_attach_with(JSContext *ctx, const jsprof_attach_options *options) {
  jsprof_profiler *handle = nullptr;
  c::guard([&]() -> Status {
    const Expected<jsprof_attach_options> given = c::complete(options);
    if (!given || ctx == nullptr)
      return given ? Error{"the context is NULL"} : given.error();
    const auto profiler = quickjs::attach(
        ctx, {.name = textOf(given->name), .explicitScopes = given->explicit_scopes != 0});
    if (!profiler)
      return profiler.error();
    handle = new jsprof_profiler{.profiler = *profiler, .runtime = JS_GetRuntime(ctx)};
    ++quickjs::Attachment::of(ctx)->handles;
    return {};
  });
  return handle;
}

void jsprof_detach(jsprof_profiler *profiler) {
  const std::unique_ptr<jsprof_profiler> handle(profiler);
  c::guard([&] {
    if (handle && handle->profiler->isAttached() &&
        --quickjs::Attachment::of(handle->runtime)->handles == 0)
      handle->profiler->detach();
    return Status();
  });
}

void jsprof_move_to_this_thread(jsprof_profiler *profiler) {
  if (profiler != nullptr)
    profiler->profiler->moveToThisThread();
}

int jsprof_start(jsprof_profiler *profiler, const jsprof_options *options) {
  return withProfiler(profiler, [&](SamplingProfiler &sampling) -> Status {
    const Expected<jsprof_options> given = c::complete(options);
    if (!given)
      return given.error();
    SamplingOptions chosen{.clock =
                               given->clock == JSPROF_CLOCK_CPU ? ClockKind::CPU : ClockKind::Wall,
                           .collectCpuTime = given->collect_cpu_time != 0};
    if (given->interval_us != 0)
      chosen.interval = given->interval_us * kMicrosecond;
    if (given->max_memory != 0)
      chosen.maxMemory = given->max_memory;
    const std::shared_ptr<const Recording> earlier = profiler->taken.get();
    Status started = sampling.start(chosen);
    if (started)
      profiler->taken.drop(earlier);
    return started;
  });
}

int jsprof_stop(jsprof_profiler *profiler) {
  return keep(profiler, [](SamplingProfiler &sampling) { return sampling.stop(); });
}

int jsprof_restart(jsprof_profiler *profiler) {
  return keep(profiler, [](SamplingProfiler &sampling) { return sampling.restart(); });
}

int jsprof_snapshot(jsprof_profiler *profiler) {
  return keep(profiler, [](SamplingProfiler &sampling) { return sampling.snapshot(); });
}

int jsprof_is_recording(jsprof_profiler *profiler) {
  return profiler != nullptr && profiler->profiler->isRecording() ? 1 : 0;
}

int jsprof_sample(jsprof_profiler *profiler) {
  return withProfiler(profiler, [](SamplingProfiler &sampling) {
    sampling.sampleNow();
    return Status();
  });
}

int jsprof_save(jsprof_profiler *profiler, const char *path) {
  return jsprof_save_as(profiler, path, nullptr);
}

int jsprof_save_as(jsprof_profiler *profiler, const char *path, const char *format) {
  return output(profiler, format, [&](const Profile &profile, const WriteOptions &options) {
    return save(profile, textOf(path), options);
  });
}

int jsprof_write(jsprof_profiler *profiler, const char *format,
                 int (*write)(void *opaque, const void *bytes, size_t size), void *opaque) {
  const auto sink = [&](std::string_view bytes) -> Status {
    if (write == nullptr || write(opaque, bytes.data(), bytes.size()) != 0)
      return Error{"the callback did not take the profile"};
    return {};
  };
  return output(profiler, format, [&](const Profile &profile, const WriteOptions &options) {
    return jsprof::write(profile, sink, options);
  });
}

int jsprof_set_labels(jsprof_profiler *profiler, const jsprof_label *labels, size_t count) {
  using namespace quickjs;
  return withRuntime(profiler, [&](JSRuntime *runtime) -> Status {
    const void *anyContext =
        endOfList(addressOf(runtime, kRuntimeContexts), kListNext, kContextLink);
    if (count == 0 || anyContext == nullptr) {
      Context(runtime).restore();
      return {};
    }
    Labels copies;
    for (const jsprof_label &label : std::span(labels, count)) {
      Label &copy = copies.emplace_back(Label{textOf(label.key), label.number});
      if (label.text != nullptr)
        copy.value = label.text;
    }
    const auto context =
        Context::withLabels(static_cast<JSContext *>(const_cast<void *>(anyContext)), copies);
    if (!context)
      return context.error();
    context->restore();
    return {};
  });
}

jsprof_context *jsprof_context_capture(jsprof_profiler *profiler) {
  jsprof_context *captured = nullptr;
  withRuntime(profiler, [&](JSRuntime *runtime) {
    captured = new jsprof_context{quickjs::Context::capture(runtime)};
    return Status();
  });
  return captured;
}

int jsprof_context_swap(jsprof_context *context) {
  return c::guard([&]() -> Status {
    if (context == nullptr)
      return Error{"the context is NULL"};
    context->context = context->context.restore();
    return {};
  });
}

void jsprof_context_free(jsprof_context *context) { delete context; }

int64_t jsprof_now(jsprof_profiler *profiler) {
  return profiler != nullptr ? profiler->profiler->now() : 0;
}

int jsprof_mark(jsprof_profiler *profiler, const char *name) {
  return withProfiler(profiler, [&](SamplingProfiler &sampling) {
    sampling.mark({textOf(name), sampling.now()});
    return Status();
  });
}

int jsprof_measure(jsprof_profiler *profiler, const char *name, int64_t start) {
  return withProfiler(profiler, [&](SamplingProfiler &sampling) {
    sampling.mark({textOf(name), start, std::max(start, sampling.now())});
    return Status();
  });
}

void jsprof_idle_begin(jsprof_profiler *profiler, jsprof_scope *scope) {
  begin(profiler, scope, Scope::Kind::Idle);
}

void jsprof_suspend_begin(jsprof_profiler *profiler, jsprof_scope *scope, const char *name) {
  begin(profiler, scope, Scope::Kind::Paused, name != nullptr ? name : "suspended");
}

void jsprof_host_begin(jsprof_profiler *profiler, jsprof_scope *scope) {
  begin(profiler, scope, Scope::Kind::Host);
}

void jsprof_engine_begin(jsprof_profiler *profiler, jsprof_scope *scope) {
  begin(profiler, scope, Scope::Kind::Engine);
}

void jsprof_scope_end(jsprof_profiler *profiler, jsprof_scope *scope) {
  if (profiler != nullptr)
    profiler->profiler->leave(*scopeIn(scope));
}
