#pragma once

#include "Profiler/Support/Sink.h"

#include <functional>
#include <string>

namespace jsprof {

/// Writes a whole output to the sink that it is given, and passes on the sink's failure.
using Producer = std::function<Status(const Sink &)>;

/// The output of `produce` as a gzip file.
Producer gzipped(Producer produce);

/// The output of `produce`, gzipped if `path` ends in `.gz`.
Producer compressedAsNamed(const std::string &path, Producer produce);

/// Puts the output of `produce` at `path`, whole or not at all: a file that was there stays until
/// the new one is complete, which then takes its permissions. Symbolic links are followed.
///
/// A stream is written in place. A closed pipe is an error, and raises no signal.
Status writeFile(const std::string &path, const Producer &produce);

/// Fails if writeFile() is sure to fail. Changes nothing.
Status checkWritable(const std::string &path);

/// Whether `path` is a pipe, a device, or an open descriptor: `/dev/fd/N`, `/dev/stdout` or `-`.
bool isStream(const std::string &path);

} // namespace jsprof
