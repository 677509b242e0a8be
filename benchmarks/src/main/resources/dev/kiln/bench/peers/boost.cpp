// Boost.Compute as a peer. ProcessPeer.java describes the conversation, and OpsCase.java and
// StepJob.java the work.
#define CL_TARGET_OPENCL_VERSION 120
#include <algorithm>
#include <boost/compute/algorithm/copy_if.hpp>
#include <boost/compute/algorithm/inclusive_scan.hpp>
#include <boost/compute/algorithm/reduce.hpp>
#include <boost/compute/algorithm/sort.hpp>
#include <boost/compute/algorithm/transform_reduce.hpp>
#include <boost/compute/container/vector.hpp>
#include <boost/compute/iterator/zip_iterator.hpp>
#include <boost/compute/lambda.hpp>
#include <chrono>
#include <functional>
#include <iomanip>
#include <iostream>
#include <map>

namespace bc = boost::compute;

static const char* KERNELS = R"(
kernel void fill(global int* keys, global float* a, global float* b) {
  uint i = get_global_id(0), h = i * 0x9E3779B1u;
  h = (h ^ h >> 15) * 0x85EBCA6Bu;
  h ^= h >> 13;
  keys[i] = h;
  a[i] = (h & 0xFFFF) * 0x1p-16f;
  b[i] = (h >> 16) * 0x1p-16f;
}

kernel void step_float(global const float* in, global float* out, int length) {
  int i = get_global_id(0);
  if (i < length) out[i] = in[i] * 3 + 1;
})";

int main(int, char** argv) {
  bc::device device = bc::system::find_device(argv[1]);
  bc::context context(device);
  bc::command_queue queue(context, device);
  bc::program program = bc::program::build_with_source(KERNELS, context);
  bc::kernel fill(program, "fill"), step(program, "step_float");
  std::vector<float> input, output;
  bc::vector<int> keys(context), out(context);
  bc::vector<float> a(context), b(context);
  float total = 0;
  size_t kept = 0;
  std::map<std::string, std::function<void()>> cases = {
      {"JOB",
       [&] {
         bc::copy(input.begin(), input.end(), a.begin(), queue);
         queue.enqueue_1d_range_kernel(step, 0, (input.size() + 255) / 256 * 256, 0);
         bc::copy(b.begin(), b.end(), output.begin(), queue);
       }},
      {"SUM", [&] { bc::reduce(a.begin(), a.end(), &total, queue); }},
      {"DISTANCE",
       [&] {
         auto pairs = bc::make_zip_iterator(boost::make_tuple(a.begin(), b.begin()));
         auto difference = bc::lambda::get<0>(bc::lambda::_1) - bc::lambda::get<1>(bc::lambda::_1);
         bc::transform_reduce(pairs, pairs + a.size(), &total, difference * difference,
                              bc::plus<float>(), queue);
       }},
      {"SCAN", [&] { bc::inclusive_scan(keys.begin(), keys.end(), out.begin(), queue); }},
      {"FILTER",
       [&] {
         kept = bc::copy_if(keys.begin(), keys.end(), out.begin(), bc::lambda::_1 > 0, queue) - out.begin();
       }},
      {"SORT", [&] { bc::sort(out.begin(), out.end(), queue); }}};
  std::cout << "ready" << std::endl << std::setprecision(17);

  std::string name;
  for (size_t n, repeats; std::cin >> name >> n >> repeats;) {
    if (!cases.count(name)) {
      std::cout << "none" << std::endl;
      continue;
    }
    if (keys.size() != n) {
      keys = bc::vector<int>(n, context);
      out = bc::vector<int>(n, context);
      a = bc::vector<float>(n, context);
      b = bc::vector<float>(n, context);
      fill.set_args(keys.get_buffer(), a.get_buffer(), b.get_buffer());
      queue.enqueue_1d_range_kernel(fill, 0, n, 0);
    }
    if (name == "JOB" && input.size() != n) {
      input.resize(n);
      output.resize(n);
      for (size_t i = 0; i < n; i++) input[i] = i % 40;
      step.set_args(a.get_buffer(), b.get_buffer(), int(n));
    }
    std::vector<double> millis;
    while (millis.size() < repeats) {
      if (name == "SORT") bc::copy(keys.begin(), keys.end(), out.begin(), queue);
      queue.finish();
      auto start = std::chrono::steady_clock::now();
      cases[name]();
      queue.finish();
      millis.push_back(
          std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
    }
    std::sort(millis.begin(), millis.end());
    double sample = name == "FILTER" ? double(kept) : name == "JOB" ? output.back() : total;
    if (name == "SCAN" || name == "SORT") sample = (out.begin() + n / 2).read(queue);
    std::cout << millis[repeats / 2] << " " << sample << std::endl;
  }
}
