#include <fmt/format.h>

#include <regex>

#include "lyco/cli/commands.h"
#include "lyco/core/text.h"
#include "lyco/report/text_table.h"
#include "lyco/simulate/simulate.h"

namespace lyco {
namespace {

struct Sums {
  int count = 0;
  int ripe = 0;
  double kg = 0;
  double ripe_kg = 0;

  void add(const sim::TrueFruit& fruit) {
    ++count;
    kg += fruit.weight_g() / 1000;
    if (!fruit.ripe()) return;
    ++ripe;
    ripe_kg += fruit.weight_g() / 1000;
  }
  std::vector<std::string> after(std::vector<std::string> cells) const {
    cells.insert(cells.end(),
                 {std::to_string(count), std::to_string(ripe), std::to_string(count - ripe),
                  format_figure(kg, 2), format_figure(ripe_kg, 2)});
    return cells;
  }
};

TextTable truth_table(const sim::Simulated& made) {
  std::vector<Sums> by_plot(made.plots.size());
  Sums total;
  for (const sim::TrueFruit& fruit : made.visible) {
    by_plot[fruit.plot].add(fruit);
    total.add(fruit);
  }
  TextTable table{"The truth, of the fruit that are visible",
                  {"plot", "row", "genotype", "count", "ripe", "unripe", "kg", "ripe kg"}};
  for (std::size_t i = 0; const sim::TruePlot& plot : made.plots) {
    table.rows.push_back(
        by_plot[i++].after({plot.name, std::to_string(plot.row), plot.genotype.name}));
  }
  if (made.plots.size() > 1) table.rows.push_back(total.after({"total", "", ""}));
  return table;
}

Exit run_simulation(const sim::SimulateOptions& options, Progress& progress) {
  const sim::Simulated made = sim::simulate(options, progress);
  fmt::print("{}\n{} visible fruit in {}\nRun: {}\n", format_table(truth_table(made)),
             made.visible.size(), counted(made.pictures, "picture"), options.out.string());
  return Exit::kDone;
}

template <typename Number>
void add_number(CLI::App& command, const char* name, const char* unit, Number& target, double low,
                double high, const char* help) {
  command.add_option(name, target, help)
      ->check(between(low, high))
      ->capture_default_str()
      ->type_name(unit);
}

void add_drive_options(CLI::App& command, sim::DriveOptions& drive) {
  using sim::Faces;
  add_number(command, "--step", "MM", drive.step_mm, 5, 2000, "The way between two pictures");
  add_choice(command, "--faces", drive.faces,
             {{"right", Faces::kRight}, {"both", Faces::kBoth}, {"alternate", Faces::kAlternate}},
             "Which faces of the rows to drive past");
  add_number(command, "--waits", "N", drive.waits, 0, 100, "How often each pass stands still");
  add_number(command, "--reversals", "N", drive.reversals, 0, 100, "How often each pass backs up");
  add_number(command, "--slip", "X", drive.slip, 0, 0.2,
             "The share of the reported way that is lost to slipping wheels");
  add_number(command, "--position-noise", "MM", drive.position_noise_mm, 0, 1000,
             "The standard deviation of the reported positions");
  add_number(command, "--sway", "DEG", drive.sway_deg, 0, 2,
             "The standard deviation of the mast's lean");
  command
      .add_option("--drop-camera", drive.dropped_camera,
                  "This camera fails in the middle third of each pass")
      ->type_name("NAME");
  add_number(command, "--passes", "N", drive.passes, 1, 100, "How often each face is passed");
  add_number(command, "--zero-shift", "MM", drive.zero_shift_mm, -10'000, 10'000,
             "How far the reported zero moves with each later pass");
}

cv::Size parse_video_size(const std::string& text) {
  std::smatch sides;
  if (!std::regex_match(text, sides,
                        std::regex("([1-9][0-9]{0,2}[02468])x([1-9][0-9]{0,2}[02468])"))) {
    throw CLI::ValidationError("--size", "must be two even numbers, such as 1920x1080");
  }
  return {std::stoi(sides[1]), std::stoi(sides[2])};
}

void add_video_options(CLI::App& command, sim::HandOptions& hand, sim::PhoneOptions& phone) {
  using sim::Walk;
  command.option_defaults()->group("With --format video");
  add_choice(command, "--walk", hand.walk,
             {{"along", Walk::kAlong},
              {"back", Walk::kBack},
              {"sweep", Walk::kSweep},
              {"turn", Walk::kTurn}},
             "Along the row, there and back, up and down the plants, or turning from side to side");
  add_number(command, "--distance", "MM", hand.distance_mm, 250, 3000, "From the plants' stems");
  add_number(command, "--yaw", "DEG", phone.yaw_deg, -60, 60, "Turned to the left");
  add_number(command, "--pitch", "DEG", phone.pitch_deg, -60, 60, "Tilted up");
  add_number(command, "--roll", "DEG", phone.roll_deg, -180, 180, "90 lays the camera on its side");
  add_number(command, "--fps", "N", hand.frames_per_s, 1, 240, "Frames per second");
  command
      .add_option_function<std::string>(
          "--size", [&phone](const std::string& text) { phone.size = parse_video_size(text); },
          "Of the video, in pixels")
      ->type_name("WxH");
  command.add_option("--fov", phone.fov_deg, "The field of view across the picture's width")
      ->check(between(10, 135))
      ->type_name("DEG");
  add_number(command, "--barrel", "K1", phone.barrel, -1, 1,
             "Lens distortion; a barrel is negative");
  command.add_flag("--fisheye", phone.fisheye, "An action camera's lens")->excludes("--barrel");
  command.add_flag("--rolling-shutter", phone.rolling_shutter, "Read the sensor line by line");
  command.add_flag("--blur", phone.blur, "Add motion blur");
}

}  // namespace

void add_simulate_command(Program& program) {
  using sim::RunFormat;
  const auto options = std::make_shared<sim::SimulateOptions>();
  CLI::App& command = program.add_command(
      program.root(), "simulate", "Render a drive along tomato rows whose fruit are known",
      "lyco simulate --out run --length 4 --seed 7",
      [options](Progress& progress) { return run_simulation(*options, progress); });
  command.add_option("--out", options->out, "Folder for the run and its truth")
      ->required()
      ->type_name("DIR");
  sim::GreenhouseOptions& greenhouse = options->greenhouse;
  add_number(command, "--seed", "N", greenhouse.seed, 0, 4e9, "The same seed gives the same run");
  add_number(command, "--rows", "N", greenhouse.rows, 1, 1000, "How many rows there are");
  add_number(command, "--length", "M", greenhouse.length_m, 0.3, sim::kMaxGreenhouseM,
             "Of each row");
  add_number(command, "--plot-length", "M", greenhouse.plot_length_m, 0.3, sim::kMaxGreenhouseM,
             "Of each plot, roughly");
  command.add_option("--rig", options->rig, "paper, overlapping, or a rig.toml")
      ->capture_default_str()
      ->type_name("NAME|FILE");
  command.add_option("--cameras", options->cameras, "Use only these of the rig's cameras")
      ->delimiter(',')
      ->type_name("NAME,...");
  add_choice(
      command, "--format", options->format,
      {{"frames", RunFormat::kFrames}, {"paper", RunFormat::kPaper}, {"video", RunFormat::kVideo}},
      "With frames.csv, with places in the files' names, or a hand-held camera's videos");
  add_drive_options(command, options->drive);
  add_number(command, "--missed", "X", options->faults.missed, 0, 1,
             "The share of the true masks that truth/detections.json lacks");
  add_number(command, "--false-rate", "X", options->faults.false_rate, 0, 1,
             "Its false detections for each true mask");
  add_number(command, "--mount-error", "DEG", options->mount_error_deg, 0, 20,
             "How far each camera may hang off the rig's angles");
  add_number(command, "--wind", "MM", greenhouse.wind_mm, 0, 100, "How far the plants sway");
  command.add_flag("--single-row", greenhouse.single_row, "Both faces show the same plants");
  command.add_flag("--markers", greenhouse.markers, "Hang a marker at each edge of each plot");
  command
      .add_option("--hidden-markers", greenhouse.hidden_markers,
                  "The share of them that cannot be seen")
      ->check(between(0, 1))
      ->needs("--markers")
      ->type_name("X");
  command.add_flag("--daylight", options->daylight, "Sun and sky, and no flash");
  add_video_options(command, options->hand, options->phone);
}

}  // namespace lyco
