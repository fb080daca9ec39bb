/* This uses libjpeg, since TurboJPEG reports only a file's first warning, and a harmless one would
 * hide a later one that lost pixels. */
#include "engine/codecs/decoding.h"

#include <setjmp.h>
#include <stdio.h>

#include <jerror.h>
#include <jpeglib.h>

enum { MAX_SCANS = 500 /* each is a pass over the whole image, and can be a few bytes long */ };

struct jpeg_reader {
    struct jpeg_decompress_struct codec; /* first, since callbacks get its address */
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    jmp_buf failure;
    struct decoding *job;
    bool ended_early;
};

static void on_error(j_common_ptr codec) {
    struct jpeg_reader *reader = (struct jpeg_reader *)codec;
    char message[JMSG_LENGTH_MAX];
    codec->err->format_message(codec, message);
    if (codec->err->msg_code == JERR_OUT_OF_MEMORY)
        fail_no_memory(reader->job->fault);
    else
        fault_set(reader->job->fault, ISOBAKE_BAD_REQUEST, "broken JPEG: %s",
                  reader->ended_early ? "the file is truncated" : message);
    longjmp(reader->failure, 1);
}

static void on_message(j_common_ptr codec, int level) {
    if (level >= 0)
        return; /* a trace, not a warning */
    switch (codec->err->msg_code) {
    case JWRN_JPEG_EOF:
        ((struct jpeg_reader *)codec)->ended_early = true;
        break;
    case JWRN_ADOBE_XFORM:
    case JWRN_BOGUS_PROGRESSION:
    case JWRN_EXTRANEOUS_DATA:
    case JWRN_JFIF_MAJOR:
    case JWRN_NOT_SEQUENTIAL:
        break;
    default:
        on_error(codec);
    }
}

static void on_progress(j_common_ptr codec) {
    struct jpeg_reader *reader = (struct jpeg_reader *)codec;
    if (reader->codec.input_scan_number <= MAX_SCANS)
        return;
    fault_set(reader->job->fault, ISOBAKE_TOO_LARGE, "the JPEG has more than %d scans", MAX_SCANS);
    longjmp(reader->failure, 1);
}

/* For a file that lacks its end marker. A cut inside a Huffman scan gives a warning of its own, but
 * one between scans does not. */
static bool has_every_scan(struct jpeg_decompress_struct *codec) {
    if (!codec->progressive_mode || codec->arith_code)
        return !codec->arith_code && !jpeg_has_multiple_scans(codec);
    for (int component = 0; component < codec->num_components; component++)
        for (int i = 0; i < DCTSIZE2; i++)
            if (codec->coef_bits[component][i])
                return false;
    return true;
}

/* CMYK files store each ink inverted, so a channel is its value times that of black. */
static void convert_cmyk(uint32_t *row, int32_t count) {
    for (int32_t x = 0; x < count; x++)
        row[x] = pixel_scale(row[x], row[x] >> 24) | 0xff000000u;
}

static bool read_jpeg(struct jpeg_reader *reader) {
    struct jpeg_decompress_struct *codec = &reader->codec;
    struct decoding *job = reader->job;
    if (setjmp(reader->failure))
        return false;
    jpeg_create_decompress(codec);
    codec->progress = &reader->progress;
    jpeg_mem_src(codec, job->bytes, job->size);
    jpeg_read_header(codec, TRUE);
    if (!decoding_allocate(job, codec->image_width, codec->image_height))
        return false;
    if (codec->out_color_space != JCS_CMYK)
        codec->out_color_space = JCS_EXT_RGBA;
    jpeg_start_decompress(codec);
    for (int32_t y = 0; y < job->image->h; y++) {
        jpeg_read_scanlines(codec, &(JSAMPROW){(JSAMPROW)image_row(job->image, y)}, 1);
        if (codec->out_color_space == JCS_CMYK)
            convert_cmyk(image_row(job->image, y), job->image->w);
    }
    return !reader->ended_early || has_every_scan(codec) ||
           FAIL(job->fault, ISOBAKE_BAD_REQUEST, "broken JPEG: the file is truncated");
}

bool decode_jpeg(struct decoding *job) {
    struct jpeg_reader reader = {.progress.progress_monitor = on_progress, .job = job};
    reader.codec.err = jpeg_std_error(&reader.errors);
    reader.errors.error_exit = on_error;
    reader.errors.emit_message = on_message;
    bool ok = read_jpeg(&reader);
    jpeg_destroy_decompress(&reader.codec);
    return ok;
}
