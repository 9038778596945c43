#include "kernel/remesh/tangent_frames.h"

#include "kernel/base/parallel.h"
#include "kernel/base/portable_math.h"

namespace vix {

TangentFrames::TangentFrames(const HalfEdgeMesh& mesh)
    : x(mesh.FaceSlots()),
      y(mesh.FaceSlots()),
      area(mesh.FaceSlots()),
      edge_angle(mesh.HalfEdgeSlots()),
      transport(mesh.HalfEdgeSlots()),
      corner_angle(mesh.HalfEdgeSlots()) {
  ParallelFor(mesh.FaceSlots(), [&](int f) {
    const Vec3 normal = mesh.Facing(f) == Vec3{} ? Vec3{0, 0, 1} : mesh.Facing(f);
    x[f] = Perpendicular(normal);
    y[f] = Cross(normal, x[f]);
    area[f] = Length(mesh.AreaVector(f));
    for (const int h : mesh.Sides(f)) {
      const Vec2 side = Flatten(f, mesh.Vector(h));
      edge_angle[h] = Atan2(side.y, side.x);
      corner_angle[h] = mesh.CornerAngle(h);
    }
  });
  for (int h = 0; h < mesh.HalfEdgeSlots(); h += 2) {
    transport[h] = edge_angle[Twin(h)] + kPi - edge_angle[h];
    transport[Twin(h)] = -transport[h];
  }
}

Vec3 TangentFrames::Direction(int face, double angle) const { return Cos(angle) * x[face] + Sin(angle) * y[face]; }

double Curvature::TurnRate(double angle) const {
  return Length(Vec2{mean, 0} - ComplexProduct(deviation, UnitVector(-2 * angle)));
}

std::vector<Curvature> EstimateCurvature(const HalfEdgeMesh& mesh, const TangentFrames& frames, int rings) {
  // Bending and area are spread separately, and divided last, so that a sliver weighs little.
  std::vector<Curvature> bending(mesh.FaceSlots()), next_bending(mesh.FaceSlots());
  std::vector<double> area = frames.area, next_area(area.size());
  std::vector<Vec2> turn(mesh.HalfEdgeSlots());
  ParallelFor(mesh.FaceSlots(), [&](int f) {
    for (const int h : mesh.Sides(f)) {
      if (mesh.OnCurve(h)) continue;
      const Vec3 &here = mesh.Facing(f), &there = mesh.Facing(mesh.Face(Twin(h)));
      const double bend =
          std::copysign(Angle(here, there), Dot(Cross(here, there), mesh.Vector(h))) * Length(mesh.Vector(h)) / 4;
      bending[f].mean += bend;
      bending[f].deviation += bend * UnitVector(2 * frames.edge_angle[h]);
      turn[h] = UnitVector(-2 * frames.transport[h]);
    }
  });
  for (int ring = 0; ring < rings; ++ring) {
    ParallelFor(
        mesh.FaceSlots(),
        [&](int f) {
          Curvature sum = bending[f];
          double area_sum = area[f];
          for (const int h : mesh.Loop<3>(mesh.Side(f))) {
            const int g = mesh.OnCurve(h) ? f : mesh.Face(Twin(h));
            sum.mean += bending[g].mean;
            sum.deviation += g == f ? bending[f].deviation : ComplexProduct(bending[g].deviation, turn[h]);
            area_sum += area[g];
          }
          next_bending[f] = {sum.mean / 4, sum.deviation / 4};
          next_area[f] = area_sum / 4;
        },
        2048);
    bending.swap(next_bending);
    area.swap(next_area);
  }
  for (int f = 0; f < mesh.FaceSlots(); ++f) {
    bending[f] = area[f] > 0 ? Curvature{bending[f].mean / area[f], bending[f].deviation / area[f]} : Curvature{};
  }
  return bending;
}

}  // namespace vix
