#include "weights_file.hpp"

#include <iomanip>
#include <sstream>

#include "names.hpp"
#include "rung/host/error.hpp"
#include "rung/host/files.hpp"

namespace rung::suite {

Weights read_weights(const std::string& path) {
  std::istringstream text(host::read_file(path, 1));
  std::vector<float> numbers;
  for (std::string line; std::getline(text, line);) {
    std::istringstream fields(line);
    for (float number = 0.0F; fields >> number; fields.ignore(2)) numbers.push_back(number);
  }
  if (numbers.size() != Scorer::kWeights)
    throw host::Error(path + " does not hold " + std::to_string(Scorer::kWeights) + " weights");
  return Weights::Map(numbers.data());
}

void write_weights(const std::string& path, const Weights& weights) {
  std::ostringstream text;
  text << "// W of scorer.hpp, with a row for each Output and a column for each Cue.\n"
       << std::fixed << std::setprecision(3);
  for (int row = 0; row < Output::count; ++row) {
    for (const float weight : weights.row(row)) text << weight << "F, ";
    text << " // " << kOutputNames[row] << "\n";
  }
  host::replace_file(path, text.str());
}

}  // namespace rung::suite
