/* Reads JSON strings forgivingly: a bad escape stays as written, and the end may be missing. */
#ifndef AGENTWEIR_JSON_STRINGS_H
#define AGENTWEIR_JSON_STRINGS_H

#include <Python.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* The unit that a \uXXXX escape names, or -1. */
static int32_t escaped_unit(const char *at, const char *end) {
    if (end - at < 6 || at[0] != '\\' || at[1] != 'u') return -1;
    int32_t unit = 0;
    for (int i = 2; i < 6; i++) {
        int letter = at[i] | 32;
        if (at[i] >= '0' && at[i] <= '9') unit = unit * 16 + at[i] - '0';
        else if (letter >= 'a' && letter <= 'f') unit = unit * 16 + letter - 'a' + 10;
        else return -1;
    }
    return unit;
}

static char *write_utf8(char *out, int32_t code) {
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *out++ = (char)(more ? (0xFF80 >> more) | code >> 6 * more : code);
    while (more--) *out++ = (char)(0x80 | (code >> 6 * more & 0x3F));
    return out;
}

/* Decodes from just after an opening quote, and returns where the string has ended. The result is
 * never longer than its source, and `*written` moves past it. */
static const char *read_string(const char *at, const char *end, char **written) {
    static const char names[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    char *out = *written;
    while (at < end && *at != '"') {
        const char *name;
        int32_t unit;
        if (*at != '\\') {
            *out++ = *at++;
        } else if (at + 1 == end) {
            at++;
        } else if ((name = memchr(names, at[1], sizeof names - 1))) {
            *out++ = meanings[name - names];
            at += 2;
        } else if ((unit = escaped_unit(at, end)) >= 0) {
            int32_t low = escaped_unit(at += 6, end);
            if ((unit & 0xFC00) == 0xD800 && (low & 0xFC00) == 0xDC00) {
                unit = 0x10000 + ((unit - 0xD800) << 10) + low - 0xDC00;
                at += 6;
            }
            out = write_utf8(out, unit);
        } else {
            *out++ = *at++;
        }
    }
    *written = out;
    return at + (at < end);
}

static bool is_before_colon(const char *at, const char *end) {
    while (at < end && (*at == ' ' || *at == '\n' || *at == '\t' || *at == '\r')) at++;
    return at < end && *at == ':';
}

static PyObject *json_strings(PyObject *Py_UNUSED(module), PyObject *data) {
    char *text;
    Py_ssize_t size;
    if (PyBytes_AsStringAndSize(data, &text, &size)) return NULL;
    char *buffer = malloc((size_t)size + 1);
    PyObject *strings = buffer ? PyList_New(0) : PyErr_NoMemory();
    for (const char *at = text, *end = text + size;
         strings && (at = memchr(at, '"', (size_t)(end - at)));) {
        const char *source = at + 1;
        char *written = buffer;
        at = read_string(source, end, &written);
        bool is_as_written = written - buffer == at - source - 1;
        if (written == buffer || (is_as_written && is_before_colon(at, end))) continue;
        PyObject *string = PyUnicode_DecodeUTF8(buffer, written - buffer, "surrogatepass");
        if (!string || PyList_Append(strings, string)) Py_CLEAR(strings);
        Py_XDECREF(string);
    }
    free(buffer);
    return strings;
}

#endif
