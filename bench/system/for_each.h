/* A loop over an array that may be NULL when it is empty, where `items + count` would be undefined. */
#pragma once

#define FOR_EACH(item, items, count)                                                                         \
    for (__typeof__ (&*(items))(item) = (items); (item) && (item) < (items) + (count); (item)++)
