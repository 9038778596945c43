// A garment as data: pieces, each a shape with its parameters.
#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "kernel/garment/panel.h"

namespace vix::garment {

// A number, a flag, one of some words, or a colour.
using Value = std::variant<double, bool, std::string, Vec3>;

// What a recipe may say of a shape. Its type is its fallback's.
struct Parameter {
  std::string_view name;
  Value fallback;
  std::string_view help;
  double least = 0, most = 0;             // For a number.
  std::vector<std::string_view> choices;  // For a word.
};

class Workbench;
struct Piece;

struct Shape {
  std::string_view name;
  std::string_view help;
  Stuff stuff = Stuff::kFabric;  // Unless the recipe says otherwise.
  std::vector<Parameter> parameters;
  // Gives the piece's panels to the bench. It must make something sound for any values within the ranges.
  void (*build)(const Piece& piece, Workbench& bench) = nullptr;
};

std::span<const Shape> AllShapes();

struct Piece {
  const Shape* shape = nullptr;
  Look look;
  std::map<std::string, Value, std::less<>> values;  // One for each of the shape's parameters.

  double Number(std::string_view name) const { return std::get<double>(values.find(name)->second); }
  bool Flag(std::string_view name) const { return std::get<bool>(values.find(name)->second); }
  const std::string& Word(std::string_view name) const { return std::get<std::string>(values.find(name)->second); }
  const Vec3& Colour(std::string_view name) const { return std::get<Vec3>(values.find(name)->second); }
};

struct Recipe {
  std::string name;
  std::string slot;
  int layer = 0;              // A higher one goes over a lower one.
  std::vector<Piece> pieces;  // The innermost first.
};

}  // namespace vix::garment
