/* The events of a Java service's log. */
#pragma once

#include "text_maker.h"

/* A line that starts with a date, and sometimes a stack trace. */
void java_event(text_maker *maker);
