#include "lyco/simulate/mesh.h"

#include <functional>
#include <numbers>

namespace lyco::sim {
namespace {

constexpr double kPi = std::numbers::pi;

/// A grid of `columns` by `rows` cells on the surface `at(u, v)`, where both run from 0 to 1.
Mesh sample_surface(Surface surface, bool solid, int columns, int rows,
                    const std::function<cv::Vec3d(double, double)>& at) {
  constexpr double kStep = 1e-3;
  Mesh mesh{surface, solid};
  for (int row = 0; row <= rows; ++row) {
    for (int column = 0; column <= columns; ++column) {
      const double u = static_cast<double>(column) / columns;
      const double v = static_cast<double>(row) / rows;
      const double inner = std::clamp(v, 2 * kStep, 1 - 2 * kStep);  // A pole has no tangents.
      const cv::Vec3d normal = (at(u + kStep, inner) - at(u - kStep, inner))
                                   .cross(at(u, inner + kStep) - at(u, inner - kStep));
      mesh.vertices.push_back({at(u, v), cv::normalize(normal), cv::Vec2d(u, v)});
      if (row == 0 || column == 0) continue;
      const int here = row * (columns + 1) + column;
      const int below = here - columns - 1;
      mesh.triangles.push_back({below - 1, below, here});
      mesh.triangles.push_back({below - 1, here, here - 1});
    }
  }
  return mesh;
}

void match_unit_sphere(Mesh& mesh) {
  double volume = 0;
  cv::Vec3d moment;
  for (const auto& [i, j, k] : mesh.triangles) {
    const cv::Vec3d a = mesh.vertices[i].position;
    const cv::Vec3d b = mesh.vertices[j].position;
    const cv::Vec3d c = mesh.vertices[k].position;
    const double cone = a.dot(b.cross(c)) / 6;
    volume += cone;
    moment += (a + b + c) * (cone / 4);
  }
  const double scale = std::cbrt(4 * kPi / 3 / volume);
  for (Vertex& vertex : mesh.vertices) {
    vertex.position = (cv::Vec3d(vertex.position) - moment / volume) * scale;
  }
}

Mesh make_fruit(Random& random) {
  const int lobes = 3 + random.index(4);
  const double ribbing = random.uniform(0.005, 0.035);
  const double taper = random.uniform(0, 0.08);
  const double bulge = random.uniform(0, 0.035);
  Mesh mesh = sample_surface(Surface::kSkin, true, 22, 13, [&](double u, double v) {
    const double around = 2 * kPi * u;
    const double up = -std::cos(kPi * v);
    const double out = std::sin(kPi * v);
    const double shoulder = out * (0.6 + 0.6 * up);
    const double radius = 1 + ribbing * shoulder * std::cos(lobes * around) +
                          bulge * out * up * std::sin(around) -
                          0.14 * std::exp(-std::pow((1 - v) / 0.13, 2));
    const double width = radius * out * (1 + taper * up);
    return cv::Vec3d(width * std::cos(around), width * std::sin(around), radius * up);
  });
  match_unit_sphere(mesh);
  return mesh;
}

Mesh make_calyx(Random& random) {
  constexpr int kSepals = 5;
  std::array<cv::Vec2d, kSepals> tips;  // How far out, and how far up.
  for (cv::Vec2d& tip : tips) tip = {random.uniform(0.55, 0.9), random.uniform(0.75, 1.2)};
  return sample_surface(Surface::kLeaf, false, 2 * kSepals, 2, [&](double u, double v) {
    const cv::Vec2d& tip = tips.at(static_cast<std::size_t>(std::abs(u) * kSepals) % kSepals);
    const double sepal = std::pow(std::sin(kPi * kSepals * u), 2);
    const double out = v * std::lerp(0.17, tip[0], sepal);
    const double up = 0.95 + sepal * (0.25 * v * (1 - v) + v * v * (tip[1] - 0.95));
    return cv::Vec3d(out * std::cos(2 * kPi * u), out * std::sin(2 * kPi * u), up);
  });
}

Mesh make_leaflet(Random& random) {
  constexpr int kRows = 12;
  const double width = random.uniform(0.22, 0.32);
  const double fold = random.uniform(-0.7, 0.5);
  const double curl = random.uniform(0.05, 0.4);
  const double twist = random.uniform(-0.6, 0.6);
  const double bend = random.uniform(-0.15, 0.15);
  Mesh mesh = sample_surface(Surface::kLeaf, false, 2, kRows, [&](double u, double v) {
    const double tooth = 0.5 + 0.5 * std::cos(kPi * kRows * v);
    const double side = 1 - 2 * u;
    const double across = side * width * std::sin(kPi * std::pow(v, 0.7)) * (0.8 + 0.2 * tooth);
    return cv::Vec3d(v + 0.15 * std::abs(across) * tooth, across + bend * v * v,
                     fold * std::abs(across) + twist * across * v - curl * v * v);
  });
  for (Vertex& vertex : mesh.vertices) {  // Crinkles.
    vertex.normal += cv::Vec3f(cv::Vec3d(random.normal(0.25), random.normal(0.25), 0));
  }
  return mesh;
}

Mesh make_tube(Surface surface) {
  return sample_surface(surface, true, 7, 1, [](double u, double v) {
    return cv::Vec3d(v, std::cos(2 * kPi * u), std::sin(2 * kPi * u));
  });
}

std::vector<Mesh> variants(Mesh (*make)(Random&)) {
  std::vector<Mesh> meshes;
  for (std::uint64_t variant = 0; variant < 16; ++variant) {
    Random random{variant};
    meshes.push_back(make(random));
  }
  return meshes;
}

}  // namespace

const Mesh& fruit_mesh(Random& random) {
  static const std::vector<Mesh> kMeshes = variants(make_fruit);
  return random.pick(kMeshes);
}

const Mesh& calyx_mesh(Random& random) {
  static const std::vector<Mesh> kMeshes = variants(make_calyx);
  return random.pick(kMeshes);
}

const Mesh& leaflet_mesh(Random& random) {
  static const std::vector<Mesh> kMeshes = variants(make_leaflet);
  return random.pick(kMeshes);
}

const Mesh& tube_mesh(Surface surface) {
  static const Mesh kStem = make_tube(Surface::kStem);
  static const Mesh kPlastic = make_tube(Surface::kPlastic);
  return surface == Surface::kStem ? kStem : kPlastic;
}

}  // namespace lyco::sim
