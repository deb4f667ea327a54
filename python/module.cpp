#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <ranges>

#include "images.h"
#include "lyco/api/in_memory.h"
#include "lyco/core/error.h"
#include "lyco/core/version.h"
#include "lyco/io/rig_file.h"
#include "lyco/pipeline/options.h"
#include "lyco/report/survey_tables.h"
#include "lyco/run/detect.h"
#include "lyco/run/survey.h"
#include "settings.h"
#include "tables.h"

namespace lyco::python {
namespace {

using namespace nb::literals;
using MaybePath = std::optional<fs::path>;

auto without_gil(const auto& work) {
  const nb::gil_scoped_release released;
  return work();
}

void raise_warnings(const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings)
    nb::module_::import_("warnings").attr("warn")(warning);
}

/// Lets Ctrl-C stop a command that runs without the GIL.
struct InterruptibleProgress : CollectedWarnings {
  void advance(double /*fraction*/, const std::string& /*status*/) override {
    const nb::gil_scoped_acquire held;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
  }
};

void bind_camera(nb::module_& module) {
  nb::class_<Camera> camera(module, "Camera", "A [[camera]] of rig.toml; give its fields by name.");
  camera.def("__init__", [](Camera* self, const nb::kwargs& fields) {
    assign_all(fields, {fields_of(*new (self) Camera())});
  });
  Camera any;
  for (std::size_t i = 0; const Field& field : fields_of(any)) {
    camera.def_prop_rw(
        field.name, [i](Camera& self) { return to_python(fields_of(self)[i]); },
        [i](Camera& self, nb::handle value) { assign(fields_of(self)[i], value); },
        nb::for_setter(nb::arg("value").none()));
    ++i;
  }
  module.def(
      "read_rig",
      [](const fs::path& path) {
        nb::dict by_name;
        for (const Camera& one : read_rig(path).cameras)
          by_name[one.name.c_str()] = nb::cast(one, nb::rv_policy::copy);
        return by_name;
      },
      "path"_a, "The cameras of a rig.toml, by name.");
}

/// Hands a frame's arrays to `find` as Images.
std::vector<Detection> detections_in(nb::handle colour, nb::handle depth, bool bgr,
                                     const auto& find) {
  const HeldImage held_colour = HeldImage::colour(colour, bgr);
  const HeldImage held_depth = HeldImage::depth(depth);
  FrameResult result = without_gil([&] { return find(held_colour.image(), held_depth.image()); });
  if (is_unfit(result.depth_fit))
    raise_warnings({"The depth was not used: " + fault_of(result.depth_fit).message() + "."});
  return std::move(result.detections);
}

void bind_detector(nb::module_& module) {
  nb::class_<FrameAnalyzer>(module, "Detector",
                            "Finds the fruit in frames, for any number of threads at once.")
      .def(
          "__init__",
          [](FrameAnalyzer* self, const fs::path& model, const nb::kwargs& keywords) {
            DetectorOptions options{.model = model};
            assign_all(keywords, {fields_of(options)});
            CollectedWarnings warnings;
            FrameAnalyzer analyzer = analyzer_for_memory(options, warnings);
            raise_warnings(warnings.all);
            new (self) FrameAnalyzer(std::move(analyzer));
          },
          "model"_a = DetectorOptions().model, "options"_a)
      .def(
          "detect",
          [](const FrameAnalyzer& self, nb::handle colour, nb::handle depth,
             const std::optional<Camera>& camera, bool bgr) {
            const auto find = [&](const auto&... images) {
              return analyze_images(self, {.camera = camera.value_or(Camera())}, images...,
                                    Task::kDetect);
            };
            return to_python(detections_in(colour, depth, bgr, find), self.info().classes);
          },
          "colour"_a, "depth"_a = nb::none(), "camera"_a = nb::none(), nb::kw_only(),
          "bgr"_a = false, "The frame's fruit by falling score, as a dictionary of columns.");
}

SurveyResult result_of(const SharedSurvey& survey) {
  SurveyResult result = without_gil([&] { return survey.result(); });
  raise_warnings(result.warnings);
  return result;
}

using Pose = std::array<std::array<double, 4>, 4>;

Place place_of(nb::handle row, std::optional<double> position_mm, const std::string& side,
               int heading, const std::optional<Pose>& pose) {
  if (position_mm.has_value() == pose.has_value())
    throw nb::type_error("add() needs either position_mm or pose");
  Place place{nb::str(row).c_str(), position_mm.value_or(0), side, heading};
  if (pose) std::ranges::copy(std::views::join(*pose), place.pose.emplace().begin());
  return place;
}

void bind_survey(nb::module_& module) {
  nb::class_<SharedSurvey>(module, "Survey", "Counts each fruit once, as the frames come.")
      .def(
          "__init__",
          [](SharedSurvey* self, const FrameAnalyzer& detector, const nb::kwargs& keywords) {
            SurveyOptions options;
            assign_all(keywords, {fields_of(options)});
            new (self) SharedSurvey(detector, options);
          },
          "detector"_a, "options"_a)
      .def(
          "add",
          [](SharedSurvey& self, nb::handle colour, nb::handle depth,
             const std::optional<Camera>& camera, nb::handle row, std::optional<double> position_mm,
             const std::string& side, int heading, const std::optional<Pose>& pose, bool bgr) {
            const Place place = place_of(row, position_mm, side, heading, pose);
            const auto find = [&](const auto&... images) {
              return self.add(place, images..., camera.value_or(Camera()));
            };
            return to_python(detections_in(colour, depth, bgr, find), self.classes());
          },
          "colour"_a, "depth"_a = nb::none(), "camera"_a = nb::none(), nb::kw_only(), "row"_a,
          "position_mm"_a = nb::none(), "side"_a = "", "heading"_a = 1, "pose"_a = nb::none(),
          "bgr"_a = false, "Takes the next frame, and returns its fruit.")
      .def(
          "fruit",
          [](const SharedSurvey& self) {
            const SurveyResult result = result_of(self);
            return to_python(fruit_table(result.counted, result.sums));
          },
          "The fruit counted so far: the columns of fruit.csv.")
      .def(
          "plots",
          [](const SharedSurvey& self) {
            const SurveyResult result = result_of(self);
            return to_python(plot_table(result.counted, result.sums, self.options()));
          },
          "The sums so far: the columns of plots.csv.");
}

nb::dict totals_of(const Totals& totals, std::size_t fruit, int plots_without_count,
                   const CollectedWarnings& warnings) {
  raise_warnings(warnings.all);
  nb::dict result;
  result["images"] = totals.images;
  result["failed"] = totals.failed();
  result["fruit"] = fruit;
  result["plots_without_count"] = plots_without_count;
  return result;
}

nb::dict detect_files(nb::handle inputs, const fs::path& out, const MaybePath& depth,
                      const MaybePath& rig, const std::string& camera, const fs::path& model,
                      const nb::kwargs& keywords) {
  std::vector<fs::path> paths(1);
  if (!nb::try_cast(inputs, paths[0]) && !nb::try_cast(inputs, paths))
    throw nb::type_error("inputs must be a path, or a list of paths");
  DetectOptions options{.depth = depth.value_or(""), .rig = rig.value_or(""), .camera = camera};
  DetectorOptions detector{.model = model};
  assign_all(keywords, {fields_of(options), fields_of(detector)});
  InterruptibleProgress progress;
  const Totals totals =
      without_gil([&] { return detect(paths, out, options, detector, progress); });
  return totals_of(totals, totals.fruit, 0, progress);
}

nb::dict survey_run(const fs::path& run, const fs::path& out, const MaybePath& plots,
                    const MaybePath& rig, const fs::path& model, const nb::kwargs& keywords) {
  SurveyOptions options{.plots = plots.value_or(""), .rig = rig.value_or("")};
  DetectorOptions detector{.model = model};
  assign_all(keywords, {fields_of(options), fields_of(detector)});
  InterruptibleProgress progress;
  const SurveyResult result =
      without_gil([&] { return survey(run, out, options, detector, progress); });
  return totals_of(result.totals, result.sums.fruit_count, result.sums.without_count(), progress);
}

void bind_commands(nb::module_& module) {
  module.def("detect_files", detect_files, "inputs"_a, "out"_a, "depth"_a = nb::none(),
             "rig"_a = nb::none(), "camera"_a = "", "model"_a = DetectorOptions().model,
             "options"_a, "`lyco detect`: writes its files into `out`, and returns the totals.");
  module.def("survey_run", survey_run, "run"_a, "out"_a, "plots"_a = nb::none(),
             "rig"_a = nb::none(), "model"_a = DetectorOptions().model, "options"_a,
             "`lyco survey`: writes its files into `out`, and returns the totals.");
}

void translate_usage_error(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const UsageError& error) {
    PyErr_SetString(PyExc_ValueError, error.what());
  }
}

}  // namespace
}  // namespace lyco::python

NB_MODULE(_lyco, module) {
  module.attr("__version__") = lyco::kVersion;
  nanobind::register_exception_translator(lyco::python::translate_usage_error);
  lyco::python::bind_camera(module);
  lyco::python::bind_detector(module);
  lyco::python::bind_survey(module);
  lyco::python::bind_commands(module);
}
