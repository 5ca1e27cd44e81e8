#include "Pipeline.h"

#include "Diagnostics.h"
#include "ProgressLine.h"

#include "Profiler/Analysis/Filter.h"
#include "Profiler/Readers/Readers.h"
#include "Profiler/SourceMaps/Symbolicator.h"

#include <CLI/CLI.hpp>
#include <llvm/Support/Errno.h>
#include <llvm/Support/Path.h>

#include <algorithm>
#include <map>
#include <unistd.h>

namespace jsprof::tool {
namespace {

Expected<Filter> filterOf(const PipelineOptions &options) {
  return Filter::compile({options.focus, options.exclude, options.threads, options.labels});
}

Status applyFilters(Profile &profile, const PipelineOptions &options) {
  const Expected<Filter> filter = filterOf(options);
  return filter ? filter->apply(profile) : filter.error();
}

/// A symbolicator for each folder of profiles, since a script's name may be relative to it.
class Maps {
public:
  Maps(PipelineOptions options, size_t profiles)
      : options_(std::move(options)), profiles_(profiles) {}

  /// `path` is the profile's file, or empty for a recording.
  Status apply(Profile &profile, const std::string &path) {
    const Expected<Symbolication> result = symbolicate(profile, path);
    if (!result)
      return result.error();
    for (const std::string &remark : result->notes)
      note(remark);
    if (const std::string summary = result->summary(); !summary.empty())
      note(summary);
    // Of several files, a named map has to be for one.
    for (const auto &[map, refusal] : result->unused) {
      if (profiles_ == 1)
        note(refusal.message);
      else if (++timesUnused_[map] == profiles_)
        return refusal;
    }
    return {};
  }

  std::optional<std::string_view> sourceText(std::string_view script) {
    for (auto &[folder, symbolicator] : byFolder_)
      if (const std::optional<std::string_view> text = symbolicator.sourceText(script))
        return text;
    return std::nullopt;
  }

private:
  Expected<Symbolication> symbolicate(Profile &profile, const std::string &path) {
    const std::string name = path.empty() ? "the recording" : inputName(path);
    const ProgressLine progress("applying source maps to", name);
    const std::string folder = llvm::sys::path::parent_path(path).str();
    if (!byFolder_.contains(folder)) {
      Expected<Symbolicator> created = Symbolicator::create(optionsFor(folder, path.empty()));
      if (!created)
        return created.error();
      byFolder_.emplace(folder, std::move(*created));
    }
    return byFolder_.at(folder).apply(profile, name);
  }

  SourceMapOptions optionsFor(const std::string &folder, bool isRecording) const {
    SourceMapOptions maps{.files = options_.sourceMaps,
                          .directories = options_.sourceMapDirs,
                          .discover = !options_.noSourceMaps,
                          .fetch = options_.fetch,
                          .requireUse = !isRecording && profiles_ == 1};
    if (!folder.empty())
      maps.baseDirectories = {folder};
    return maps;
  }

  PipelineOptions options_;
  size_t profiles_;
  std::map<std::string, size_t> timesUnused_;
  std::map<std::string, Symbolicator> byFolder_;
};

Expected<Profile> readWithProgress(const std::string &path) {
  ProgressLine progress("reading", inputName(path));
  return readProfile(path, progress.callback());
}

} // namespace

void addPipelineOptions(CLI::App &command, PipelineOptions &options) {
  const auto addRepeatable = [&](const char *group, const char *flag, const char *value,
                                 std::vector<std::string> &into, const char *help) {
    return command.add_option(flag, into, help)
        ->type_name(value)
        ->allow_extra_args(false)
        ->group(group);
  };
  constexpr const char *kMaps = "Source maps";
  CLI::Option *const files = addRepeatable(kMaps, "--source-map", "FILE", options.sourceMaps,
                                           "Apply this map; several for one script form a chain");
  CLI::Option *const folders = addRepeatable(kMaps, "--source-map-dir", "DIR",
                                             options.sourceMapDirs, "Look for maps in this folder");
  command.add_flag("--no-source-maps", options.noSourceMaps, "Keep the generated names and lines")
      ->excludes(files, folders)
      ->group(kMaps);

  constexpr const char *kFilters = "Filters";
  addRepeatable(kFilters, "--focus", "REGEX", options.focus,
                "Keep samples with a function or script that matches");
  addRepeatable(kFilters, "--exclude", "REGEX", options.exclude,
                "Drop samples with a function or script that matches");
  addRepeatable(kFilters, "--thread", "NAME", options.threads,
                "Keep the thread with this name or id");
  addRepeatable(kFilters, "--label", "KEY=VALUE", options.labels, "Keep samples with this label");
}

int checkPipelineOptions(const PipelineOptions &options) {
  if (const Expected<Filter> filter = filterOf(options); !filter)
    return fail(filter.error(), kExitUsage);
  for (const std::vector<std::string> *paths : {&options.sourceMaps, &options.sourceMapDirs})
    for (const std::string &path : *paths)
      if (path != "-" && access(path.c_str(), R_OK) != 0)
        return fail({path + ": " + llvm::sys::StrError()});
  return 0;
}

Status applyPipeline(Profile &profile, const PipelineOptions &options) {
  if (Status mapped = Maps(options, 1).apply(profile, {}); !mapped)
    return mapped;
  return applyFilters(profile, options);
}

Expected<Profile> loadProfiles(const std::vector<std::string> &paths,
                               const PipelineOptions &options, SourceText *sourceText) {
  if (std::count(paths.begin(), paths.end(), "-") > 1)
    return Error{"standard input can be read only once"};
  const auto maps = std::make_shared<Maps>(options, paths.size());
  std::vector<Profile> profiles;
  for (const std::string &path : paths) {
    Expected<Profile> profile = readWithProgress(path);
    if (!profile)
      return profile;
    if (const Status mapped = maps->apply(*profile, path); !mapped)
      return mapped.error();
    profiles.push_back(std::move(*profile));
  }
  if (sourceText != nullptr)
    *sourceText = [maps](std::string_view script) { return maps->sourceText(script); };

  Expected<Profile> merged = merge(std::move(profiles));
  if (!merged)
    return merged;
  if (const Status filtered = applyFilters(*merged, options); !filtered)
    return filtered.error();
  return merged;
}

} // namespace jsprof::tool
