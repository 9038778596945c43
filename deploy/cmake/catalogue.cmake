# A script that writes OUTPUT, which implements proto/catalogue.h, from the recipes under FOLDER.

file(GLOB paths RELATIVE "${FOLDER}" "${FOLDER}/*/*.json")
list(TRANSFORM paths REPLACE "\\.json$" "")
list(SORT paths)
set(entries "")
foreach(path IN LISTS paths)
  file(READ "${FOLDER}/${path}.json" json)
  string(REPLACE "/" "\", \"" names "${path}")
  string(APPEND entries "      {\"${names}\", R\"recipe(${json})recipe\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"proto/catalogue.h\"

std::span<const vix::BuiltIn> vix::Catalogue() {
  static constexpr BuiltIn kEntries[] = {
${entries}  };
  return kEntries;
}
")
