#include "commands.hpp"
#include "rung/lab/experiment.hpp"
#include "rung/host/text.hpp"
#include "rung/meta/meta_config.hpp"

namespace rung::lab {
namespace {

constexpr const char* kUsage = R"(rung chooses the task that a reinforcement learner practises next.

  rung train      --env E --teacher T [--seed N] [--episodes N | --steps N]
                  [--log FILE.csv] [--checkpoint FILE [--resume]]
  rung compare    --env E --teachers T1,T2,... [--seeds N] [--first-seed N]
                  [--episodes N | --steps N] [--stop-when-solved]
                  [--report FILE.html] [--plot FILE.svg] [--curves FILE.csv]
  rung meta-train --env E --out MODEL [--teacher T] [--lifetimes N] [--seed N]
                  [--held-out N] [--checkpoint FILE [--resume]]
  rung collect    --env E --out LOG.csv [--teacher T] [--lifetimes N] [--first-seed N]
  rung fit        LOG.csv... --out MODEL [--teacher T] [--seed N]
  rung export     MODEL_OR_CHECKPOINT --out FILE.hpp [--name IDENTIFIER]
  rung inspect    MODEL_OR_CHECKPOINT

Where they apply: --model FILE, --target TASK, --instances SET_OR_FILE,
--test-instances SET_OR_FILE, --solved-score X, --threads N, --json, and a flag for each setting.
In a list of teachers, a setting can follow one name: bandit:estimate=window.

Settings: rung help learner, rung help meta-train, rung help TEACHER.
)";

std::string padded(std::string text, std::size_t width) {
  text.resize(std::max(width, text.size() + 1), ' ');
  return text;
}

std::string describe(const Settings& settings) {
  std::string text;
  for (const auto& [setting, value] : settings.entries) {
    std::vector<std::string> numbers;
    for (const float number : value) numbers.push_back(host::shortest(number));
    std::string usual = host::join(numbers, ",");
    std::string meaning = setting.help;
    if (setting.choices != nullptr) {
      usual = host::split(setting.choices, "|")[static_cast<int>(value[0])];
      meaning += std::string(": ") + setting.choices;
    }
    text += padded(host::join({" ", flag_name(setting.name), usual}, " "), 34) + meaning + "\n";
  }
  return text;
}

std::string overview() {
  std::string text = std::string(kUsage) + "\nEnvironments:\n";
  for (const Environment& environment : environments()) {
    text += padded("  " + environment.name, 16) + environment.summary;
    for (const InstanceSet& set : environment.sets)
      text += (&set == environment.sets.data() ? "; sets: " : ", ") + set.name;
    text += "\n";
  }
  text += "\nTeachers:\n";
  for (const TeacherKind& kind : teacher_kinds())
    text += padded(std::string("  ") + kind.traits->name, 16) + kind.summary + "\n";
  return text;
}

}  // namespace

std::string help(const std::string& topic) {
  if (std::set<std::string>{"", "train", "compare", "collect", "export", "inspect"}.count(topic) >
      0)
    return overview();
  if (topic == "meta-train" || topic == "fit") {
    return std::string(kUsage) + "\nMeta-training, with its defaults:\n" +
           describe(Settings::of(MetaConfig()));
  }
  if (topic == "learner") {
    return "The learner, with the library's defaults. Each environment has its own.\n" +
           padded("  --hidden 64,64", 34) + "widths of the hidden layers\n" +
           describe(Settings::of(PpoShape())) + describe(Settings::of(PpoConfig()));
  }
  const TeacherKind& kind = teacher_kind(topic);
  const int capacity = kind.traits->default_capacity;
  return topic + ": " + kind.summary + ".\n" + describe(settings_of(kind)) +
         (capacity > 0 ? padded("  --capacity " + std::to_string(capacity), 34) +
                             "size of its history, buffer or model\n"
                       : "");
}

}  // namespace rung::lab
