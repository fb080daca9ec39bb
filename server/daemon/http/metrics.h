/* The daemon's counters in Prometheus's text format. */
#pragma once

#include "daemon/rpc/service.h"

#include <stdio.h>

#define METRICS_TYPE "text/plain; version=0.0.4; charset=utf-8"

void metrics_write(struct service *service, FILE *out);
