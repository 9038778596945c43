#include "client/cli/catalogue.h"

#include <nlohmann/json.hpp>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "proto/catalogue.h"

namespace vix {
namespace {

using Json = nlohmann::ordered_json;

// A built-in outfit lists built-in garments, the innermost first.
std::vector<std::string> GarmentsOf(const Json& outfit) {
  std::vector<std::string> names;
  for (const Json& entry : outfit.at("garments")) names.push_back(entry.is_string() ? entry : entry.at("garment"));
  return names;
}

}  // namespace

std::string CatalogueText(bool json) {
  Json all = {{"garments", Json::array()}, {"outfits", Json::object()}};
  std::string garments = absl::StrFormat("%-22s%-12s%s\n", "GARMENT", "SLOT", "LAYER"), outfits = "OUTFIT\n";
  for (const BuiltIn& entry : Catalogue()) {
    const Json recipe = Json::parse(entry.json);
    const std::string name(entry.name), about = recipe.value("about", "");
    if (entry.setting == "garment") {
      all["garments"].push_back(name);
      garments +=
          absl::StrFormat("%-22s%-12s%5d  %s\n", name, recipe.value("slot", ""), recipe.value("layer", 0), about);
    } else {
      all["outfits"][name] = GarmentsOf(recipe);
      outfits += absl::StrFormat("%-22s%s\n%22s%s\n", name, about, "", absl::StrJoin(GarmentsOf(recipe), ", "));
    }
  }
  return json ? all.dump(2) + "\n" : garments + "\n" + outfits;
}

}  // namespace vix
