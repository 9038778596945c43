find_package(assimp REQUIRED)
find_package(draco REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PNG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(libseccomp REQUIRED IMPORTED_TARGET libseccomp)
pkg_check_modules(libzip REQUIRED IMPORTED_TARGET libzip)

vix_add_tests(worker_tests vix_formats vix_jobs vix_platform vix_runner vix_supervisor
  assimp::assimp draco::draco meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json PNG::PNG
  PkgConfig::libseccomp PkgConfig::libzip)
