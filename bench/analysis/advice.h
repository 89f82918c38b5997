/* When to advise another backend than the default. pick and report both decide through this. */
#pragma once

#include "analysis/statistics.h"

#include <stdbool.h>

/* Of the interval that a lead is given with. */
#define LEAD_CONFIDENCE 0.95
/* A smaller lead does not repay a setting that must be kept up. */
#define SMALLEST_USEFUL_LEAD 1.03

/* `lead` is the time of the simpler choice over that of the other. */
static inline bool is_worth_switching(interval lead) {
    return lead.low > 1 && lead.estimate > SMALLEST_USEFUL_LEAD;
}
