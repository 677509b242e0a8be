// CUB as a peer, called directly. ProcessPeer.java describes the conversation, and OpsCase.java and
// GpuArrayCases.java the work. Scratch memory is found before the clock starts, and small results land in
// pinned memory.
#include <thrust/iterator/counting_iterator.h>

#include <algorithm>
#include <chrono>
#include <cub/cub.cuh>
#include <functional>
#include <iomanip>
#include <iostream>
#include <map>
#include <vector>

static void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::cerr << cudaGetErrorString(status) << std::endl;
  std::exit(1);
}

template <class T>
static void renew(T*& memory, size_t count) {
  check(cudaFree(memory));
  check(cudaMalloc(&memory, count * sizeof(T)));
}

template <class T>
static double fetch(const T* element) {
  T value;
  check(cudaMemcpy(&value, element, sizeof value, cudaMemcpyDefault));
  return value;
}

struct Data {
  int n, *keys, *places, *sorted, *out, *spare, *carried, *moved;
  float *a, *b, *fine;
  unsigned char *uniform, *skewed;

  __device__ void operator()(int i) const {
    unsigned h = i * 0x9E3779B1u;
    h = (h ^ h >> 15) * 0x85EBCA6Bu;
    h ^= h >> 13;
    keys[i] = h;
    places[i] = h % n;
    sorted[i] = i * 100000LL / n;
    fine[i] = (h >> 8) * 0x1p-24f;
    a[i] = (h & 0xFFFF) * 0x1p-16f;
    b[i] = (h >> 16) * 0x1p-16f;
    uniform[i] = h >> 24;
    skewed[i] = h % 16 == 0 ? h >> 24 : 0;
  }
};

struct Step {
  __device__ int operator()(int x) const { return x * 3 + 1; }
};

struct Positive {
  __device__ bool operator()(int x) const { return x > 0; }
};

struct Squared {
  const float *a, *b;
  __device__ float operator()(int i) const { return (a[i] - b[i]) * (a[i] - b[i]); }
};

struct Gather {
  const int* table;
  __device__ int operator()(int place) const { return table[place]; }
};

// Of the elements that name one place the last wins, as in Kiln.
struct Scatter : Data {
  bool claims;
  __device__ void operator()(int i) const {
    if (claims) {
      atomicMax(spare + places[i], i + 1);
    } else if (spare[places[i]] == i + 1) {
      out[places[i]] = keys[i];
    }
  }
};

struct Results {
  float total;
  int kept, counts[256];
  int64_t position;
};

struct Case {
  std::function<cudaError_t()> work;
  std::function<double()> sample;
};

int main() {
  Data d{};
  Results* host;
  check(cudaMallocHost(&host, sizeof *host));
  int* counts = nullptr;
  renew(counts, 256);
  char *scratch = nullptr, *owned = nullptr;
  size_t bytes = 0, room = 0;
  cub::DoubleBuffer<int> keys, values;

  auto middle = [&] { return fetch(d.out + d.n / 2); };
  auto total = [&] { return host->total; };
  auto histogram = [&](auto*& samples, auto low, auto high) {
    return Case{[&, low, high] {
                  check(cub::DeviceHistogram::HistogramEven(scratch, bytes, samples, counts, 257, low, high, d.n));
                  return cudaMemcpyAsync(host->counts, counts, sizeof host->counts, cudaMemcpyDefault);
                },
                [&] { return host->counts[0]; }};
  };
  std::map<std::string, Case> cases = {
      {"MAP", {[&] { return cub::DeviceTransform::Transform(d.keys, d.out, d.n, Step{}); }, middle}},
      {"SUM", {[&] { return cub::DeviceReduce::Sum(scratch, bytes, d.a, &host->total, d.n); }, total}},
      {"DISTANCE",
       {[&] {
          return cub::DeviceReduce::TransformReduce(scratch, bytes, thrust::counting_iterator<int>(0), &host->total,
                                                    d.n, cuda::std::plus<>{}, Squared{d.a, d.b}, 0.f);
        },
        total}},
      {"ARG_MAX",
       {[&] { return cub::DeviceReduce::ArgMax(scratch, bytes, d.a, &host->total, &host->position, d.n); },
        [&] { return host->position; }}},
      {"SCAN", {[&] { return cub::DeviceScan::InclusiveSum(scratch, bytes, d.keys, d.out, d.n); }, middle}},
      {"FLOAT_SCAN",
       {[&] { return cub::DeviceScan::InclusiveSum(scratch, bytes, d.a, (float*)d.out, d.n); },
        [&] { return fetch((float*)d.out + d.n / 2); }}},
      {"FILTER",
       {[&] { return cub::DeviceSelect::If(scratch, bytes, d.keys, d.out, &host->kept, d.n, Positive{}); },
        [&] { return host->kept; }}},
      {"GATHER", {[&] { return cub::DeviceTransform::Transform(d.places, d.out, d.n, Gather{d.keys}); }, middle}},
      {"SCATTER",
       {[&] {
          check(cudaMemsetAsync(d.spare, 0, d.n * sizeof(int)));
          check(cub::DeviceFor::Bulk(d.n, Scatter{d, true}));
          return cub::DeviceFor::Bulk(d.n, Scatter{d, false});
        },
        [&] { return fetch(d.out + (int)fetch(d.places + d.n / 2)); }}},
      {"HISTOGRAM", histogram(d.uniform, 0, 256)},
      {"SKEWED_HISTOGRAM", histogram(d.skewed, 0, 256)},
      {"FLOAT_HISTOGRAM", histogram(d.a, 0.f, 1.1f)},
      {"SUM_BY_SORTED_KEY",
       {[&] {
          return cub::DeviceReduce::ReduceByKey(scratch, bytes, d.sorted, d.spare, d.fine, (float*)d.out, &host->kept,
                                                cuda::std::plus<>{}, d.n);
        },
        [&] { return fetch((float*)d.out + host->kept - 1); }}},
      {"UNIQUE",
       {[&] { return cub::DeviceSelect::Unique(scratch, bytes, d.sorted, d.out, &host->kept, d.n); },
        [&] { return fetch(d.out + host->kept - 1); }}},
      {"SORT",
       {[&] { return cub::DeviceRadixSort::SortKeys(scratch, bytes, keys, d.n); },
        [&] { return fetch(keys.Current() + d.n / 2); }}},
      {"SORT_PAIRS",
       {[&] { return cub::DeviceRadixSort::SortPairs(scratch, bytes, keys, values, d.n); },
        [&] { return fetch(values.Current() + d.n / 2); }}}};
  std::cout << "ready" << std::endl << std::setprecision(17);

  std::string name;
  for (size_t n, repeats; std::cin >> name >> n >> repeats;) {
    if (!cases.count(name)) {
      std::cout << "none" << std::endl;
      continue;
    }
    if (d.n != n) {
      d.n = n;
      for (int** ints : {&d.keys, &d.places, &d.sorted, &d.out, &d.spare, &d.carried, &d.moved}) renew(*ints, n);
      for (float** floats : {&d.a, &d.b, &d.fine}) renew(*floats, n);
      for (unsigned char** small : {&d.uniform, &d.skewed}) renew(*small, n);
      check(cub::DeviceFor::Bulk(d.n, d));
    }
    // With no scratch memory, a call only says how much it needs.
    scratch = nullptr;
    check(cases[name].work());
    if (bytes >= room) renew(owned, room = bytes + 1);
    scratch = owned;
    std::vector<double> millis;
    while (millis.size() < repeats) {
      if (name.rfind("SORT", 0) == 0) {
        check(cudaMemcpy(d.out, d.keys, n * sizeof(int), cudaMemcpyDefault));
        check(cudaMemcpy(d.carried, d.places, n * sizeof(int), cudaMemcpyDefault));
        keys = {d.out, d.spare};
        values = {d.carried, d.moved};
      }
      check(cudaDeviceSynchronize());
      auto start = std::chrono::steady_clock::now();
      check(cases[name].work());
      check(cudaDeviceSynchronize());
      millis.push_back(
          std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
    }
    std::sort(millis.begin(), millis.end());
    std::cout << millis[repeats / 2] << " " << cases[name].sample() << std::endl;
  }
}
