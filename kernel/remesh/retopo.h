// The whole retopology: any triangle soup in; sound quads and their measurements, or an error, out.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "kernel/base/progress.h"
#include "kernel/condition/condition.h"
#include "kernel/measure/quad_quality.h"
#include "kernel/measure/surface_distance.h"
#include "kernel/mesh/mesh.h"
#include "kernel/remesh/drawing.h"
#include "kernel/remesh/fallback.h"
#include "kernel/remesh/guides.h"
#include "kernel/remesh/symmetry.h"

namespace vix {

struct RetopoSource {
  TriangleMesh soup;                    // Every mesh of a file, in world space. A region is one material of one mesh.
  std::vector<int> part_of_region;      // The mesh that each region belongs to; empty when there is one.
  std::vector<std::string> part_names;  // For messages.
  std::vector<Segment> seams;           // Edges of the soup that the result's edges must follow.
  // For each vertex of the soup, or empty: how many quads its area should get, relative to other vertices. Positive.
  std::vector<double> density;

  int PartOf(int region) const { return part_of_region.empty() ? 0 : part_of_region[region]; }
  // Such as: the mesh "arm".
  std::string PartName(int part) const {
    return part < part_names.size() && !part_names[part].empty() ? "the mesh \"" + part_names[part] + "\"" : "the mesh";
  }
};

struct RetopoOptions {
  int quads = 5000;
  double adaptivity = 0.5;    // 0 makes quads of one size; 1 follows curvature closely.
  double feature_angle = 35;  // Degrees between two faces' normals past which their edge may be a crease.
  std::optional<Plane> symmetry;
  std::vector<Guide> guides;
  bool preview = false;  // Still sound, but with a coarser field, less fitting and a looser count.
  bool draw_stages = false;
};

struct Retopology {
  QuadMesh mesh;  // With the source's regions.
  ConditionReport conditioning;
  int simplification = 0;  // The step of ConditionOptions that the count needed.
  QuadQuality quality;
  SurfaceDistance distance;
  std::vector<Fallback> fallbacks;  // Largest first.
  std::vector<int> fused_parts;     // Those that went into their neighbours, and have one quad to their name.
  std::vector<GuideEffect> guides;  // One for each guide.
  std::optional<SymmetryReport> symmetry;
  std::vector<Drawing> stages;
  std::vector<std::string> warnings;
};

// The result is an oriented manifold with no inverted quad and no hole that the source lacks, and holds every part.
// Fails with kInvalidArgument when the source has no surface; with kOutOfRange when the count is too small for the
// shape, naming one that does; and with kFailedPrecondition when no sound result was found, naming the part.
absl::StatusOr<Retopology> Retopologize(const RetopoSource& source, const RetopoOptions& options, Progress& progress);

}  // namespace vix
