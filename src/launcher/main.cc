// Starts the program with the loader and the libraries that a release bundles in ../lib/stowage.
// It sets no environment variable, so credential plugins and kubectl run on the host's libraries.

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <string>
#include <vector>

#include <sys/auxv.h>
#include <unistd.h>

int main(int argc, char** argv) {
  // Unlike /proc/self/exe, this is there in any root. It may be a link, as krew's is.
  const auto* self = reinterpret_cast<const char*>(getauxval(AT_EXECFN));
  const std::unique_ptr<char, void (*)(void*)> resolved(realpath(self, nullptr), &std::free);
  if (!resolved) {
    std::perror(self);
    return 1;
  }
  const std::string path = resolved.get();
  const std::string folder = path.substr(0, path.rfind('/')) + "/../lib/stowage";
  const std::string loader = folder + "/stowage-loader";
  const std::string program = folder + "/stowage";

  std::vector<const char*> arguments = {
      loader.c_str(), "--library-path", folder.c_str(), "--argv0", argc > 0 ? argv[0] : "stowage",
      program.c_str()};
  for (int i = 1; i < argc; ++i) arguments.push_back(argv[i]);
  arguments.push_back(nullptr);
  execv(loader.c_str(), const_cast<char* const*>(arguments.data()));
  std::perror(loader.c_str());
  std::fputs("stowage needs the lib folder that came with it; link to it, rather than copy it\n",
             stderr);
  return 1;
}
