#include "real_node.h"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>

#include <fmt/format.h>
#include <unistd.h>

#include "api/json.h"
#include "support/paths.h"
#include "support/results.h"

namespace stowage::test {
namespace {

namespace fs = std::filesystem;

constexpr const char* kIsolatedVariable = "STOWAGE_TEST_ISOLATED";
constexpr const char* kContainerdSocket = "/run/containerd/containerd.sock";

// The kubelet insists on some of the host's settings. It is shown files that hold them instead.
constexpr const char* kPrepareHost = R"(
for folder in /run /var/log /var/lib /dev/shm; do mount -t tmpfs tmpfs $folder; done
mkdir /var/lib/node
for folder in vm kernel; do mount --bind -o ro /proc/sys/$folder /proc/sys/$folder; done
pretend() { echo $2 > /var/lib/node/${1#*/}; mount --bind /var/lib/node/${1#*/} /proc/sys/$1; }
pretend vm/overcommit_memory 1
pretend kernel/panic 10
pretend kernel/panic_on_oops 1
mount --make-rshared /var/lib
ip link set lo up
ip address add 10.96.0.1/32 dev lo
ip link add pods address 02:00:00:00:00:01 type bridge
ip address add 10.213.0.1/24 dev pods
ip link set pods up
mkdir /var/lib/node/cni /var/lib/node/plugins
for plugin in bridge host-local loopback; do
  program=$(command -v cni-$plugin)
  cp "$program" /var/lib/node/plugins/$plugin
done
)";

constexpr const char* kNetworkConfig = R"({"cniVersion": "0.4.0", "name": "pods", "plugins": [{
  "type": "bridge", "bridge": "pods", "isDefaultGateway": true,
  "ipam": {"type": "host-local", "subnet": "10.213.0.0/24"}}]})";

constexpr const char* kContainerdConfig = R"(version = 2
disabled_plugins = ["io.containerd.internal.v1.opt"]
[plugins."io.containerd.grpc.v1.cri"]
disable_cgroup = true
disable_apparmor = true
restrict_oom_score_adj = true
sandbox_image = "test.invalid/busybox:1"
containerd.snapshotter = "native"
cni.bin_dir = "/var/lib/node/plugins"
cni.conf_dir = "/var/lib/node/cni"
)";

constexpr const char* kKubeletConfig = R"(apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
authentication: {anonymous: {enabled: true}, webhook: {enabled: false}}
authorization: {mode: AlwaysAllow}
cgroupsPerQOS: false
enforceNodeAllocatable: []
evictionHard: {memory.available: 1Mi}
failSwapOn: false
featureGates: {KubeletInUserNamespace: true}
localStorageCapacityIsolation: false
makeIPTablesUtilChains: false
resolvConf: ""
)";

// Takes its name, a kubeconfig, its address, an image, and the settings to leave out. It shares the
// first node's network, and hides that one's state from itself.
constexpr const char* kSecondNode = R"(
ctr -n k8s.io images export /var/lib/node/image.tar "$4"
for folder in /run /var/log /var/lib/kubelet /var/lib/containerd; do mount -t tmpfs tmpfs $folder; done
mount --make-rshared /var/lib
for file in containerd.toml kubelet.yaml; do grep -vE "^($5)[ :]" /var/lib/node/$file >/run/$file; done
containerd --config=/run/containerd.toml &
until [ -S /run/containerd/containerd.sock ]; do sleep 0.1; done
ctr -n k8s.io images import --snapshotter native /var/lib/node/image.tar
exec kubelet --config=/run/kubelet.yaml --hostname-override="$1" --kubeconfig="$2" \
  --node-ip="$3" --port=10260 --healthz-port=0 --volume-plugin-dir=/var/lib/node/volume-plugins
)";

// Takes the folder, and then pairs of a path in the image and a program.
constexpr const char* kMakeLayer = R"(
cd "$1"; shift
mkdir -p root/tmp root/etc
while [ $# -gt 0 ]; do
  program=$(command -v "$2") || { echo "$2 is not in \$PATH; scripts/test installs it" >&2; exit 1; }
  install -D "$program" "root$1"
  for library in $(ldd "$program" 2>/dev/null | grep -o '/[^ ]*'); do
    install -D "$library" "root$library"
  done
  shift 2
done
tar -C root -cf layer.tar .
openssl dgst -sha256 -r layer.tar
)";

std::string WriteNodeFile(const fs::path& name, std::string_view content) {
  const fs::path path = "/var/lib/node" / name;
  std::ofstream(path) << content;
  return path;
}

void AwaitProgram(const std::string& name, ChildProcess& process,
                  const std::function<bool()>& ready) {
  const bool settled =
      Eventually([&] { return process.Wait({}) || ready(); }, std::chrono::minutes(3));
  if (!settled || process.Wait({}))
    throw std::runtime_error(name + " did not start:\n" + process.Errors());
}

std::vector<std::string> WordsOf(const std::string& line) {
  std::vector<std::string> words;
  std::istringstream stream(line);
  for (std::string word; stream >> word;) words.push_back(word);
  return words;
}

}  // namespace

std::string Isolate(char** argv) {
  if (std::getenv(kIsolatedVariable) != nullptr && getpid() == 1) return {};
  if (geteuid() != 0) return "it takes root";
  if (access("/dev/fuse", R_OK | W_OK) != 0) return "there is no /dev/fuse";
  std::vector<std::string> command =
      WordsOf("unshare --net --mount --pid --fork --mount-proc --kill-child --propagation private");
  std::vector<std::string> trial = command;
  trial.insert(trial.end(),
               {"sh", "-ec",
                "mount -t tmpfs tmpfs /run; ip link add pods type bridge; ip link add type veth"});
  if (const auto tried = ChildProcess::Run(trial); !tried) return tried.error().message;

  if (const char* assets = std::getenv("KUBEBUILDER_ASSETS")) {
    setenv("PATH", fmt::format("{}:{}", assets, std::getenv("PATH")).c_str(), 1);
  }
  setenv(kIsolatedVariable, "1", 1);
  command.push_back(fs::read_symlink("/proc/self/exe"));
  for (char** argument = argv + 1; *argument != nullptr; ++argument)
    command.emplace_back(*argument);
  std::vector<char*> pointers(command.size() + 1, nullptr);
  for (std::size_t i = 0; i < command.size(); ++i) pointers[i] = command[i].data();
  execvp(pointers[0], pointers.data());
  throw std::runtime_error("cannot run unshare");
}

RealNode::RealNode(const std::vector<std::string>& parts) {
  if (getpid() != 1)
    throw std::logic_error("a RealNode would change this host; call Isolate first");
  // It reads dpkg's database, which the next step hides.
  std::vector<std::string> release = {SourcePath("scripts/release"), "--from", BuildPath(""),
                                      "--to", release_.path()};
  release.insert(release.end(), parts.begin(), parts.end());
  Must(ChildProcess::Run(release));
  Must(ChildProcess::Run({"sh", "-ec", kPrepareHost}));
  WriteNodeFile("cni/pods.conflist", kNetworkConfig);
  containerd_ = Must(ChildProcess::Start(
      {"containerd", "--config=" + WriteNodeFile("containerd.toml", kContainerdConfig)}));
  plane_ = Must(
      ControlPlane::Start({.controllers = {"deployment", "replicaset", "statefulset", "daemonset",
                                           "job", "garbagecollector", "persistentvolume-binder",
                                           "pvc-protection", "pv-protection", "serviceaccount",
                                           "root-ca-cert-publisher", "endpoint", "endpointslice"},
                           .scheduler = true,
                           .api_server_flags = {"--disable-admission-plugins=TaintNodesByCondition",
                                                "--enable-aggregator-routing=true",
                                                "--kubelet-preferred-address-types=InternalIP"}}));
  // In place of kube-proxy.
  api_service_ = Must(ChildProcess::Start({"busybox", "nc", "-ll", "-p", "443", "-e", "busybox",
                                           "nc", "127.0.0.1", std::to_string(plane_->port())}));

  AwaitProgram("containerd", *containerd_, [] { return fs::exists(kContainerdSocket); });
  Import({kBusybox, {{"/bin/busybox", "busybox"}}, {"/bin/busybox", "sleep", "1000000"}});
  kubelet_ = Must(ChildProcess::Start(
      {"kubelet", "--config=" + WriteNodeFile("kubelet.yaml", kKubeletConfig),
       "--kubeconfig=" + plane_->kubeconfig().string(),
       "--volume-plugin-dir=/var/lib/node/volume-plugins",
       fmt::format("--hostname-override={}", kName), fmt::format("--node-ip={}", kAddress)}));
  AwaitKubelet(*kubelet_, kName);
}

std::unique_ptr<ChildProcess> RealNode::StartSecondNode(const std::string& name,
                                                        std::vector<std::string> in_cgroups) {
  const char* left_out = in_cgroups.empty() ? "" : "disable_cgroup|cgroupsPerQOS";
  std::vector<std::string> command = std::move(in_cgroups);
  command.insert(command.end(), {"unshare", "--mount", "sh", "-ec", kSecondNode, "sh", name,
                                 plane_->kubeconfig(), kAddress, kBusybox, left_out});
  auto kubelet = Must(ChildProcess::Start(command));
  AwaitKubelet(*kubelet, name);
  return kubelet;
}

void RealNode::AwaitKubelet(ChildProcess& kubelet, const std::string& name) {
  AwaitProgram("kubelet", kubelet, [&] {
    const auto node = plane_->client().Send({.path = "/api/v1/nodes/" + name});
    return node && node->find("KubeletReady") != std::string::npos;
  });
}

void RealNode::Import(const Image& image) const {
  const TempDir folder("/var/lib/node");
  std::vector<std::string> command = {"sh", "-ec", kMakeLayer, "sh", folder.path()};
  for (const auto& [path, program] : image.programs) command.insert(command.end(), {path, program});
  const std::string digest = Must(ChildProcess::Run(command)).substr(0, 64);
#ifdef __aarch64__
  const char* architecture = "arm64";
#else
  const char* architecture = "amd64";
#endif
  folder.Write(
      "config.json",
      fmt::format(
          R"({{"architecture": "{}", "os": "linux", "rootfs": {{"type": "layers", "diff_ids": ["sha256:{}"]}},
                 "config": {{"Env": ["PATH=/usr/local/bin:/usr/bin:/bin"], "Entrypoint": {}}}}})",
          architecture, digest,
          api::ToJson(boost::json::array(image.entrypoint.begin(), image.entrypoint.end()))));
  folder.Write(
      "manifest.json",
      fmt::format(R"([{{"Config": "config.json", "RepoTags": ["{}"], "Layers": ["layer.tar"]}}])",
                  image.name));
  Must(ChildProcess::Run({"sh", "-ec",
                          "tar -c manifest.json config.json layer.tar | ctr -n k8s.io images "
                          "import --snapshotter native -"},
                         {.directory = folder.path()}));
}

void RealNode::ImportReleased(const std::string& image) const {
  Must(ChildProcess::Run(
      {"sh", "-ec", R"(ctr -n k8s.io images import --snapshotter native "$0"-[0-9]*.oci.tar)",
       image},
      {.directory = release_.path()}));
}

Result<std::string> RealNode::Shell(const std::string& namespace_, const std::string& pod,
                                    const std::string& script) {
  return plane_->Kubectl(
      {"exec", "-n", namespace_, pod, "--", "/bin/busybox", "sh", "-ec", script});
}

std::string RealNode::Diagnosis() {
  const auto shown = [](const Result<std::string>& output) {
    return output ? *output : output.error().message;
  };
  const std::string log = kubelet_->Errors();
  return shown(plane_->Kubectl({"get", "pods,events", "-A"})) +
         shown(ChildProcess::Run({"sh", "-c", "tail -n 15 /var/log/pods/*/*/*.log"})) +
         log.substr(log.size() - std::min<std::size_t>(log.size(), 3000));
}

}  // namespace stowage::test
