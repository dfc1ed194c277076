#include <algorithm>
#include <csignal>
#include <new>

#include "commands.hpp"
#include "rung/core/version.hpp"
#include "rung/host/text.hpp"
#include "rung/lab/terminal.hpp"

namespace rung::lab {
namespace {

void run(const std::vector<std::string>& arguments) {
  const std::map<std::string, void (*)(Flags&)> commands{
      {"train", train}, {"compare", compare},    {"meta-train", meta_train}, {"collect", collect},
      {"fit", fit},     {"export", export_file}, {"inspect", inspect}};
  if (arguments.empty()) throw UsageError("a command is required\n\n" + help(""));
  const std::string& name = arguments[0];
  const auto has = [&](const char* flag) {
    return std::count(arguments.begin(), arguments.end(), flag) > 0;
  };
  if (name == "--version") return print(std::string("rung ") + kVersion + "\n");
  if (name == "help") return print(help(arguments.size() > 1 ? arguments[1] : ""));
  if (has("--help") || has("-h")) return print(help(commands.count(name) > 0 ? name : ""));

  const auto command = commands.find(name);
  if (command == commands.end()) {
    std::set<std::string> known;
    for (const auto& entry : commands) known.insert(entry.first);
    const std::string hint = suggestion(name, known);
    throw UsageError("there is no command " + host::quote(name) +
                     (hint.empty() ? "; see rung help" : hint));
  }
  Flags flags({arguments.begin() + 1, arguments.end()});
  command->second(flags);
}

}  // namespace
}  // namespace rung::lab

int main(int argc, char** argv) {
  // A limit on file sizes then fails a write, like a full disk, instead of ending the program.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    rung::lab::run({argv + 1, argv + argc});
    return 0;
  } catch (const rung::lab::UsageError& error) {
    rung::lab::remark(error.what());
    return 2;
  } catch (const std::bad_alloc&) {
    rung::lab::remark("there is not enough memory for these files and settings");
  } catch (const std::exception& error) {
    rung::lab::remark(error.what());
  }
  return 1;
}
