/* The adapter for libcurl (with -DWITH_CURL) or GLib. Its argument names the function. */
#define _POSIX_C_SOURCE 200809L
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef WITH_CURL
#include <curl/curl.h>
#define VERSION "libcurl %s\n", curl_version_info(CURLVERSION_NOW)->version
#define release curl_free
#else
#include <glib.h>
#define VERSION "GLib %u.%u.%u\n", glib_major_version, glib_minor_version, glib_micro_version
#define release g_free
static char *unwrap(GBytes *bytes, int *length) {
    gsize size;
    if (!bytes) return NULL;
    char *data = g_bytes_unref_to_data(bytes, &size);
    *length = (int)size;
    return data ? data : g_strdup("");
}
#endif

/* x has `size` bytes and then a NUL. A function whose answer can hold a NUL sets `length`. */
static char *call(const char *function, const char *x, int size, int *length) {
    // FUNCTIONS
    abort();
}

static uint32_t read_number(void) {
    unsigned char b[4];
    if (fread(b, 1, 4, stdin) < 4) exit(0);
    return b[0] | b[1] << 8 | b[2] << 16 | (uint32_t)b[3] << 24;
}

static void write_number(uint32_t number) {
    for (int shift = 0; shift < 32; shift += 8) putchar(number >> shift & 255);
}

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    printf("pctcheck 1 bytes " VERSION);
    while (fflush(stdout) == 0) {
        uint32_t count = read_number(), size = read_number();
        uint32_t *heads = calloc(count + 1, sizeof *heads);
        char *x = malloc(size + 1), *data;
        size_t written;
        FILE *answers = open_memstream(&data, &written);
        if (!heads || !x || !answers) abort();
        for (uint32_t i = 0; i < count; i++) heads[i] = read_number();
        for (uint32_t i = 0; i < count; i++) {
            int length = -1, given = (int)fread(x, 1, heads[i] >> 8, stdin);
            x[given] = 0;
            char *answer = call(argv[1], x, given, &length);
            heads[i] = answer ? fwrite(answer, 1, length < 0 ? strlen(answer) : (size_t)length, answers) << 8 | 'b' : 'n';
            release(answer);
        }
        fclose(answers);
        write_number(count);
        write_number(written);
        for (uint32_t i = 0; i < count; i++) write_number(heads[i]);
        fwrite(data, 1, written, stdout);
        free(heads), free(x), free(data);
    }
}
