#include "names.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "rung/host/text.hpp"

namespace rung::lab {
namespace {

std::size_t edit_distance(const std::string& from, const std::string& to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      diagonal = std::exchange(
          row[i], std::min({row[i] + 1, row[i - 1] + 1, diagonal + (letter == to[i - 1] ? 0 : 1)}));
    }
  }
  return row.back();
}

}  // namespace

std::string suggestion(const std::string& given, const std::set<std::string>& known) {
  const auto nearest =
      std::min_element(known.begin(), known.end(), [&](const std::string& a, const std::string& b) {
        return edit_distance(given, a) < edit_distance(given, b);
      });
  const bool near =
      nearest != known.end() && edit_distance(given, *nearest) <= 1 + given.size() / 4;
  return near ? "; did you mean " + *nearest + "?" : "";
}

void refuse_name(const std::string& what, const std::string& name,
                 const std::set<std::string>& known) {
  std::string hint = suggestion(name, known);
  if (hint.empty() && !known.empty())
    hint = "; choose from " + host::join({known.begin(), known.end()}, ", ");
  throw UsageError("there is no " + what + " " + host::quote(name) + hint);
}

const TeacherKind& named_teacher(const Environment& environment, const std::string& name) {
  std::map<std::string, const TeacherKind*> all;
  for (const TeacherKind* kind : environment.all_teachers()) all[kind->traits->name] = kind;
  return *named("teacher", name, all);
}

}  // namespace rung::lab
