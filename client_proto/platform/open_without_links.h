#pragma once

/* Opens an absolute path for reading, without blocking. It follows no symbolic link, so one that
 * appears after the path was checked cannot lead elsewhere. Overwrites `path`. Returns a
 * descriptor, or -1 with errno set. */
int open_without_links(char *path);
