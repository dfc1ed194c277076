#include "results.hpp"

#include <algorithm>
#include <array>
#include <filesystem>

#include "rung/host/csv.hpp"
#include "rung/host/text.hpp"

namespace rung::suite {
namespace {

enum Column { kTeacher, kModel, kFamily, kSeed, kEnding, kSteps, kAsInstances, kObstacle };
constexpr const char* kHeader = "teacher,model,family,seed,ending,steps,as_instances,obstacle";
constexpr std::array<std::string_view, 3> kEndings{"solved", "unsolved", "unfit"};

std::string row_of(const RunName& name, const Outcome& outcome) {
  return host::join({host::csv_text(name.teacher), std::to_string(name.model),
                     host::csv_text(name.family), std::to_string(name.seed),
                     std::string(kEndings[static_cast<std::size_t>(outcome.ending)]),
                     std::to_string(outcome.steps), outcome.as_instances ? "1" : "0",
                     host::csv_text(outcome.obstacle)},
                    ",") +
         "\n";
}

Outcome read_outcome(host::CsvReader& rows) {
  const auto* ending = std::find(kEndings.begin(), kEndings.end(), rows.field(kEnding));
  if (ending == kEndings.end()) rows.fail("the ending must be solved, unsolved or unfit");
  Outcome outcome{
      static_cast<Ending>(ending - kEndings.begin()), rows.whole_number(kSteps, "steps"),
      rows.whole_number(kAsInstances, "as_instances") != 0, std::string(rows.field(kObstacle))};
  if (outcome.ending != Ending::unfit && outcome.steps == 0) rows.fail("the steps must be above 0");
  return outcome;
}

}  // namespace

Results::Results(std::string path) : path_(std::move(path)) {
  if (!std::filesystem::exists(path_)) return;
  const std::string text = host::read_file(path_, 1000);
  host::CsvReader rows(path_, text);
  if (rows.next() && host::join(rows.fields(), ",") != kHeader)
    rows.fail(std::string("the suite's results start with the row ") + kHeader);
  while (rows.next() && !rows.unfinished()) {
    const RunName name{std::string(rows.field(kTeacher)),
                       static_cast<std::uint32_t>(rows.whole_number(kModel, "model")),
                       std::string(rows.field(kFamily)), rows.whole_number(kSeed, "seed")};
    outcomes_[name] = read_outcome(rows);
  }
}

const Outcome* Results::find(const RunName& name) const {
  const auto found = outcomes_.find(name);
  return found == outcomes_.end() ? nullptr : &found->second;
}

void Results::add(const RunName& name, const Outcome& outcome) {
  outcomes_[name] = outcome;
  if (file_) return file_->append(row_of(name, outcome));
  std::string text = std::string(kHeader) + "\n";
  for (const auto& [kept_name, kept] : outcomes_) text += row_of(kept_name, kept);
  host::replace_file(path_, text);
  file_.emplace(path_, text.size());
}

void Results::forget(const RunName& name) {
  if (outcomes_.erase(name) > 0) file_.reset();
}

}  // namespace rung::suite
