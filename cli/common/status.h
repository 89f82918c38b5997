/* The exit statuses of both programs. */
#pragma once

enum {
    STATUS_OK,
    STATUS_FAILURE,
    STATUS_USAGE,
    STATUS_NO_VERDICT
};
