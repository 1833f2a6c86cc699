// Lets a C++ test run as several ranks of one job on loopback.
//
// A process has one job and one coordinator, and its event loops never stop. So each rank is a new
// run of the test program, filtered to the current test, and the test's own process joins no job.
#ifndef ONEFLOW_CORE_COMM_TESTING_RUN_RANKS_H_
#define ONEFLOW_CORE_COMM_TESTING_RUN_RANKS_H_

#include <spawn.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <fstream>
#include <functional>
#include <iostream>
#include <map>
#include <random>
#include <sstream>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "oneflow/core/comm/control/wait.h"
#include "oneflow/core/comm/net/socket.h"
#include "oneflow/core/common/maybe_matchers.h"

namespace oneflow::comm {

struct TestJob {
  int world_size = 1;
  bool shares_memory = true;
};

namespace run_ranks_detail {

inline constexpr char kChildVariable[] = "ONEFLOW_TEST_IS_RANK";
inline constexpr char kFinishedMarker[] = "[rank finished]";
inline constexpr char kKilledMarker[] = "[rank kills itself]";
// These only end a test that hangs. No test depends on how long anything takes.
inline constexpr int kWaitTimeoutSeconds = 60;
inline constexpr int kProcessTimeoutSeconds = 120;

// Returns this process's environment, with the job's variables in place of any launcher's.
inline std::vector<std::string> RankEnvironment(const TestJob& job, int rank,
                                                const std::string& run_id) {
  std::map<std::string, std::string> variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string text = *entry;
    const std::string name = text.substr(0, text.find('='));
    bool is_inherited = name.size() < text.size();
    for (const char* prefix : {"GTEST_", "MASTER_", "LOCAL_", "GROUP_", "TORCHELASTIC_"})
      is_inherited &= !name.starts_with(prefix);
    if (is_inherited) variables[name] = text.substr(name.size() + 1);
  }
  variables[kChildVariable] = "1";
  variables["RANK"] = absl::StrCat(rank);
  variables["WORLD_SIZE"] = variables["LOCAL_WORLD_SIZE"] = absl::StrCat(job.world_size);
  variables["ONEFLOW_COMM_SHARED_MEMORY"] = job.shares_memory ? "1" : "0";
  variables["ONEFLOW_JOB_TOKEN"] = run_id;
  // With a run's name and no port, the rendezvous is a Unix domain socket, so no port can clash.
  variables["TORCHELASTIC_RUN_ID"] = run_id;
  variables.erase("ONEFLOW_MASTER_PORT");
  // By default, ThreadSanitizer sleeps for a second at exit if other threads are running.
  variables["TSAN_OPTIONS"] += " halt_on_error=1 atexit_sleep_ms=10";

  std::vector<std::string> entries;
  entries.reserve(variables.size());
  for (const auto& [name, value] : variables) entries.push_back(absl::StrCat(name, "=", value));
  return entries;
}

// A run of the current test in a child process, whose output is captured.
class RankProcess {
 public:
  explicit RankProcess(std::vector<std::string> environment)
      : output_(memfd_create("rank-output", MFD_CLOEXEC)) {
    const ::testing::TestInfo& test = *::testing::UnitTest::GetInstance()->current_test_info();
    std::string program = "/proc/self/exe";
    std::string filter = absl::StrCat("--gtest_filter=", test.test_suite_name(), ".", test.name());
    char* const arguments[] = {program.data(), filter.data(), nullptr};
    std::vector<char*> variables;
    variables.reserve(environment.size() + 1);
    for (std::string& entry : environment) variables.push_back(entry.data());
    variables.push_back(nullptr);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output_.get(), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output_.get(), STDERR_FILENO);
    spawn_error_ =
        posix_spawn(&pid_, program.c_str(), &actions, nullptr, arguments, variables.data());
    posix_spawn_file_actions_destroy(&actions);
  }

  // Waits for the process. It must have run the body to its end, or have called KillThisRank.
  ::testing::AssertionResult Join() {
    int status = 0;
    if (spawn_error_ != 0 || waitpid(pid_, &status, 0) != pid_)
      return ::testing::AssertionFailure() << "it did not run; posix_spawn gave " << spawn_error_;
    std::ostringstream stream;
    stream << std::ifstream(absl::StrCat("/proc/self/fd/", output_.get())).rdbuf();
    const std::string output = stream.str();
    const auto has = [&](const char* text) { return output.find(text) != std::string::npos; };
    const bool was_killed = WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL;
    const bool ended_well = has(kKilledMarker) ? was_killed : has(kFinishedMarker) && status == 0;
    if (ended_well && !has("Sanitizer:")) return ::testing::AssertionSuccess();
    return ::testing::AssertionFailure() << "its wait status is " << status << ":\n" << output;
  }

 private:
  FileDescriptor output_;
  pid_t pid_ = 0;
  int spawn_error_ = 0;
};

}  // namespace run_ranks_detail

// Runs `body` in a process for each rank. The test fails if any rank has a failed expectation, a
// crash or a sanitizer's report. A test may call this once, and should do nothing else.
inline void RunRanks(const TestJob& job, const std::function<void(int rank)>& body) {
  using namespace run_ranks_detail;
  if (std::getenv(kChildVariable) != nullptr) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    alarm(kProcessTimeoutSeconds);
    ASSERT_THAT(SetTimeout(kWaitTimeoutSeconds), Succeeds());
    body(ThisJob().value()->rank);
    std::cout << kFinishedMarker << '\n';
    return;
  }
  const std::string run_id = absl::StrCat("test-", getpid(), "-", std::random_device()());
  std::vector<RankProcess> processes;
  processes.reserve(job.world_size);
  for (int rank = 0; rank < job.world_size; ++rank)
    processes.emplace_back(RankEnvironment(job, rank, run_id));
  for (int rank = 0; rank < job.world_size; ++rank)
    EXPECT_TRUE(processes[rank].Join()) << "in rank " << rank;
}

// Ends this rank by SIGKILL, so that it has no chance to tell the others.
inline void KillThisRank() {
  if (!::testing::Test::HasFailure()) std::cout << run_ranks_detail::kKilledMarker << '\n';
  std::cout.flush();
  raise(SIGKILL);
}

}  // namespace oneflow::comm

#endif  // ONEFLOW_CORE_COMM_TESTING_RUN_RANKS_H_
