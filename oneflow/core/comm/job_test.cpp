#include "oneflow/core/comm/job.h"

#include <map>

#include "oneflow/core/common/maybe_matchers.h"

namespace oneflow::comm {
namespace {

using ::testing::ElementsAre;

Job JobOf(const std::map<std::string, std::string>& variables) {
  return Job::FromEnvironment([&](const char* name) {
           return variables.contains(name) ? variables.at(name).c_str() : nullptr;
         })
      .value();
}

std::array<int, 4> PlaceOf(const Job& job) {
  return {job.rank, job.world_size, job.local_rank, job.nodes};
}

TEST(JobTest, ReadsAStepOfSlurmButNotItsBatchScript) {
  std::map<std::string, std::string> variables = {
      {"SLURM_PROCID", "0"}, {"SLURM_NTASKS", "8"}, {"SLURM_NNODES", "4"}};
  EXPECT_THAT(PlaceOf(JobOf(variables)), ElementsAre(0, 1, 0, 1));
  variables["SLURM_PROCID"] = "5";
  variables.insert({{"SLURM_STEP_ID", "0"},
                    {"SLURM_STEP_NUM_TASKS", "6"},
                    {"SLURM_STEP_NUM_NODES", "2"},
                    {"SLURM_LOCALID", "2"}});
  EXPECT_THAT(PlaceOf(JobOf(variables)), ElementsAre(5, 6, 2, 2));
}

TEST(JobTest, TheInnermostLauncherWins) {
  EXPECT_THAT(PlaceOf(JobOf({{"RANK", "3"},
                             {"WORLD_SIZE", "4"},
                             {"LOCAL_WORLD_SIZE", "2"},
                             {"OMPI_COMM_WORLD_RANK", "1"},
                             {"OMPI_COMM_WORLD_SIZE", "2"}})),
              ElementsAre(3, 4, 1, 2));
}

TEST(JobTest, LoopbackMeansOneHost) {
  EXPECT_THAT(PlaceOf(JobOf({{"RANK", "3"}, {"WORLD_SIZE", "4"}, {"MASTER_ADDR", "localhost"}})),
              ElementsAre(3, 4, 3, 1));
  EXPECT_THAT(PlaceOf(JobOf({{"RANK", "3"}, {"WORLD_SIZE", "4"}, {"MASTER_ADDR", "192.0.2.1"}})),
              ElementsAre(3, 4, 0, 4));
}

TEST(JobTest, LeavesTorchrunItsPort) {
  EXPECT_EQ(JobOf({{"RANK", "0"},
                   {"WORLD_SIZE", "2"},
                   {"MASTER_PORT", "29500"},
                   {"TORCHELASTIC_USE_AGENT_STORE", "True"}})
                .master_port,
            29501);
}

}  // namespace
}  // namespace oneflow::comm
