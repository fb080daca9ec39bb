/* Maps with far more art at hand than they use, for tests and benchmarks. */
#pragma once

/* A map in the scratch folder with a collection of `count` images of 512 by 256, of which its one
 * layer shows the first `used`. Image i is library-i.png. Returns the map's path. */
const char *write_library_map(const char *name, int count, int used);

/* A map of `count` tile objects that each have another size, of about `side` pixels each way. */
const char *write_scaled_objects(const char *name, int count, int side);
