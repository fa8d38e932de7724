// The pages are opened in headless Chromium, and judged by the document that their script builds.

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "program.h"

namespace stowage::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

// The visible part of the document, once `actions`, which are JavaScript, have run.
std::string Browse(const std::string& page, const std::string& actions = "") {
  const TempDir folder;
  const std::string path =
      folder.Write("page.html", fmt::format("{}<script>{}</script>", page, actions));
  const Outcome browser = RunProgram(
      {"chromium", "--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage",
       "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND",
       "--user-data-dir=" + (folder.path() / "profile").string(), "--virtual-time-budget=2000",
       "--dump-dom", "file://" + path});
  const std::size_t start = browser.out.find("<main>");
  if (start == std::string::npos) throw std::runtime_error("Chromium failed: " + browser.err);
  return browser.out.substr(start, browser.out.rfind("</main>") - start);
}

std::size_t Occurrences(std::string_view text, std::string_view part) {
  std::size_t count = 0;
  for (std::size_t at = 0; (at = text.find(part, at)) != std::string_view::npos; ++at) ++count;
  return count;
}

TEST(Page, DrawsThePlanAndNeedsNoNetwork) {
  const std::string page = Stowage({"plan", "-f", Demo("cluster"), "-o", "html"}).out;
  EXPECT_THAT(page, AllOf(HasSubstr("default-src 'none'"), Not(HasSubstr("http:")),
                          Not(HasSubstr("https:")), Not(HasSubstr(" src="))));
  const std::string shown = Browse(page);
  EXPECT_EQ(Occurrences(shown, "<details"), 13U);
  EXPECT_THAT(shown, AllOf(HasSubstr("of 13 nodes can go"), HasSubstr("Moves, in order"),
                           HasSubstr("<code>singletons: Surge</code>"),
                           HasSubstr("<i class=\"arrives\" title="),
                           HasSubstr(">nvidia.com/gpu</button>")));
}

TEST(Page, NamesStayText) {
  const std::string input = R"(
- {apiVersion: v1, kind: Node, metadata: {name: &name "</script><!--<img src=x onerror=document.body.remove()>{{data}}",
   labels: {node.kubernetes.io/instance-type: *name}}, status: {capacity: {cpu: 2, pods: 9}}}
- {apiVersion: v1, kind: Pod, metadata: {name: p, namespace: *name}, spec: {schedulerName: *name, containers: [{resources: {limits: {cpu: 1}}}]}})";
  const std::string shown =
      Browse(Stowage({"explain", "p", "-f", "-", "-o", "html"}, {.input = input}).out,
             "document.querySelector('details').open = true");
  EXPECT_THAT(shown, AllOf(HasSubstr("<b>&lt;/script&gt;&lt;!--&lt;img src=x"),
                           HasSubstr("<td>&lt;/script&gt;"), Not(HasSubstr("<td><img"))));
}

TEST(Page, FindsOneOfFiveThousandNodes) {
  std::string input =
      "{apiVersion: v1, kind: Pod, metadata: {name: needle}, spec: {nodeName: n4321, containers: "
      "[{resources: {limits: {cpu: 1}}}]}}\n";
  for (int i = 0; i < 5000; ++i) {
    input += fmt::format(
        "---\n{{apiVersion: v1, kind: Node, metadata: {{name: n{}}}, status: {{capacity: {{cpu: 2, "
        "pods: 9}}}}}}\n",
        i);
  }
  const std::string shown =
      Browse(Stowage({"simulate", "-f", "-", "-o", "html"}, {.input = input}).out, R"(
      document.querySelector('#headline').textContent = `first ${document.querySelectorAll('details').length}`;
      const box = document.querySelector('#search');
      box.value = 'NEEDLE';
      box.dispatchEvent(new Event('input'));)");
  EXPECT_THAT(shown, AllOf(HasSubstr("first 60"), HasSubstr("Nodes: 1 of 5,000"),
                           HasSubstr("<b>n4321</b>"), HasSubstr("class=\"found\"")));
}

}  // namespace
}  // namespace stowage::test
