#include <cstdio>
#include <map>

#include <absl/strings/numbers.h>
#include <fmt/format.h>
#include <getopt.h>

#include <stowage/operator.h>

#include "api/text.h"
#include "api/yaml.h"
#include "client/config.h"
#include "runtime/guarded_call.h"
#include "runtime/signals.h"

namespace stowage {
namespace {

struct OperatorFlag {
  const char* name;
  const char* value_name;  // Null for a switch.
  const char* fallback;
  const char* help;
};

constexpr OperatorFlag kOperatorFlags[] = {
    {"kubeconfig", "FILE", "", "Else $KUBECONFIG, ~/.kube/config or the pod's account"},
    {"context", "NAME", "", "The kubeconfig's context"},
    {"namespace", "NAME", "", "Where the operator lives, with its Lease and certificate"},
    {"watch-namespace", "NAME", "", "Act only in this namespace"},
    {"leader-elect", nullptr, "false", "Run controllers in one replica at a time"},
    {"secure-port", "PORT", "9443", "For webhooks, health and metrics; 0 serves nothing"},
    {"bind-address", "IP", "0.0.0.0", "Where to listen"},
    {"tls-cert-file", "FILE", "", "Else the operator issues its own certificate"},
    {"tls-private-key-file", "FILE", "", "The certificate's key"},
    {"webhook-url", "URL", "", "For manifests: call the webhooks here, not through a Service"},
    {"logging-format", "FORMAT", "text", "text or json"},
    {"v", "LEVEL", "0", "Verbosity"},
    {"help", nullptr, "false", "Show this"},
};

std::string OperatorUsage(const std::string& name) {
  std::string text = fmt::format(
      "Usage: {} COMMAND [FLAGS]\n\nCommands:\n"
      "  run        Run the operator\n"
      "  crd        Print its CustomResourceDefinitions\n"
      "  manifests  Print those, its RBAC and its webhook configurations\n\nFlags:\n",
      name);
  for (const OperatorFlag& flag : kOperatorFlags) {
    const bool valued = flag.value_name != nullptr;
    text += fmt::format(
        "  --{:<27} {}{}\n", fmt::format("{} {}", flag.name, valued ? flag.value_name : ""),
        flag.help,
        valued && *flag.fallback != '\0' ? fmt::format(" (default {})", flag.fallback) : "");
  }
  return text;
}

/// A command line. It is read with getopt, which spares every operator's build CLI11.
class OperatorArguments {
 public:
  static Result<OperatorArguments> Parse(int argc, char** argv) {
    OperatorArguments parsed;
    std::vector<option> table;
    for (const OperatorFlag& flag : kOperatorFlags) {
      parsed.values_[flag.name] = flag.fallback;
      table.push_back({flag.name,
                       flag.value_name != nullptr ? required_argument : optional_argument, nullptr,
                       0});
    }
    table.emplace_back();
    optind = 0;
    for (int index = 0, found = 0;
         (found = getopt_long_only(argc, argv, ":", table.data(), &index)) != -1;) {
      if (found == ':') return Invalid(fmt::format("{} needs a value", argv[optind - 1]));
      if (found != 0) return Invalid(fmt::format("unknown flag {}; see --help", argv[optind - 1]));
      parsed.values_[table[index].name] = optarg != nullptr ? optarg : "true";
    }
    if (optind + 1 < argc)
      return Invalid(fmt::format("unexpected argument {}; see --help", argv[optind + 1]));
    if (optind < argc) parsed.command_ = argv[optind];
    return parsed;
  }

  const std::string& command() const { return command_; }
  const std::string& Text(const std::string& flag) const { return values_.at(flag); }

  Result<bool> Switch(const std::string& flag) const {
    if (bool on = false; absl::SimpleAtob(Text(flag), &on)) return on;
    return Invalid(fmt::format("--{} must be true or false", flag));
  }

  Result<int> Number(const std::string& flag, int limit) const {
    if (int number = 0; absl::SimpleAtoi(Text(flag), &number) && number >= 0 && number <= limit)
      return number;
    return Invalid(fmt::format("--{} must be a number from 0 to {}", flag, limit));
  }

 private:
  std::string command_;
  std::map<std::string, std::string> values_;
};

Result<ManagerOptions> ManagerOptionsFrom(const OperatorArguments& arguments,
                                          const std::string& name) {
  ManagerOptions options{.name = name,
                         .namespace_ = arguments.Text("namespace"),
                         .watch_namespace = arguments.Text("watch-namespace"),
                         .bind_address = arguments.Text("bind-address"),
                         .certificate_file = arguments.Text("tls-cert-file"),
                         .key_file = arguments.Text("tls-private-key-file")};
  if (options.certificate_file.empty() != options.key_file.empty())
    return Invalid("--tls-cert-file and --tls-private-key-file go together");
  options.leader_elect = STOWAGE_TRY(arguments.Switch("leader-elect"));
  options.secure_port = STOWAGE_TRY(arguments.Number("secure-port", 65535));
  return options;
}

Result<> PrintToStdout(const std::string& text) {
  if (std::fputs(text.c_str(), stdout) >= 0 && std::fflush(stdout) == 0) return {};
  return Failure("cannot write to stdout");
}

Result<> PrintManifests(const Manager& manager, const OperatorArguments& arguments) {
  std::vector<boost::json::value> manifests = STOWAGE_TRY(manager.CrdManifests());
  if (arguments.command() == "manifests") {
    for (const auto& more :
         {manager.RbacManifests(), manager.WebhookManifests(arguments.Text("webhook-url"))}) {
      manifests.insert(manifests.end(), more.begin(), more.end());
    }
  }
  std::string text;
  for (const auto& manifest : manifests)
    text.append(text.empty() ? "" : "---\n").append(api::ToYaml(manifest));
  return PrintToStdout(text);
}

Result<> RunOperator(int argc, char** argv, const std::string& name,
                     const std::function<void(Manager&)>& set_up) {
  const auto arguments = STOWAGE_TRY(OperatorArguments::Parse(argc, argv));
  if (STOWAGE_TRY(arguments.Switch("help"))) return PrintToStdout(OperatorUsage(name));
  const ManagerOptions options = STOWAGE_TRY(ManagerOptionsFrom(arguments, name));
  if (arguments.command() == "crd" || arguments.command() == "manifests") {
    // Nothing is sent before `Run`, so these need no cluster.
    Manager manager(Client(client::Config{}), options);
    set_up(manager);
    return PrintManifests(manager, arguments);
  }
  if (arguments.command() != "run")
    return Invalid("the command must be run, crd or manifests; see --help");

  const std::string& format = arguments.Text("logging-format");
  if (format != "text" && format != "json") return Invalid("--logging-format must be text or json");
  ConfigureLogging(format == "json" ? LogFormat::kJson : LogFormat::kText,
                   STOWAGE_TRY(arguments.Number("v", 100)));
  const std::stop_token stop = runtime::StopOnSignal();
  const ClientOptions cluster{.kubeconfig = arguments.Text("kubeconfig"),
                              .context = arguments.Text("context"),
                              .user_agent = name};
  Manager manager(STOWAGE_TRY(Client::Connect(cluster)), options);
  set_up(manager);
  return manager.Run(stop);
}

}  // namespace

int OperatorMain(int argc, char** argv, const std::string& name,
                 const std::function<void(Manager&)>& set_up) {
  const Result<> done = runtime::GuardedCall([&] { return RunOperator(argc, argv, name, set_up); });
  if (done) return 0;
  fmt::print(stderr, "error: {}\n", api::Printable(done.error().message));
  return done.error().code == ErrorCode::kInvalid ? 2 : 1;
}

}  // namespace stowage
