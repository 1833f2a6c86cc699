#include "oneflow/core/device/cpu/thread_count.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

namespace oneflow::cpu {
namespace {

class CgroupQuotaTest : public ::testing::Test {
 protected:
  ~CgroupQuotaTest() override { std::filesystem::remove_all(root_); }

  void Write(const std::string& name, const std::string& text) const {
    std::filesystem::create_directories((root_ / name).parent_path());
    std::ofstream(root_ / name) << text;
  }

  std::optional<int64_t> Quota() const { return CgroupCpuQuota(root_.string() + "/"); }

 private:
  const std::filesystem::path root_ = ::testing::TempDir() + "cgroup-" + std::to_string(getpid());
};

TEST_F(CgroupQuotaTest, TakesTheTightestAncestorAndRoundsUp) {
  Write("proc/self/cgroup", "0::/pod/job\n");
  Write("sys/fs/cgroup/pod/job/cpu.max", "max 100000\n");
  EXPECT_EQ(Quota(), std::nullopt);
  Write("sys/fs/cgroup/cpu.max", "800000 100000\n");
  Write("sys/fs/cgroup/pod/cpu.max", "250000 100000\n");
  EXPECT_EQ(Quota(), 3);
}

TEST_F(CgroupQuotaTest, ReadsVersionOne) {
  Write("proc/self/cgroup", "5:cpuset:/other\n4:cpu,cpuacct:/job\n");
  Write("sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_period_us", "100000\n");
  Write("sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(Quota(), std::nullopt);
  Write("sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_quota_us", "200000\n");
  EXPECT_EQ(Quota(), 2);
}

}  // namespace
}  // namespace oneflow::cpu
