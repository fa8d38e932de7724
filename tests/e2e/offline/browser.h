#pragma once

#include <stdexcept>
#include <string>

#include <fmt/format.h>

#include "program.h"

namespace stowage::test {

/// The visible part of the document, once `actions`, which are JavaScript, have run.
inline std::string Browse(const std::string& page, const std::string& actions = "",
                          const std::string& fragment = "") {
  const TempDir folder;
  const std::string path =
      folder.Write("page.html", fmt::format("{}<script>{}</script>", page, actions));
  const Outcome browser = RunProgram(
      {"chromium-headless-shell", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage",
       "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND",
       "--user-data-dir=" + (folder.path() / "profile").string(), "--virtual-time-budget=2000",
       "--dump-dom", "file://" + path + fragment});
  const std::size_t start = browser.out.find("<main>");
  if (start == std::string::npos) throw std::runtime_error("Chromium failed: " + browser.err);
  return browser.out.substr(start, browser.out.rfind("</main>") - start);
}

}  // namespace stowage::test
