// Stands in for each program of the relocatable archive, and starts it with the archive's own loader and libraries.
// It is linked statically, so it asks nothing of the host. bundle.sh describes the folders.

#include <unistd.h>

#include <array>
#include <climits>
#include <cstdio>
#include <string>
#include <vector>

int main(int argc, char** argv) {
  std::array<char, PATH_MAX> own = {};
  if (readlink("/proc/self/exe", own.data(), own.size() - 1) < 0) {
    std::perror("Vix needs /proc to find its files: /proc/self/exe");
    return 1;
  }
  const std::string path = own.data();
  const std::string folder = path.substr(0, path.rfind('/'));
  const std::string name = path.substr(folder.size());

  // A process is named after the file that started it, so each program has a link of its own to the loader.
  const std::string loader = folder + "/loaders" + name;
  const std::string program = folder + "/programs" + name;
  // Not through the environment, which sbatch or a browser would inherit; and not by the folder's name, which may hold
  // the colon that separates two.
  std::vector<const char*> arguments = {loader.c_str(), "--inhibit-cache", "--library-path", "$ORIGIN/../libraries",
                                        program.c_str()};
  for (int i = 1; i < argc; ++i) arguments.push_back(argv[i]);
  arguments.push_back(nullptr);
  execv(loader.c_str(), const_cast<char* const*>(arguments.data()));
  std::perror(("Can't start " + loader).c_str());
  return 1;
}
