#include "rung/lab/command.hpp"

#include <algorithm>
#include <csignal>
#include <new>

#include "../experiment/names.hpp"
#include "commands.hpp"
#include "rung/core/version.hpp"
#include "rung/host/text.hpp"
#include "rung/lab/terminal.hpp"

namespace rung::lab {
namespace {

void run(const std::string& program, const std::vector<std::string>& arguments,
         const Environments& environments) {
  const std::map<std::string, void (*)(Flags&, const Environments&)> commands{
      {"train", train_command},     {"compare", compare_command},
      {"collect", collect_command}, {"meta-train", meta_train_command},
      {"fit", fit_command},         {"export", export_command},
      {"inspect", inspect_command}, {"report", report_command},
      {"play", play_command}};
  const auto show_help = [&](const std::string& topic) {
    print(help(program, topic, environments));
  };
  if (arguments.empty())
    throw UsageError("a command is required\n\n" + help(program, "", environments));
  const std::string& name = arguments[0];
  const auto has = [&](const char* flag) {
    return std::count(arguments.begin(), arguments.end(), flag) > 0;
  };
  if (name == "--version") return print(std::string("rung ") + kVersion + "\n");
  if (name == "help") return show_help(arguments.size() > 1 ? arguments[1] : "");
  if (has("--help") || has("-h")) return show_help(commands.count(name) > 0 ? name : "");

  const auto command = named("command", name, commands);
  Flags flags({arguments.begin() + 1, arguments.end()});
  command(flags, environments);
}

}  // namespace

int main(int argc, const char* const* argv, const std::vector<Environment>& environments) {
  // A limit on file sizes then fails a write, like a full disk, instead of ending the program.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    const std::string program = argc > 0 ? host::split(argv[0], "/").back() : "rung";
    start_terminal(program);
    run(program, {argv + std::min(argc, 1), argv + argc}, environments);
    return 0;
  } catch (const UsageError& error) {
    remark(error.what());
    return 2;
  } catch (const std::bad_alloc&) {
    remark("there is not enough memory for these files and settings");
  } catch (const std::exception& error) {
    remark(error.what());
  }
  return 1;
}

}  // namespace rung::lab
