#include "outputs.hpp"

#include <filesystem>

#include "rung/host/files.hpp"
#include "rung/host/text.hpp"
#include "rung/lab/report.hpp"
#include "rung/lab/terminal.hpp"

namespace rung::lab {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t kRoomForOutput = 1 << 16;

bool is_model(const std::string& path) {
  try {
    return host::read_stored(path).model_shape && host::read_stored(path).state.empty();
  } catch (const host::Error&) {
    return false;
  }
}

// What the earlier file should have been, or null if it is that.
const char* other_kind(const Output& output, const std::string& start) {
  const auto starts = [&](const char* text) {
    return host::canonical(start).rfind(host::canonical(text), 0) == 0;
  };
  switch (output.kind) {
    case OutputKind::model:
      return is_model(output.path) ? nullptr : "a model";
    case OutputKind::header:
      return start.find("written by rung export") != std::string::npos ? nullptr
                                                                       : "an exported header";
    case OutputKind::page:
      return starts("<!DOCTYPE html") ? nullptr : "a page";
    case OutputKind::picture:
      return starts("<svg") ? nullptr : "a picture";
    case OutputKind::table:
      return starts("teacher,curve,") || starts("teacher,seed,solved,episodes_to_solve,")
                 ? nullptr
                 : "a table of results";
    default:
      return nullptr;
  }
}

void require_distinct(const std::vector<Output>& outputs, const std::vector<std::string>& inputs) {
  std::set<fs::path> seen;
  const auto is_new = [&](const std::string& path) {
    std::error_code ignored;
    if (path.empty() || path == "/dev/null") return true;
    if (host::is_standard_output(path)) return seen.insert("-").second;
    const fs::path file = fs::weakly_canonical(fs::absolute(path), ignored);
    return seen.insert(file.empty() ? fs::path(path) : file).second;
  };
  for (const std::string& input : inputs) is_new(input);
  for (const Output& output : outputs) {
    if (!is_new(output.path)) throw UsageError(output.path + " is given for two different files");
  }
}

}  // namespace

void check_outputs(const std::vector<Output>& outputs, const std::vector<std::string>& inputs) {
  require_distinct(outputs, inputs);
  for (const Output& output : outputs) {
    if (output.path.empty()) continue;
    if (host::is_standard_output(output.path)) print_to_standard_error();
    if (output.kind == OutputKind::log || output.kind == OutputKind::checkpoint) continue;
    const std::string start = host::start_of_earlier_file(output.path, 256);
    if (const char* kind = start.empty() ? nullptr : other_kind(output, start)) {
      throw host::Error(output.path + " already exists and is not " + kind +
                        ", so it is not replaced: remove it, or name another file");
    }
    host::check_writable(output.path, kRoomForOutput);
  }
}

std::vector<std::string> files_read(const Experiment& experiment) {
  const Changes& changes = experiment.changes();
  std::vector<std::string> names{changes.instances, changes.test_instances, changes.model};
  for (const Entrant& entrant : experiment.entrants()) names.push_back(entrant.model);
  // The others name a set or the general model.
  std::vector<std::string> files;
  std::copy_if(names.begin(), names.end(), std::back_inserter(files), [](const std::string& name) {
    std::error_code ignored;
    return fs::exists(name, ignored);
  });
  return files;
}

ComparisonFiles::ComparisonFiles(Flags& flags, std::string page)
    : page_(std::move(page)),
      plot_(flags.text("plot").value_or("")),
      curves_(flags.text("curves").value_or("")),
      runs_(flags.text("runs").value_or("")),
      json_(flags.toggle("json")) {}

void ComparisonFiles::check(const std::vector<std::string>& inputs) const {
  check_outputs({{OutputKind::page, page_},
                 {OutputKind::picture, plot_},
                 {OutputKind::table, curves_},
                 {OutputKind::table, runs_}},
                inputs);
}

void ComparisonFiles::write(const Comparison& comparison) const {
  print(json_ ? comparison.json()
              : Table{{comparison.heading}}.text() + "\n" + comparison.table().text() + "\n" +
                    comparison.note + "\n");
  if (!runs_.empty()) host::replace_file(runs_, comparison.runs_table().csv());
  if (!page_.empty()) host::replace_file(page_, report_page(comparison));
  if (!plot_.empty()) host::replace_file(plot_, solved_chart(comparison));
  if (!curves_.empty()) host::replace_file(curves_, comparison.curves_table().csv());
}

}  // namespace rung::lab
