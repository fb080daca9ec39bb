/* Finished frames as the changes from one to the next. The rules of client.h hold here. */
#ifndef ISOBAKE_PATCHES_H
#define ISOBAKE_PATCHES_H

#include <isobake/client.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Copy `picture` into `target`, in place of what is there. Patches never overlap. */
typedef struct isobake_patch {
    const struct isobake_patch *next; /* The next patch, or null. */
    const isobake_picture *picture;   /* In the view's format, and as large as `target`. */
    isobake_area target;              /* In screen pixels, inside the viewport. */
} isobake_patch;

typedef struct isobake_changes {
    uint64_t stamp;               /* Names the patched picture: pass it as the next `since`. */
    int32_t w, h;                 /* The size of the whole picture. */
    const isobake_patch *patches; /* A linked list, or null if nothing has changed. */
    size_t patch_count;           /* The length of that list. */
} isobake_changes;

/* As isobake_render(), but only the parts that differ from the picture of stamp `since`. For 0, or
 * a picture that the daemon no longer knows, one patch covers the viewport. The client owns the
 * result until another render of either kind succeeds. */
ISOBAKE_API isobake_status isobake_render_changes(isobake_client *client, const isobake_view *view,
                                                  uint64_t since, const isobake_changes **changes,
                                                  isobake_ticket *ticket);

#ifdef __cplusplus
}
#endif
#endif
