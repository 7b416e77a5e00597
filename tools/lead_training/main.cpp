// The command: collects samples on every core, fits the weights and writes them.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <thread>

#include "training.hpp"

using namespace redouble;
using namespace redouble::solver;

int main(int count, char** arguments) {
  const int deals = count == 3 ? std::atoi(arguments[1]) : 0;
  if (deals < 10) {
    std::fputs("Usage: lead_training DEALS WEIGHTS_FILE, with at least 10 deals\n", stderr);
    return 2;
  }

  std::vector<std::vector<training::Sample>> by_deal(static_cast<u32>(deals));
  std::vector<std::thread> workers;
  const u32 cores = std::max(std::thread::hardware_concurrency(), 1u);
  for (u32 core = 0; core < cores; ++core)
    workers.emplace_back([&, core] {
      for (u32 seed = core; seed < by_deal.size(); seed += cores)
        by_deal[seed] = training::collect(seed);
    });
  for (std::thread& worker : workers) worker.join();

  std::vector<training::Sample> samples;
  for (const auto& some : by_deal) samples.insert(samples.end(), some.begin(), some.end());
  const auto weights = training::fit(std::move(samples));

  std::ofstream file(arguments[2], std::ios::binary);
  if (file.write(reinterpret_cast<const char*>(weights.get()), sizeof(leads::Weights)).flush())
    return 0;
  std::fprintf(stderr, "Could not write %s\n", arguments[2]);
  return 1;
}
