#pragma once

#include "base/sized_struct.h"
