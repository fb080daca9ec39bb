/* All of the library's geometry. None of it does I/O or needs a daemon. */
#ifndef ISOBAKE_GEOMETRY_H
#define ISOBAKE_GEOMETRY_H

#include <isobake/camera.h>
#include <isobake/curve.h>
#include <isobake/depth.h>
#include <isobake/flow.h>
#include <isobake/footprint.h>
#include <isobake/hit.h>
#include <isobake/path.h>
#include <isobake/sight.h>
#include <isobake/terrain.h>

#endif
