// The start of each generated DLL.
#pragma once

#define CUPORT_GENERATED
#include "arguments.hpp"

// NOLINTBEGIN(misc-definitions-in-headers): a DLL has one source.

// The compiler refers to this wherever floating point is used.
extern "C" int _fltused = 0;  // NOLINT(bugprone-reserved-identifier)

extern "C" int on_load_or_unload(void* module, unsigned reason, void* /*unused*/) {
  constexpr unsigned kProcessAttach = 1;
  return reason != kProcessAttach || cuport::bridge::pin(module);
}

// NOLINTEND(misc-definitions-in-headers)
