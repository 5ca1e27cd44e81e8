#pragma once

#include "Profiler/Model/Conventions.h"
#include "Profiler/Sampling/ProcessProfiler.h"

#include <jsinspector-modern/tracing/RuntimeSamplingProfile.h>

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

/// For apps that run React Native on QuickJS. This header is compiled with the app, against its
/// React Native, and needs only the recorder.
namespace jsprof::react_native {

namespace tracing = facebook::react::jsinspector_modern::tracing;

namespace detail {

using Frame = tracing::RuntimeSamplingProfile::SampleCallStackFrame;
using Sample = tracing::RuntimeSamplingProfile::Sample;

/// React Native's frames hold views of the profile's strings.
struct OwnedProfile : tracing::RawRuntimeProfile {
  explicit OwnedProfile(Profile profile) : profile(std::move(profile)) {}
  Profile profile;
};

inline Frame::Kind kindOf(FunctionKind kind) {
  if (kind == FunctionKind::Host)
    return Frame::Kind::HostFunction;
  if (kind == FunctionKind::Collector)
    return Frame::Kind::GarbageCollector;
  return stateOf(kind) == State::Native ? Frame::Kind::NativeFunction : Frame::Kind::JSFunction;
}

inline Frame frameOf(const Tables &tables, const Function &function) {
  const Definition &definition = function.definition;
  Frame frame{.kind = kindOf(function.kind),
              .scriptId = indexOf(definition.script),
              .functionName = tables[definition.name]};
  if (const std::string_view url = conventions::urlOf(tables, function); !url.empty())
    frame.scriptURL = url;
  if (definition.position.line != 0)
    frame.lineNumber = definition.position.line - 1;
  if (definition.position.column != 0)
    frame.columnNumber = definition.position.column - 1;
  return frame;
}

/// Leaf first, and empty when idle.
inline std::vector<Frame> callStackOf(const Tables &tables, StackId stack) {
  std::vector<Frame> frames;
  if (tables.stateOf(stack) != State::Idle)
    for (; stack != StackId::Root; stack = tables[stack].parent)
      frames.push_back(frameOf(tables, tables[tables.leafOf(stack)]));
  return frames;
}

} // namespace detail

/// A recording in the form that React Native makes its trace from.
inline tracing::RuntimeSamplingProfile toRuntimeSamplingProfile(Profile recording) {
  auto owned = std::make_unique<detail::OwnedProfile>(std::move(recording));
  const Profile &profile = owned->profile;
  std::vector<detail::Sample> samples;
  for (const Thread &thread : profile.threads)
    for (size_t row = 0; row < thread.timestamps.size(); ++row)
      samples.emplace_back(thread.timestamps[row] / kMicrosecond, thread.threadId,
                           detail::callStackOf(profile.tables, thread.stacks[row]));
  std::stable_sort(samples.begin(), samples.end(), [](const auto &left, const auto &right) {
    return left.timestamp < right.timestamp;
  });
  const tracing::ProcessId process = profile.threads.empty() ? 0 : profile.threads[0].processId;
  return {"QuickJS", process, std::move(samples), std::move(owned)};
}

/// Adds the three profiling methods to `Delegate`, which is `RuntimeTargetDelegate` or a class
/// derived from it. They record every attached runtime. React Native gives them no way to fail, so
/// while anyone else is recording they leave that recording alone and collect no samples.
template <typename Delegate> class WithSamplingProfiler : public Delegate {
public:
  using Delegate::Delegate;

  void enableSamplingProfiler() override {
    isRecording_ = isRecording_ || static_cast<bool>(process::start());
  }

  void disableSamplingProfiler() override {
    if (!std::exchange(isRecording_, false))
      return;
    if (Expected<Profile> profile = process::stop())
      recorded_ = std::move(*profile);
  }

  tracing::RuntimeSamplingProfile collectSamplingProfile() override {
    return toRuntimeSamplingProfile(std::exchange(recorded_, Profile()));
  }

private:
  bool isRecording_ = false;
  Profile recorded_;
};

} // namespace jsprof::react_native
