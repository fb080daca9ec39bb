#include "engine/tiled/builder.h"

#include "base/array.h"

#include <expat.h>
#include <iconv.h>
#include <stdlib.h>

enum encoding { ENCODING_TAGS, ENCODING_CSV, ENCODING_BASE64 };

struct xml_parser {
    XML_Parser expat;
    struct builder *builder;
    uint32_t lines_skipped;
    bool failed;
    XML_Index progress;     /* where the latest whole token began */
    enum encoding encoding; /* of the latest <data> */
    bool in_cell;           /* a <tile> of data, which becomes no element */
    char *text;             /* of the latest <property>, <item> or <text> */
    size_t text_size, text_capacity;
};

static void note_place(struct xml_parser *parser) {
    parser->builder->line =
        parser->lines_skipped + (uint32_t)XML_GetCurrentLineNumber(parser->expat);
}

/* Expat may still call a handler after it was stopped, so each looks at `failed` first. */
static void conclude(struct xml_parser *parser, bool ok) {
    parser->progress = XML_GetCurrentByteIndex(parser->expat);
    if (ok)
        return;
    note_place(parser);
    parser->failed = true;
    XML_StopParser(parser->expat, XML_FALSE);
}

static bool add_cell(struct xml_parser *parser, struct payload *payload, const char **attributes) {
    while (*attributes && strcmp(*attributes, "gid"))
        attributes += 2;
    parser->in_cell = true;
    return payload_add_cell(payload, text_of(*attributes ? attributes[1] : "0"),
                            parser->builder->fault);
}

static bool open_data(struct xml_parser *parser, const struct element *data) {
    const char *encoding = element_string(data, "encoding", "");
    parser->encoding = !strcmp(encoding, "csv")      ? ENCODING_CSV
                       : !strcmp(encoding, "base64") ? ENCODING_BASE64
                                                     : ENCODING_TAGS;
    if (*encoding && parser->encoding == ENCODING_TAGS)
        return FAIL(parser->builder->fault, ISOBAKE_BAD_MAP,
                    "the encoding '%.40s' is neither csv nor base64", encoding);
    return builder_attach_payload(parser->builder);
}

static bool open_tag(struct xml_parser *parser, const char *name, const char **attributes) {
    struct builder *builder = parser->builder;
    const struct element *parent = builder_element(builder, 0);
    struct payload *payload = parent ? parent->payload : NULL;
    if (parser->in_cell)
        return FAIL(builder->fault, ISOBAKE_BAD_MAP, "a <tile> of a layer cannot hold a tag");
    if (payload && !strcmp(name, "tile"))
        return add_cell(parser, payload, attributes);

    note_place(parser);
    parser->text_size = 0;
    if (!builder_open(builder, ELEMENT_TAG, builder_keep(builder, text_of(name))))
        return false;
    for (; *attributes; attributes += 2)
        if (!builder_add(builder, ELEMENT_STRING, builder_keep(builder, text_of(attributes[0])),
                         text_of(attributes[1])))
            return false;
    if (!strcmp(name, "data"))
        return open_data(parser, builder_element(builder, 0));
    return !payload || builder_attach_payload(builder);
}

static bool close_tag(struct xml_parser *parser) {
    struct builder *builder = parser->builder;
    if (parser->in_cell) {
        parser->in_cell = false;
        return true;
    }
    struct element *element = builder_element(builder, 0);
    builder_close(builder);
    if (element->payload)
        return parser->encoding != ENCODING_CSV ||
               payload_end_csv(element->payload, builder->fault);
    element->text = builder_keep(builder, (struct text){parser->text, parser->text_size});
    parser->text_size = 0;
    return element->text != NULL;
}

static bool add_text(struct xml_parser *parser, struct text text) {
    const struct element *element = builder_element(parser->builder, 0);
    struct fault *fault = parser->builder->fault;
    if (element->payload && parser->encoding == ENCODING_CSV)
        return payload_add_csv(element->payload, text, fault);
    if (element->payload && parser->encoding == ENCODING_BASE64)
        return payload_add_base64(element->payload, text, fault);
    if (!text.size || (strcmp(element->name, "property") && strcmp(element->name, "item") &&
                       strcmp(element->name, "text")))
        return true;
    if (parser->text_size + text.size > TILED_MAX_TEXT_BYTES)
        return builder_refuse_long_text(parser->builder);
    if (!ARRAY_RESERVE(parser->text, parser->text_capacity, parser->text_size + text.size))
        return fail_no_memory(fault);
    memcpy(parser->text + parser->text_size, text.bytes, text.size);
    parser->text_size += text.size;
    return true;
}

static void on_start(void *context, const char *name, const char **attributes) {
    struct xml_parser *parser = context;
    if (!parser->failed)
        conclude(parser, open_tag(parser, name, attributes));
}

static void on_end(void *context, const char *name) {
    struct xml_parser *parser = context;
    (void)name;
    if (!parser->failed)
        conclude(parser, close_tag(parser));
}

static void on_text(void *context, const char *bytes, int size) {
    struct xml_parser *parser = context;
    if (!parser->failed)
        conclude(parser, add_text(parser, (struct text){bytes, (size_t)size}));
}

/* Old maps name a DTD, which is never read. Only one inside the file could declare entities. */
static void on_doctype(void *context, const char *name, const char *system, const char *public,
                       int has_declarations) {
    struct xml_parser *parser = context;
    (void)name, (void)system, (void)public;
    conclude(parser, !has_declarations || FAIL(parser->builder->fault, ISOBAKE_BAD_MAP,
                                               "a DOCTYPE may not declare entities"));
}

/* Teaches expat a code page of single bytes, such as windows-1252. */
static int on_unknown_encoding(void *context, const char *name, XML_Encoding *encoding) {
    (void)context;
    iconv_t converter = iconv_open("UTF-32LE", name);
    if ((intptr_t)converter == -1)
        return XML_STATUS_ERROR;
    for (int value = 0; value < 256; value++) {
        char byte = (char)value, *in = &byte, *out = (char *)&encoding->map[value];
        size_t in_size = 1, out_size = sizeof *encoding->map;
        iconv(converter, &in, &in_size, &out, &out_size); /* a byte that fails stays invalid */
    }
    iconv_close(converter);
    return XML_STATUS_OK;
}

static bool explain(struct xml_parser *parser, bool at_end) {
    struct fault *fault = parser->builder->fault;
    enum XML_Error error = XML_GetErrorCode(parser->expat);
    if (parser->failed)
        return false;
    note_place(parser);
    if (error == XML_ERROR_NO_MEMORY)
        return fail_no_memory(fault);
    return FAIL(fault, ISOBAKE_BAD_MAP, "%s: %s", at_end ? "the XML is truncated" : "broken XML",
                XML_ErrorString(error));
}

static bool feed(struct xml_parser *parser) {
    struct builder *builder = parser->builder;
    for (XML_Index fed = 0;;) {
        struct text input = builder->input;
        if (XML_Parse(parser->expat, input.bytes, (int)input.size, !input.size) != XML_STATUS_OK)
            return explain(parser, !input.size);
        if (!input.size)
            return true;
        fed += (XML_Index)input.size;
        if (fed - parser->progress > TILED_MAX_TEXT_BYTES)
            return builder_refuse_long_text(builder);
        if (!builder_read_input(builder))
            return false;
    }
}

bool parse_xml(struct builder *builder) {
    struct xml_parser parser = {XML_ParserCreate(NULL), builder,
                                .lines_skipped = builder->line - 1};
    if (!parser.expat)
        return fail_no_memory(builder->fault);
    XML_SetUserData(parser.expat, &parser);
    XML_SetElementHandler(parser.expat, on_start, on_end);
    XML_SetCharacterDataHandler(parser.expat, on_text);
    XML_SetStartDoctypeDeclHandler(parser.expat, on_doctype);
    XML_SetUnknownEncodingHandler(parser.expat, on_unknown_encoding, NULL);
    bool ok = feed(&parser);
    XML_ParserFree(parser.expat);
    free(parser.text);
    return ok;
}
