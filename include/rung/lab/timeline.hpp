// What lifetimes did over time, in a form that does not grow with their length: curves, and heat
// maps of where in the task space their episodes were. Live runs and logs give the same.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "rung/lab/statistics.hpp"
#include "rung/train/record.hpp"

namespace rung::lab {

// Time is cut into this many equal parts.
inline constexpr int kTimePoints = 50;

// One way of sorting tasks into bands: by their number, or by one dimension of their context.
struct TaskAxis {
  static constexpr int kByNumber = -1;
  static constexpr int kMostBands = 24;

  std::string name;
  int dim = kByNumber;
  int bands = 1;
  double low = 0.0;                       // Of the first band.
  double high = 1.0;                      // Of the last one; by number, the count of tasks.
  std::vector<std::string> band_names{};  // If each band is one task.
  std::optional<double> target{};         // Its place between `low` and `high`.

  int band_of(const Task& task) const;
  // Of the axis. Bands of numbered tasks can differ by one task.
  double even_share(int band) const;
};

// One axis for discrete tasks, and otherwise one for each dimension. Missing names are made up.
std::vector<TaskAxis> task_axes(const TaskSpace& space, const std::optional<Task>& target = {},
                                const std::vector<std::string>& dimension_names = {},
                                const std::vector<std::string>& task_names = {});

struct Timeline {
  std::string unit;  // "episodes" or "steps"
  double length = 0.0;
  std::vector<TaskAxis> axes{};
};

struct Tally {
  double episodes = 0.0;
  double successes = 0.0;
  double total_return = 0.0;

  Tally& operator+=(const Tally& other);
};

// For each point in time, a tally for each band of one axis.
using HeatMap = std::vector<std::vector<Tally>>;

// By name, each with a value for every point in time. A value is NaN where there was nothing to
// see.
using Curves = std::map<std::string, Values>;

// Turns one lifetime's events into its curves and heat maps.
class Tracer final : public Recorder {
 public:
  // The timeline must outlive it.
  explicit Tracer(const Timeline& timeline);

  // Both count towards the present point in time, whose value is the mean of what was noted.
  Status add(const Event& event) override;
  void note(const std::string& curve, double value);
  // Moves on to a later point.
  void move_to(int point) { point_ = std::min(point, kTimePoints - 1); }

  // With "solved", "training return", "training success", and the "share of" each band.
  Curves curves() const;
  const std::vector<HeatMap>& maps() const { return maps_; }

 private:
  struct Sum {
    double total = 0.0;
    double count = 0.0;
  };

  const Timeline& timeline_;
  int point_ = 0;
  int solved_at_ = kTimePoints;
  std::vector<Tally> episodes_;
  std::vector<HeatMap> maps_;
  std::map<std::string, std::vector<Sum>> noted_;
};

}  // namespace rung::lab
