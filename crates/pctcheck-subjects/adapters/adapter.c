/* An adapter for pctcheck. */
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Each string has a NUL after its size. */
typedef struct { char *name; int name_size; char *value; int value_size; } pct_pair;

/* What an expression can give besides a string and NULL. A list or a map holds what was added during the call. */
static const char PCT_LIST[] = "l", PCT_MAP[] = "m", PCT_ERROR[] = "e";

typedef struct { char *bytes; size_t size, room; } pct_buffer;
static pct_buffer pct_heads, pct_data;
static uint32_t pct_added;
static char pct_message[300];

static void pct_append(pct_buffer *buffer, const void *bytes, size_t size) {
    if (buffer->size + size >= buffer->room) {
        buffer->room = 2 * (buffer->size + size) + 1;
        if (!(buffer->bytes = (char *)realloc(buffer->bytes, buffer->room))) abort();
    }
    memcpy(buffer->bytes + buffer->size, bytes, size);
    buffer->size += size;
}

/* Numbers are copied as they lie in memory, which must be little-endian. */
static void pct_put_head(int tag, size_t size) {
    uint32_t head = (uint32_t)(size << 8 | tag);
    pct_append(&pct_heads, &head, 4);
}

static void pct_put(int tag, const char *text, int size) {
    size_t length = !text ? 0 : size < 0 ? strlen(text) : (size_t)size;
    pct_put_head(text ? tag : 'n', length);
    if (text) pct_append(&pct_data, text, length);
}

/* Adds a string to the result. A size of -1 stands for its length up to a NUL. */
static inline void pct_add(const char *text, int size) {
    pct_added++;
    pct_put('b', text, size);
}

/* Adds a pair. Its value may be NULL. */
static inline void pct_add_pair(const char *name, int name_size, const char *value, int value_size) {
    pct_put_head('l', 2);
    pct_add(name, name_size);
    pct_put('b', value, value_size);
}

/* A rejection, as "Class: message". */
static inline const char *pct_error(const char *message) {
    snprintf(pct_message, sizeof pct_message, "%s", message);
    return PCT_ERROR;
}

// SETUP

#ifndef PCT_VERSION
#define PCT_VERSION "c %s\n", __VERSION__
#endif

static const void *pct_call(char *x, int size, int *length) { return x; } // CALL

static void pct_answer(void *x, int size) {
    size_t heads_before = pct_heads.size, data_before = pct_data.size;
    int length = -1;
    pct_added = 0;
    pct_put_head('l', 0);
    const char *result = (const char *)pct_call(x, size, &length);
    if (result == PCT_LIST || result == PCT_MAP) {
        uint32_t head = pct_added << 8 | (uint32_t)*result;
        memcpy(pct_heads.bytes + heads_before, &head, 4);
        return;
    }
    pct_heads.size = heads_before, pct_data.size = data_before;
    if (result == PCT_ERROR) pct_put('e', pct_message, -1);
    else pct_put('b', result, length);
}

/* A block of its own, so that a sanitizer sees a read past its end. */
static char *pct_take(const uint32_t **head, const char **data, int *size) {
    *size = (int)(*(*head)++ >> 8);
    char *text = (char *)calloc((size_t)*size + 1, 1);
    if (!text) abort();
    memcpy(text, *data, (size_t)*size);
    *data += *size;
    return text;
}

static void pct_answer_next(const uint32_t **head, const char **data) {
    int size;
    if ((**head & 255) != 'l') {
        char *text = pct_take(head, data, &size);
        pct_answer(text, size);
        free(text);
        return;
    }
    size = (int)(*(*head)++ >> 8);
    pct_pair *pairs = (pct_pair *)calloc((size_t)size + 1, sizeof *pairs);
    if (!pairs) abort();
    for (pct_pair *pair = pairs; pair < pairs + size; pair++) {
        ++*head;
        pair->name = pct_take(head, data, &pair->name_size);
        pair->value = pct_take(head, data, &pair->value_size);
    }
    pct_answer(pairs, size);
    for (int i = 0; i < size; i++) free(pairs[i].name), free(pairs[i].value);
    free(pairs);
}

static void pct_read(int from, void *to, size_t size) {
    for (ssize_t count, at = 0; (size_t)at < size; at += count) {
        if ((count = read(from, (char *)to + at, size - (size_t)at)) <= 0) _exit(0);
    }
}

int main(int argc, char **argv) {
    enum { REQUESTS = 20, REPLIES, MOST_LEAKED = 1 << 28 };
    int is_first = !getenv("PCT_GREETED");
    // The function cannot read or print into the protocol.
    if (is_first) dup2(0, REQUESTS), dup2(1, REPLIES), dup2(open("/dev/null", O_RDONLY), 0), dup2(2, 1);
    FILE *replies = fdopen(REPLIES, "wb");
    if (is_first) fprintf(replies, "pctcheck 1 bytes " PCT_VERSION);
    for (size_t leaked = 0; fflush(replies) == 0 && leaked < MOST_LEAKED;) {
        uint32_t sizes[2];
        pct_read(REQUESTS, sizes, 8);
        uint32_t *frame = (uint32_t *)malloc(4 * sizes[0] + sizes[1]);
        if (!frame) abort();
        pct_read(REQUESTS, frame, 4 * sizes[0] + sizes[1]);
        const char *data = (const char *)(frame + sizes[0]);
        pct_heads.size = pct_data.size = 0;
        for (const uint32_t *head = frame; head < frame + sizes[0];) pct_answer_next(&head, &data);
        free(frame);
        sizes[0] = (uint32_t)pct_heads.size / 4, sizes[1] = (uint32_t)pct_data.size;
        fwrite(sizes, 1, 8, replies);
        fwrite(pct_heads.bytes, 1, pct_heads.size, replies);
        if (pct_data.size) fwrite(pct_data.bytes, 1, pct_data.size, replies);
        leaked += pct_data.size + 8 * pct_heads.size;
    }
    // Only the library knows how its results are freed, if at all. Starting afresh frees them all.
    setenv("PCT_GREETED", "1", 1);
    return argc < 1 || ferror(replies) || execvp(argv[0], argv);
}
