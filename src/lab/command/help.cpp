#include "../experiment/names.hpp"
#include "commands.hpp"
#include "rung/host/meta_training.hpp"
#include "rung/host/text.hpp"
#include "rung/lab/table.hpp"

namespace rung::lab {
namespace {

// An @ stands for the program's name.
constexpr const char* kUsage = R"(rung chooses the task that a reinforcement learner practises next.

Train one learner:
  @ train --env E [--teacher T] [--seed N] [--log FILE.csv] [--checkpoint FILE [--resume]]
Run several teachers on the same seeds:
  @ compare --env E --teachers T1,T2,... [--seeds N] [--first-seed N] [--stop-when-solved]
      [--report FILE.html] [--plot FILE.svg] [--curves FILE.csv] [--runs FILE.csv]
Make the same table and page from logs, rung's or another trainer's:
  @ report LOG.csv... --out FILE.html
Watch one episode of a checkpoint's policy:
  @ play FILE [--task TASK] [--seed N] [--out FILE.svg]
Make a teacher's model for one environment, from new training runs or from logged ones:
  @ meta-train --env E --out MODEL [--teacher T] [--lifetimes N] [--checkpoint FILE [--resume]]
  @ collect --env E --out LOG.csv [--teacher T] [--lifetimes N] [--first-seed N] [--resume]
  @ fit LOG.csv... --out MODEL [--teacher T]
Write a model or a policy as a C++ header, or say what its file holds:
  @ export FILE --out FILE.hpp [--name IDENTIFIER]
  @ inspect FILE

A lifetime is one learner's whole training run. These flags change it:
  --episodes N or --steps N   its budget
  --target TASK               the task to aim at and to be measured on
  --instances SET_OR_FILE     the tasks to train on; --test-instances, those to be measured on
  --solved-score X            the score that counts as solved
  --model FILE                the teacher's model; "general" is the one for any environment
Each setting is a flag too. In a list of teachers, one can follow a name: bandit:estimate=window.
For logs that do not say so themselves, report and fit take:
  --task-columns A,B,...      the columns that hold the task
  --target TASK               what the lifetimes aimed at
  --solved-success-rate X     solved once the last 20 episodes on the target succeed this often;
                              or --solved-return X; --solved-window N changes the 20
--threads N limits the cores, and --json prints the result as JSON.

Settings: @ help learner, @ help meta-train, @ help TEACHER.
)";

std::string usage(const std::string& program, const Environments& environments) {
  std::string text = host::join(host::split(kUsage, "@"), program);
  const std::string_view choice = " --env E";
  for (std::size_t place = 0; environments.size() == 1; text.erase(place, choice.size())) {
    place = text.find(choice);
    if (place == std::string::npos) break;
  }
  return text;
}

std::string as_flag(const Setting& setting, const Numbers& value) {
  std::vector<std::string> numbers;
  for (const float number : value) numbers.push_back(host::shortest(number));
  return flag_name(setting.name) + " " +
         (setting.choices != nullptr && !value.empty()
              ? host::split(setting.choices, "|")[static_cast<int>(value[0])]
              : host::join(numbers, ","));
}

Table& describe(const Settings& settings, Table& table) {
  for (const auto& [setting, value] : settings.entries) {
    table.rows.push_back(
        {"", as_flag(setting, value),
         setting.help + (setting.choices != nullptr ? std::string(": ") + setting.choices : "")});
  }
  return table;
}

// Those of every environment, the library's first.
std::vector<const TeacherKind*> teachers_of(const Environments& environments) {
  std::vector<const TeacherKind*> all;
  std::set<std::string> names;
  for (const Environment& environment : environments) {
    for (const TeacherKind* kind : environment.all_teachers()) {
      if (names.insert(kind->traits->name).second) all.push_back(kind);
    }
  }
  return all;
}

std::string overview(const Environments& environments) {
  Table places;
  for (const Environment& environment : environments) {
    std::string about = environment.summary;
    for (const InstanceSet& set : environment.sets)
      about += (&set != environment.sets.data() ? ", "
                : about.empty()                 ? "sets: "
                                                : "; sets: ") +
               set.name;
    places.rows.push_back({"", environment.name, about});
  }
  Table teachers;
  for (const TeacherKind* kind : teachers_of(environments))
    teachers.rows.push_back({"", kind->traits->name, kind->summary});
  return "\nEnvironments:\n" + places.text() + "\nTeachers:\n" + teachers.text();
}

// What the environments tell this teacher in place of its defaults.
std::string environments_settings(const TeacherKind& kind, const Environments& environments) {
  const Settings settings = Settings::of(kind);
  Table table;
  for (const Environment& environment : environments) {
    const auto own = environment.teacher_settings.find(kind.traits->name);
    if (own == environment.teacher_settings.end()) continue;
    std::vector<std::string> flags;
    for (const NamedValue& named : own->second) {
      for (const auto& entry : settings.entries) {
        if (std::string_view(named.name) == entry.first.name && !named.value.empty())
          flags.push_back(as_flag(entry.first, named.value));
      }
    }
    table.rows.push_back({"", environment.name, host::join(flags, " ")});
  }
  if (table.rows.empty()) return "";
  return "\nSome environments have their own. Giving one yourself also drops those after it.\n" +
         table.text();
}

std::string teacher_help(const std::string& name, const Environments& environments) {
  std::map<std::string, const TeacherKind*> all;
  for (const TeacherKind* kind : teachers_of(environments)) all[kind->traits->name] = kind;
  const TeacherKind& kind = *named("teacher", name, all);
  Table table;
  describe(Settings::of(kind), table);
  if (const int capacity = kind.traits->default_capacity; capacity > 0) {
    table.rows.push_back(
        {"", "--capacity " + std::to_string(capacity), "size of its history, buffer or model"});
  }
  return name + ": " + kind.summary + ".\n" + table.text() +
         environments_settings(kind, environments);
}

std::string method_help(const std::string& command, MetaUse use) {
  std::string text;
  for (const std::string& teacher : host::meta_teachers()) {
    Table table;
    text.append("\nThe settings of ").append(command).append(" --teacher ").append(teacher);
    text += ", with their defaults:\n" +
            describe(Settings::of(host::meta_config(teacher, use)), table).text();
  }
  return text;
}

std::string learner_help(const Environments& environments) {
  const bool one = environments.size() == 1;
  const Problem problem = one ? environments[0].problem : Problem();
  std::vector<std::string> widths;
  for (const int width : Span(problem.shape.hidden.of.data(), problem.shape.hidden.count))
    widths.push_back(std::to_string(width));
  Table table{{}, {{"", "--hidden " + host::join(widths, ","), "widths of the hidden layers"}}};
  describe(Settings::of(problem.shape), table);
  describe(Settings::of(problem.learner), table);
  return (one ? "The learner, with " + environments[0].name + "'s settings.\n"
              : "The learner, with the library's defaults. Each environment has its own.\n") +
         table.text();
}

}  // namespace

std::string help(const std::string& program, const std::string& topic,
                 const Environments& environments) {
  const std::set<std::string> general{"",     "train",  "compare", "report",
                                      "play", "export", "inspect"};
  if (general.count(topic) > 0) return usage(program, environments) + overview(environments);
  const std::map<std::string, MetaUse> uses{
      {"meta-train", MetaUse::meta_train}, {"collect", MetaUse::collect}, {"fit", MetaUse::fit}};
  if (uses.count(topic) > 0)
    return usage(program, environments) + method_help(topic, uses.at(topic));
  return topic == "learner" ? learner_help(environments) : teacher_help(topic, environments);
}

}  // namespace rung::lab
