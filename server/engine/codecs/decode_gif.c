#include "engine/codecs/decoding.h"

#include "base/array.h"

#include <gif_lib.h>
#include <stdlib.h>

static int on_read(GifFileType *gif, GifByteType *out, int size) {
    return (int)decoding_read(gif->UserData, out, (size_t)size);
}

static bool refuse(struct decoding *job, int error) {
    if (error == D_GIF_ERR_NOT_ENOUGH_MEM)
        return fail_no_memory(job->fault);
    const char *reason = job->size ? GifErrorString(error) : "the file is truncated";
    return FAIL(job->fault, ISOBAKE_BAD_REQUEST, "broken GIF: %s",
                reason ? reason : "it has no picture");
}

static bool read_extension(GifFileType *gif, GraphicsControlBlock *control) {
    int code;
    GifByteType *block;
    if (!DGifGetExtension(gif, &code, &block))
        return false;
    if (block && code == GRAPHICS_EXT_FUNC_CODE)
        DGifExtensionToGCB(block[0], block + 1, control);
    while (block)
        if (!DGifGetExtensionNext(gif, &block))
            return false;
    return true;
}

static bool find_first_frame(GifFileType *gif, GraphicsControlBlock *control) {
    GifRecordType record;
    while (DGifGetRecordType(gif, &record)) {
        if (record != EXTENSION_RECORD_TYPE)
            return record == IMAGE_DESC_RECORD_TYPE && DGifGetImageDesc(gif);
        if (!read_extension(gif, control))
            break;
    }
    return false;
}

static uint32_t color_of(const ColorMapObject *palette, int index, int transparent) {
    if (!palette || index >= palette->ColorCount || index == transparent)
        return 0;
    GifColorType color = palette->Colors[index];
    return 0xff000000u | (uint32_t)color.Blue << 16 | (uint32_t)color.Green << 8 | color.Red;
}

/* As in Tiled, the background shows around a small frame only if no colour is transparent. */
static bool read_frame(GifFileType *gif, int transparent, GifPixelType *line, struct image *image) {
    static const struct { int first, step; } interlaced[] = {{0, 8}, {4, 8}, {2, 4}, {1, 2}};
    const GifImageDesc *frame = &gif->Image;
    const ColorMapObject *palette = frame->ColorMap ? frame->ColorMap : gif->SColorMap;
    uint32_t background = transparent < 0 ? color_of(gif->SColorMap, gif->SBackGroundColor, -1) : 0;
    for (size_t i = 0; background && i < (size_t)image->w * (size_t)image->h; i++)
        image->pixels[i] = background;
    for (size_t pass = 0; pass < (frame->Interlace ? COUNT_OF(interlaced) : 1); pass++) {
        int step = frame->Interlace ? interlaced[pass].step : 1;
        for (int y = frame->Top + interlaced[pass].first; y < frame->Top + frame->Height;
             y += step) {
            if (!DGifGetLine(gif, line, frame->Width))
                return false;
            for (int x = 0; y < image->h && x < frame->Width && frame->Left + x < image->w; x++)
                image_row(image, y)[frame->Left + x] = color_of(palette, line[x], transparent);
        }
    }
    return true;
}

static bool read_gif(struct decoding *job, GifFileType *gif) {
    GraphicsControlBlock control = {.TransparentColor = NO_TRANSPARENT_COLOR};
    if (!decoding_allocate(job, (uint32_t)gif->SWidth, (uint32_t)gif->SHeight))
        return false;
    if (!find_first_frame(gif, &control))
        return refuse(job, gif->Error);
    if (!gif->Image.Width || (size_t)gif->Image.Width * (size_t)gif->Image.Height > job->max_pixels)
        return FAIL(job->fault, ISOBAKE_BAD_REQUEST, "broken GIF: its first frame is %dx%d",
                    gif->Image.Width, gif->Image.Height);
    GifPixelType *line = calloc((size_t)gif->Image.Width, 1);
    if (!line)
        return fail_no_memory(job->fault);
    bool ok =
        read_frame(gif, control.TransparentColor, line, job->image) || refuse(job, gif->Error);
    free(line);
    return ok;
}

bool decode_gif(struct decoding *job) {
    int error = 0;
    GifFileType *gif = DGifOpen(job, on_read, &error);
    if (!gif)
        return refuse(job, error);
    bool ok = read_gif(job, gif);
    DGifCloseFile(gif, &error);
    return ok;
}
