#include <array>
#include <cerrno>
#include <condition_variable>
#include <csignal>
#include <cstdlib>
#include <mutex>
#include <system_error>
#include <thread>

#include <absl/strings/str_split.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <stowage/testing.h>

namespace stowage {
namespace {

Result<std::string> FindProgram(const std::string& name) {
  if (name.find('/') != std::string::npos) {
    if (access(name.c_str(), X_OK) == 0) return std::filesystem::absolute(name).string();
    return Error{ErrorCode::kNotFound, name + " is not a program"};
  }
  for (const char* variable : {"KUBEBUILDER_ASSETS", "PATH"}) {
    const char* folders = std::getenv(variable);
    if (folders == nullptr) continue;
    for (const auto folder : absl::StrSplit(folders, ':', absl::SkipEmpty())) {
      const auto path = std::filesystem::absolute(std::string(folder)) / name;
      if (access(path.c_str(), X_OK) == 0 && !is_directory(path)) return path.string();
    }
  }
  return Error{ErrorCode::kNotFound, name + " is in neither $KUBEBUILDER_ASSETS nor $PATH"};
}

/// An unnamed file. Unlike a pipe, it never makes the child wait for a reader.
class MemoryFile {
 public:
  explicit MemoryFile(int flags) { fcntl(fd_, F_SETFL, flags); }
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile() { close(fd_); }

  int fd() const { return fd_; }
  std::string Read() const {
    std::string content;
    std::array<char, 65536> buffer;
    for (ssize_t size = 0;
         (size = pread(fd_, buffer.data(), buffer.size(), off_t(content.size()))) > 0;) {
      content.append(buffer.data(), size);
    }
    return content;
  }

 private:
  const int fd_ = memfd_create("child", MFD_CLOEXEC);
};

std::vector<std::string> ChildEnvironment(const std::map<std::string, std::string>& added) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string text = *entry;
    if (!added.contains(text.substr(0, text.find('=')))) entries.push_back(text);
  }
  for (const auto& [name, value] : added) entries.push_back(name + "=" + value);
  return entries;
}

std::vector<char*> PointersTo(std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1, nullptr);
  for (std::size_t i = 0; i < strings.size(); ++i) pointers[i] = strings[i].data();
  return pointers;
}

class ForkedProcess final : public ChildProcess {
 public:
  ~ForkedProcess() override {
    Signal(SIGKILL);
    if (parent_.joinable()) parent_.join();
  }

  Result<> Launch(std::vector<std::string> command, const ProcessOptions& options) {
    if (pwrite(input_.fd(), options.input.data(), options.input.size(), 0) !=
        std::ssize(options.input)) {
      return Failure("cannot store the input of " + command[0]);
    }
    // The kernel kills the child when the thread that forked it ends, so each child gets a
    // thread that outlasts it.
    std::unique_lock lock(mutex_);
    parent_ = std::thread([&, this] { Reap(Fork(command, options)); });
    changed_.wait(lock, [this] { return pid_ != 0; });
    if (pid_ < 0) return Failure("cannot start " + command[0]);
    return {};
  }

  int pid() const override { return pid_; }

  void Signal(int signal) override {
    const std::lock_guard lock(mutex_);
    if (pid_ > 0 && !exit_code_) kill(pid_, signal);
  }

  std::optional<int> Wait(Duration timeout) override {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, timeout, [this] { return exit_code_.has_value(); });
    return exit_code_;
  }

  std::string Output() const override { return output_.Read(); }
  std::string Errors() const override { return errors_.Read(); }

 private:
  pid_t Fork(std::vector<std::string>& command, const ProcessOptions& options) const {
    auto environment = ChildEnvironment(options.env);
    const auto argv = PointersTo(command);
    const auto envp = PointersTo(environment);
    const pid_t parent = getpid();
    const pid_t child = fork();
    if (child != 0) return child;

    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(input_.fd(), STDIN_FILENO);
    dup2(output_.fd(), STDOUT_FILENO);
    dup2(errors_.fd(), STDERR_FILENO);
    // A listening socket that leaked into a child would stay open after its owner closed it.
    close_range(3, ~0U, 0);
    if (getppid() == parent &&
        (options.directory.empty() || chdir(options.directory.c_str()) == 0)) {
      execve(argv[0], argv.data(), envp.data());
    }
    _exit(127);
  }

  void Reap(pid_t child) {
    std::unique_lock lock(mutex_);
    pid_ = child;
    changed_.notify_all();
    if (child < 0) return;
    lock.unlock();
    // The id stays ours until the second wait, so `Signal` cannot hit another process.
    siginfo_t info{};
    while (waitid(P_PID, child, &info, WEXITED | WNOWAIT) < 0 && errno == EINTR) {
    }
    lock.lock();
    waitpid(child, nullptr, 0);
    exit_code_ = info.si_code == CLD_EXITED ? info.si_status : 128 + info.si_status;
    changed_.notify_all();
  }

  MemoryFile input_{0};
  MemoryFile output_{O_APPEND};
  MemoryFile errors_{O_APPEND};
  std::mutex mutex_;
  std::condition_variable changed_;
  pid_t pid_ = 0;
  std::optional<int> exit_code_;
  std::thread parent_;
};

}  // namespace

Result<std::unique_ptr<ChildProcess>> ChildProcess::Start(const std::vector<std::string>& command,
                                                          const ProcessOptions& options) {
  if (command.empty()) return Invalid("the command is empty");
  std::vector<std::string> resolved = command;
  resolved[0] = STOWAGE_TRY(FindProgram(command[0]));
  auto process = std::make_unique<ForkedProcess>();
  STOWAGE_TRY(process->Launch(std::move(resolved), options));
  return process;
}

Result<std::string> ChildProcess::Run(const std::vector<std::string>& command,
                                      const ProcessOptions& options, Duration timeout) {
  const auto process = STOWAGE_TRY(Start(command, options));
  const auto code = process->Wait(timeout);
  if (code == 0) return process->Output();
  return Failure(fmt::format("{} {}:\n{}{}", fmt::join(command, " "),
                             code ? fmt::format("exited with code {}", *code) : "did not finish",
                             process->Output(), process->Errors()));
}

}  // namespace stowage
