// The load benchmark. tests/bench/benchmark.py runs it.
#include <CLI/CLI.hpp>
#include <iostream>
#include <map>

#include "tests/bench/load/parts.h"

int main(int argc, char** argv) {
  namespace load = vix::load;
  const std::map<std::string, void (*)(const load::LoadOptions&)> parts = {
      {"hits", load::MeasureHits}, {"jobs", load::MeasureJobs}, {"queue", load::MeasureQueue}, {"soak", load::Soak}};
  std::vector<std::string> chosen;
  load::LoadOptions options;
  CLI::App app("Measures a server of its own under load.");
  app.add_option("part", chosen, "What to measure")->required()->check(CLI::IsMember(parts));
  app.option_defaults()->always_capture_default();
  const auto add = [&](const char* flag, auto& value, const char* help) {
    app.add_option(flag, value, help)->check(CLI::PositiveNumber);
  };
  add("--clients", options.clients, "Clients that call at once");
  add("--seconds", options.seconds, "How long to measure each row");
  add("--workers", options.workers, "Workers that run jobs");
  add("--queued", options.queued, "The length of the long queue");
  add("--connected", options.connected, "Workers beside the long queue");
  add("--soak-minutes", options.soak_minutes, "How long to soak");
  CLI11_PARSE(app, argc, argv);
  try {
    for (const std::string& name : chosen) parts.at(name)(options);
  } catch (const std::exception& error) {
    std::cerr << error.what() << "\n";
    return 1;
  }
  return 0;
}
