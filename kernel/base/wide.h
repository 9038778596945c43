// Wider vector instructions, on the hosts that have them.
#pragma once

namespace vix {

// As glibc sees it, so GLIBC_TUNABLES can hide it.
bool HostHasAvx2();

template <typename Body>
[[gnu::target("avx2"), gnu::flatten]] auto RunWithAvx2(const Body& body) {
  return body();
}

template <typename Body>
[[gnu::flatten]] auto RunWithSse2(const Body& body) {
  return body();
}

// Runs `body`, and all that can be inlined into it, as compiled for this host. The results are the same either way:
// lanes round as scalars do, and neither version reorders a sum or fuses a multiplication.
template <typename Body>
auto RunWide(const Body& body) {
  return HostHasAvx2() ? RunWithAvx2(body) : RunWithSse2(body);
}

}  // namespace vix
