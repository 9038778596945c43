#include "kernel/base/wide.h"

#ifndef _Bool
#define _Bool bool  // NOLINT(bugprone-reserved-identifier): glibc's header is written for C.
#endif
#include <sys/platform/x86.h>

namespace vix {

bool HostHasAvx2() {
  static const bool active = CPU_FEATURE_ACTIVE(AVX2);
  return active;
}

}  // namespace vix
