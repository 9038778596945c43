#include "client/cli/catalogue.h"

#include <nlohmann/json.hpp>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "proto/catalogue.h"
#include "proto/json/kinds.h"

namespace vix {

std::string CatalogueText(bool json) {
  const nlohmann::ordered_json all = CatalogueToJson();
  if (json) return all.dump(2) + "\n";
  std::string garments = absl::StrFormat("%-22s%-12s%s\n", "GARMENT", "SLOT", "LAYER"), outfits = "OUTFIT\n";
  for (const BuiltIn& entry : Catalogue()) {
    const auto recipe = nlohmann::ordered_json::parse(entry.json);
    const std::string name(entry.name), about = recipe.value("about", "");
    if (entry.setting == "garment") {
      garments +=
          absl::StrFormat("%-22s%-12s%5d  %s\n", name, recipe.value("slot", ""), recipe.value("layer", 0), about);
    } else {
      const std::vector<std::string> worn = all["outfits"][name];
      outfits += absl::StrFormat("%-22s%s\n%22s%s\n", name, about, "", absl::StrJoin(worn, ", "));
    }
  }
  return garments + "\n" + outfits;
}

}  // namespace vix
