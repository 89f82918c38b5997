/* Making a failing case as small and plain as it can be. */
#pragma once

#include "conformance/test_case.h"

/* Replaces the case by ever smaller ones for which `still_fails` is true. */
void shrink(test_case *input, bool (*still_fails)(void *context, const test_case *candidate), void *context);
