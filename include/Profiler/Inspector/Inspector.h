#pragma once

#include "Profiler/Model/Profile.h"
#include "Profiler/Sampling/Options.h"
#include "Profiler/SourceMaps/Symbolicator.h"

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace jsprof {

/// The callbacks run on the inspector's thread, and must not call the inspector.
struct InspectorOptions {
  /// What DevTools lists the program as.
  std::string title = "jsprof";
  /// How to record, unless the client asks for another interval.
  SamplingOptions sampling = {};
  /// Keeps a copy of each script that is compiled from now on, for DevTools to show.
  bool showsScripts = true;
  /// The names by which clients may call this machine, besides `localhost` and its addresses.
  std::vector<std::string> allowedHosts = {};
  /// Applied to each recording before it is sent. By default these are the scripts' own maps.
  SourceMapOptions sourceMaps = {};
  /// Edits each recording after that, to filter it for example.
  std::function<void(Profile &)> prepare = nullptr;
  /// Called when the inspector has started a recording.
  std::function<void()> onRecording = nullptr;
  /// Told what a user would want to know, such as that the dev server cannot be reached.
  std::function<void(std::string_view)> log = nullptr;
};

/// Lets DevTools, React Native DevTools and pprof scrapers record every runtime of the process.
///
/// All its work is done on a thread of its own, so it answers while JavaScript is busy or stuck.
/// It evaluates no code. Its methods may be called from any thread but that one.
class Inspector {
public:
  static constexpr const char *kDefaultAddress = "127.0.0.1:9229";

  /// What toggleRecording() did.
  struct Toggled {
    /// The recording that ended, or nothing when one began.
    std::optional<Profile> profile;
    /// The DevTools windows that it was pushed to.
    size_t viewers = 0;
  };

  /// Receives a message of the DevTools protocol, on the inspector's thread.
  using Send = std::function<void(std::string message)>;
  enum class ClientId : uint32_t {};

  explicit Inspector(InspectorOptions options = {});
  Inspector(const Inspector &) = delete;
  Inspector &operator=(const Inspector &) = delete;
  /// Does what close() does.
  ~Inspector();

  /// Serves DevTools and `/debug/pprof/profile` at `HOST:PORT`, `HOST` or `PORT`. Port 0 picks a
  /// free one. Gives the `ws://` address.
  Expected<std::string> listen(std::string_view address = kDefaultAddress);

  /// Registers as a device with React Native's dev server at `url`, and does so again whenever the
  /// connection fails or is lost.
  Status connectToMetro(std::string_view url);

  /// For a dev menu: starts a recording or, called again, ends it and pushes it to each open
  /// DevTools. Fails while anyone else is recording.
  Expected<Toggled> toggleRecording();

  /// Adds a client that the host carries messages for. `send` is not called after disconnect().
  ClientId connect(Send send);
  /// Takes a message from that client, and returns once the answer has gone to its `send`.
  Status dispatch(ClientId client, std::string_view message);
  void disconnect(ClientId client);

  /// Ends the inspector's work and its thread. A recording that it started is stopped, sent to
  /// whoever was making it, and also returned as it was recorded.
  std::optional<Profile> close();

private:
  class State;
  std::unique_ptr<State> state_;
};

} // namespace jsprof
