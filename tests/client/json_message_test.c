#include "support/testing.h"

#include "cli/json_message.h"

#include <stdlib.h>

/* From JSON to msgpack and back. */
static void assert_echo(const char *json, const char *expected) {
    struct wire_writer message = {0};
    struct wire_parser parser = {0};
    struct fault fault;
    char *text;
    size_t size;
    assert_ok(json_to_message(text_of(json), &message, &fault), fault);
    const wire_value *value = wire_parse(&parser, message.bytes, message.size, &fault);
    FILE *out = open_memstream(&text, &size);
    assert_ok(value && json_print(out, value, (struct json_style){0}, &fault), fault);
    fclose(out);
    text[size - 1] = '\0';
    assert_string_equal(text, expected ? expected : json);
    free(text);
    wire_parser_finish(&parser);
    wire_writer_finish(&message);
}

static void values_survive_the_trip(void **state) {
    (void)state;
    assert_echo("{\"a\":[1,-2,0.1,1e+300,true,null,{},[]],\"\":{\"b\":\"\\u001B\\\"é\"}}", NULL);
    assert_echo("{\"stamp\":9007199254740991,\"x\":0.30000000000000004}", NULL);
    assert_echo("{\"a\":{\"$base64\":\"\"},\"b\":[{\"$base64\":\"/w==\"},{\"$base64\":\"AAE=\"},"
                "{\"$base64\":\"aXNvYmFrZSEh\"}],\"c\":1}",
                NULL);
    assert_echo("{\"x\": 1e999}", "{\"x\":null}");
}

static void a_file_becomes_a_bin(void **state) {
    (void)state;
    char json[256];
    FILE *file = fopen(scratch_path("tiles"), "w");
    fputs("abc", file);
    fclose(file);
    snprintf(json, sizeof json, "{\"tiles\": {\"$file\": \"%s\"}}", scratch_path("tiles"));
    assert_echo(json, "{\"tiles\":{\"$base64\":\"YWJj\"}}");
}

static void bad_json_names_its_cause(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"{op: 1}", "not JSON"},
        {"{} {}", "not JSON"},
        {"", "not JSON"},
        {"{\"a\":{\"$base64\":1}}", "take a string"},
        {"{\"a\":{\"$base64\":{}}}", "take a string"},
        {"{\"a\":{\"$base64\":\"\",\"b\":1}}", "stand alone"},
        {"{\"a\":{\"$base64\":\"*\"}}", "base64"},
        {"{\"a\":{\"$file\":\"no such file\"}}", "cannot read no such file"},
        {"[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[", "nested"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        struct wire_writer message = {0};
        struct fault fault;
        assert_false(json_to_message(text_of(cases[i][0]), &message, &fault));
        assert_contains(fault.message, cases[i][1]);
        wire_writer_finish(&message);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_survive_the_trip),
        cmocka_unit_test(a_file_becomes_a_bin),
        cmocka_unit_test(bad_json_names_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
