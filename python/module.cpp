#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "images.h"
#include "tables.h"

namespace lyco::python {
namespace {

using namespace nb::literals;
using api::Camera;
using api::Options;
using Path = std::filesystem::path;

auto without_gil(const auto& work) {
  const nb::gil_scoped_release released;
  return work();
}

/// A default `Settings` with the fields that `given` names.
template <typename Settings>
Settings with_fields(const nb::kwargs& given) {
  const nb::object settings = nb::cast(Settings());
  for (const auto [name, value] : given) {
    const auto refuse = [&](const char* problem) {
      throw nb::type_error(nb::str(problem).format(name, value).c_str());
    };
    if (!nb::hasattr(settings, name)) refuse("there is no option {0!r}");
    try {
      nb::setattr(settings, name, value);
    } catch (const nb::python_error&) {
      refuse("{0} cannot be {1!r}");
    }
  }
  return nb::cast<Settings>(settings);
}

Options options_of(const Path& model, const nb::kwargs& given) {
  auto options = with_fields<Options>(given);
  options.model = model;
  return options;
}

void bind_settings(nb::module_& module) {
  nb::class_<Options>(module, "_Options")
      .def_rw("min_score", &Options::min_score, nb::arg().none())
      .def_rw("size", &Options::size, nb::arg().none())
      .def_rw("max_detections", &Options::max_detections, nb::arg().none())
      .def_rw("tiles", &Options::tiles, nb::arg().none())
      .def_rw("ripe_by", &Options::ripe_by, nb::arg().none())
      .def_rw("precision", &Options::precision)
      .def_rw("device", &Options::device)
      .def_rw("cores", &Options::cores);

  nb::class_<Camera>(module, "Camera", "A [[camera]] of rig.toml; give its fields by name.")
      .def("__init__",
           [](Camera* self, const nb::kwargs& fields) {
             new (self) Camera(with_fields<Camera>(fields));
           })
      .def_rw("name", &Camera::name)
      .def_rw("width", &Camera::width)
      .def_rw("height", &Camera::height)
      .def_rw("fx", &Camera::fx)
      .def_rw("fy", &Camera::fy)
      .def_rw("cx", &Camera::cx)
      .def_rw("cy", &Camera::cy)
      .def_rw("position_mm", &Camera::position_mm)
      .def_rw("yaw_deg", &Camera::yaw_deg)
      .def_rw("pitch_deg", &Camera::pitch_deg)
      .def_rw("roll_deg", &Camera::roll_deg)
      .def_rw("depth_unit_mm", &Camera::depth_unit_mm)
      .def_rw("foreground_mm", &Camera::foreground_mm, nb::arg().none())
      .def_rw("foreground_intensity", &Camera::foreground_intensity, nb::arg().none());

  module.def(
      "read_rig",
      [](const Path& path) {
        nb::dict by_name;
        for (const Camera& camera : api::read_rig(path))
          by_name[camera.name.c_str()] = nb::cast(camera, nb::rv_policy::copy);
        return by_name;
      },
      "path"_a, "The cameras of a rig.toml, by name.");
}

/// Hands a frame's arrays to `look` as Images.
nb::dict fruit_in(nb::handle colour, nb::handle depth, bool bgr, const auto& look) {
  const HeldImage held_colour = HeldImage::colour(colour, bgr);
  const HeldImage held_depth = HeldImage::depth(depth);
  return table_of(without_gil([&] { return look(held_colour.image(), held_depth.image()); }));
}

void bind_frames(nb::module_& module) {
  nb::class_<api::Detector>(module, "Detector",
                            "Finds the fruit in frames, for any number of threads at once.")
      .def(
          "__init__",
          [](api::Detector* self, const Path& model, const nb::kwargs& options) {
            new (self) api::Detector(options_of(model, options));
          },
          "model"_a = Options().model, "options"_a)
      .def(
          "detect",
          [](const api::Detector& self, nb::handle colour, nb::handle depth,
             const std::optional<Camera>& camera, bool bgr) {
            return fruit_in(colour, depth, bgr, [&](const auto&... images) {
              return self.detect(images..., camera.value_or(Camera()));
            });
          },
          "colour"_a, "depth"_a = nb::none(), "camera"_a = nb::none(), nb::kw_only(),
          "bgr"_a = false, "The frame's fruit by falling score, as a dictionary of columns.");

  nb::class_<api::Survey>(module, "Survey", "Counts each fruit once, as the frames come.")
      .def(nb::init<const api::Detector&>(), "detector"_a)
      .def(
          "add",
          [](api::Survey& self, nb::handle colour, nb::handle depth,
             const std::optional<Camera>& camera, nb::handle row, double position_mm,
             const std::string& side, int heading, bool bgr) {
            const api::Place place{nb::str(row).c_str(), position_mm, side, heading};
            return fruit_in(colour, depth, bgr, [&](const auto&... images) {
              return self.add(place, images..., camera.value_or(Camera()));
            });
          },
          "colour"_a, "depth"_a = nb::none(), "camera"_a = nb::none(), nb::kw_only(), "row"_a,
          "position_mm"_a, "side"_a = "", "heading"_a = 1, "bgr"_a = false,
          "Takes the next frame, and returns its fruit.")
      .def(
          "fruit",
          [](const api::Survey& self) {
            return table_of(without_gil([&] { return self.fruit(); }));
          },
          "The fruit counted so far, as a dictionary of columns.");
}

/// Runs a command, and passes its warnings on as Python's.
nb::dict outcome_of(const auto& command) {
  const api::Outcome outcome = without_gil(command);
  for (const std::string& warning : outcome.warnings)
    nb::module_::import_("warnings").attr("warn")(warning);
  nb::dict totals;
  totals["images"] = outcome.images;
  totals["failed"] = outcome.failed;
  totals["fruit"] = outcome.fruit;
  totals["plots_without_count"] = outcome.plots_without_count;
  return totals;
}

void bind_files(nb::module_& module) {
  using MaybePath = std::optional<Path>;
  module.def(
      "detect_files",
      [](nb::handle inputs, const Path& out, const MaybePath& depth, const MaybePath& rig,
         const std::string& camera, const Path& model, const nb::kwargs& given) {
        std::vector<Path> paths(1);
        if (!nb::try_cast(inputs, paths[0]) && !nb::try_cast(inputs, paths))
          throw nb::type_error("inputs must be a path, or a list of paths");
        const Options options = options_of(model, given);
        return outcome_of([&] {
          return api::detect_files({paths.begin(), paths.end()}, out, depth.value_or(""),
                                   rig.value_or(""), camera, options);
        });
      },
      "inputs"_a, "out"_a, "depth"_a = nb::none(), "rig"_a = nb::none(), "camera"_a = "",
      "model"_a = Options().model, "options"_a,
      "`lyco detect`: writes its files into `out`, and returns the totals.");
  module.def(
      "survey_run",
      [](const Path& run, const Path& out, const MaybePath& plots, const MaybePath& rig,
         const Path& model, const nb::kwargs& given) {
        const Options options = options_of(model, given);
        return outcome_of([&] {
          return api::survey_run(run, out, plots.value_or(""), rig.value_or(""), options);
        });
      },
      "run"_a, "out"_a, "plots"_a = nb::none(), "rig"_a = nb::none(), "model"_a = Options().model,
      "options"_a, "`lyco survey`: writes its files into `out`, and returns the totals.");
}

}  // namespace
}  // namespace lyco::python

NB_MODULE(_lyco, module) {
  module.attr("__version__") = lyco::api::version();
  lyco::python::bind_settings(module);
  lyco::python::bind_frames(module);
  lyco::python::bind_files(module);
}
