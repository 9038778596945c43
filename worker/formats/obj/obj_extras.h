// What OBJ and MTL say that glTF has no field for. It travels in extras, so that it is still there for an OBJ output.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "kernel/mesh/mesh.h"
#include "kernel/scene/annex.h"
#include "kernel/scene/material.h"

namespace vix {

// A primitive's {"extras": {"group": NAME}}.
Annex GroupAnnex(const std::string& name);
std::string GroupOf(const Annex& annex);

// A statement with its arguments, or with its options and a texture.
struct KeptStatement {
  std::string text;
  int texture = kNone;
  int composed_into = kNone;  // The texture that the material uses in its place.
  // What the options' -s and -o mean, for whatever redraws the texture. It is written, and not read back.
  std::optional<UvTransform> transform;
};

// By keyword.
using KeptStatements = std::map<std::string, KeptStatement>;

// A material's {"extras": {"mtl": {"Ks": "1 1 1", "map_Ks": {"index": 2, "options": "-s 2 2"}}}}.
Annex StatementsAnnex(const KeptStatements& statements);

// Any glTF may have such extras, so the result's text and indices are not to be trusted.
KeptStatements StatementsOf(const Annex& annex);

// A texture use's {"extras": {"mtl": "-mm 0 2"}}.
Annex OptionsAnnex(const std::string& options);
std::string OptionsOf(const Annex& annex);

// What an annex holds besides the above: "extras", each extension's name, and any other member's.
std::vector<std::string> OtherContents(const Annex& annex);

}  // namespace vix
