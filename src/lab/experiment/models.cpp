// Which model each of an experiment's teachers gets.
#include "names.hpp"
#include "rung/host/text.hpp"
#include "rung/lab/experiment.hpp"
#include "rung/lab/settings.hpp"

namespace rung::lab {
namespace {

// A teacher that starts without a model uses its general one.
bool has_general_model(const TeacherKind& kind, const Problem& problem) {
  host::TeacherChoice choice{kind.traits->name};
  choice.kind = &kind;
  try {
    host::HeapTeacher(choice, problem.space, problem.target, 0, problem.region);
  } catch (const host::Error&) {
    return false;
  }
  return true;
}

std::string made_for(const Model& model) { return model.shape.teacher(); }

}  // namespace

void Experiment::choose_models() {
  const bool shared_is_file = !changes_.model.empty() && changes_.model != kGeneralModel;
  const auto shared = shared_is_file ? load_model(changes_.model, "") : nullptr;
  std::vector<std::string> unsuited;
  bool shared_used = changes_.model.empty();
  for (const Entrant& entrant : entrants_) {
    const TeacherKind& kind = named_teacher(environment_, entrant.teacher);
    std::shared_ptr<const LoadedModel>& model = models_.emplace_back();
    if (!kind.takes_model) {
      if (!entrant.model.empty()) throw UsageError(entrant.teacher + " takes no model");
      unsuited.push_back(entrant.teacher);
      continue;
    }
    const bool has_general = has_general_model(kind, setup(0, kind.traits->spaces).problem);
    const bool shared_suits = shared ? made_for(shared->model) == entrant.teacher : has_general;
    shared_used |= shared_suits;
    if (!shared_suits) unsuited.push_back(entrant.teacher);
    const std::string& name =
        entrant.model.empty() && shared_suits ? changes_.model : entrant.model;
    if (name.empty() ? environment_.models.count(entrant.teacher) > 0 : name != kGeneralModel) {
      model = shared && name == changes_.model ? shared : load_model(name, entrant.teacher);
      if (made_for(model->model) == entrant.teacher) continue;
      throw host::Error(name + " was made for the teacher " + made_for(model->model) +
                        ", not for " + entrant.teacher);
    }
    if (!has_general && !entrant.adjust && (shared_suits || !shared)) {
      throw UsageError(entrant.teacher + " has no " +
                       (name.empty() ? "model for " + environment_.name : "general model") +
                       ": make one with meta-train, and give it as --model");
    }
  }
  if (shared_used) return;
  const std::string others = host::join(unsuited, " or ");
  if (!shared) throw UsageError("there is no general model for " + others);
  throw host::Error(changes_.model + " was made for the teacher " + made_for(shared->model) +
                    ", not for " + others);
}

// An empty name is the environment's own model for the teacher.
std::shared_ptr<const Experiment::LoadedModel> Experiment::load_model(
    const std::string& name, const std::string& teacher) const {
  const std::string shown = name.empty() ? environment_.name + "'s own model" : name;
  const auto loaded = std::make_shared<LoadedModel>();
  const host::Stored& file = loaded->file =
      name.empty() ? host::decode(shown, environment_.models.at(teacher)) : host::read_stored(name);
  if (!file.model_shape) throw host::Error(shown + " is a training checkpoint, not a model");
  if (file.environment[0] != 0 && file.environment != host::to_name(environment_.name)) {
    throw host::Error(shown + " was made for the environment " +
                      host::quote(host::to_text(file.environment)) + ", not for " +
                      environment_.name);
  }
  loaded->model = file.model();
  return loaded;
}

}  // namespace rung::lab
